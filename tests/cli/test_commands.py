import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from hatchling.builders.wheel import WheelBuilder

from nnbook import cli, datasets
from nnbook.cli.server import BookServer

ROOT = Path(__file__).parents[2]
NNBOOK_COMMAND = [sys.executable, "-c", "from nnbook.cli import main; main()"]
open_url = build_opener(ProxyHandler({})).open


def read_book_files(book_directory):
    files = [*book_directory.glob("_*.yml"), *book_directory.glob("chapters/[!._]*")]
    return {path.relative_to(book_directory): path.read_bytes() for path in files if path.is_file()}


@pytest.fixture
def book_directory(tmp_path):
    book_directory = tmp_path / "my books" / "região"
    cli.main(["init", str(book_directory)])
    return book_directory


def test_init_writes_book_files(book_directory):
    assert read_book_files(book_directory) == read_book_files(ROOT)


def test_init_preserves_modified_and_restores_missing_files(book_directory, capsys):
    (book_directory / "_toc.yml").write_text("mine")
    (book_directory / "_config.yml").unlink()
    cli.main(["init", str(book_directory)])
    assert read_book_files(book_directory) == {**read_book_files(ROOT), Path("_toc.yml"): b"mine"}
    assert "Kept your _toc.yml" in capsys.readouterr().out


def test_init_rejects_file_as_directory(tmp_path):
    (path := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SystemExit, match="notes.txt"):
        cli.main(["init", str(path)])
    assert path.read_text() == "mine"


def test_serve_without_book_suggests_init(tmp_path):
    with pytest.raises(SystemExit, match="no book in .* nnbook init"):
        cli.main(["serve", str(tmp_path)])


def test_serve_no_build_rejects_unbuilt_book(book_directory):
    with pytest.raises(SystemExit, match="has not been built"):
        cli.main(["serve", str(book_directory), "--port=0", "--no-build"])


def test_serve_without_dependencies_names_extra(book_directory, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyter_book", None)
    with pytest.raises(SystemExit, match=r"\[book\]"):
        cli.main(["serve", str(book_directory), "--port=0"])


def test_serve_without_npm_suggests_nodejs(book_directory, tmp_path, monkeypatch):
    monkeypatch.setattr("nnbook.site.assets.user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match="Install Node.js"):
        cli.main(["serve", str(book_directory), "--port=0"])


def test_serve_rejects_busy_port_before_build(book_directory):
    with (
        BookServer(book_directory) as server,
        pytest.raises(SystemExit, match="Choose one with --port"),
    ):
        cli.main(["serve", str(book_directory), f"--port={server.server_port}"])
    assert not (book_directory / "_build").exists()


def test_serve_exits_on_build_failure(book_directory):
    (book_directory / "_toc.yml").write_text("not: [a, toc]")
    with pytest.raises(SystemExit, match="the build failed"):
        cli.main(["serve", str(book_directory), "--port=0"])


def test_serve_builds_and_serves_on_localhost(book_directory):
    (book_directory / "_toc.yml").write_text("format: jb-book\nroot: chapters/mine")
    (book_directory / "chapters" / "mine.md").write_text("# My own page")
    command = [*NNBOOK_COMMAND, "serve", str(book_directory), "--port=0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            line = next(line for line in server.stdout if b"The book is at" in line).decode()
            url = re.search(r"http://127\.0\.0\.1:\d+/", line)[0]
            assert b"My own page" in open_url(f"{url}chapters/mine.html").read()
            assert open_url(f"{url}_static/worker.js").headers["Content-Type"] == "text/javascript"
        finally:
            server.terminate()


def test_wheel_includes_book_and_datasets(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(install_directory := tmp_path / "install_directory")
    (working_directory := tmp_path / "working_directory").mkdir()
    script = (
        "from nnbook import cli, datasets; cli.main(['init', '.']); print(cli.__file__); "
        "print(len(datasets.load_computers()), len(datasets.load_insurance()))"
    )
    environment = {**os.environ, "PYTHONPATH": str(install_directory)}
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=working_directory, env=environment, text=True
    )
    assert output.splitlines()[-2:] == [
        str(install_directory / "nnbook" / "cli" / "__init__.py"),
        f"{len(datasets.load_computers())} {len(datasets.load_insurance())}",
    ]
    assert read_book_files(working_directory) == read_book_files(ROOT)
    assert (install_directory / "nnbook/site/static/worker.js").is_file()
