import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from nnbook.files import new_folder, write_atomically

posix_only = pytest.mark.skipif(os.name != "posix", reason="requires POSIX modes and links")


def make_failing_call(code):
    def raise_error(*args, **kwargs):
        raise OSError(code, os.strerror(code), "temporary-name")

    return raise_error


@pytest.fixture
def path(tmp_path):
    return write_atomically(tmp_path / "file", b"old", overwrite=False)


def test_a_file_is_replaced_only_with_overwrite(path):
    with pytest.raises(FileExistsError, match="overwrite=True"):
        write_atomically(path, b"new", overwrite=False)
    assert path.read_bytes() == b"old"
    assert write_atomically(path, b"new", overwrite=True).read_bytes() == b"new"


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_one_of_two_concurrent_writers_fails(tmp_path, monkeypatch, has_hard_links):
    barrier, path = Barrier(2, timeout=30), tmp_path / "file"
    monkeypatch.setattr(os, "fsync", lambda _: barrier.wait())  # after both existence checks
    if not has_hard_links:
        monkeypatch.setattr(os, "link", make_failing_call(errno.EPERM))
    with ThreadPoolExecutor(2) as pool:
        writes = {
            data: pool.submit(write_atomically, path, data, overwrite=False)
            for data in (b"a", b"b")
        }
    assert writes.pop(path.read_bytes()).result() == path
    assert isinstance(writes.popitem()[1].exception(), FileExistsError)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("function", "code", "error_type"),
    [("fsync", errno.ENOSPC, OSError), ("mkdir", errno.EACCES, PermissionError)],
    ids=["full disk", "read-only directory"],
)
def test_a_failed_write_names_the_path_and_changes_nothing(
    path, monkeypatch, function, code, error_type
):
    monkeypatch.setattr(os, function, make_failing_call(code))
    with pytest.raises(error_type) as raised:
        write_atomically(path, b"new", overwrite=True)
    assert (raised.value.errno, raised.value.filename) == (code, str(path))
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_overwrite_preserves_the_mode(path, mode):
    path.chmod(mode)
    write_atomically(path, b"new", overwrite=True)
    assert stat.S_IMODE(path.stat().st_mode) == mode


def test_a_read_only_file_is_not_replaced(path):
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only.*file"):
        write_atomically(path, b"new", overwrite=True)
    assert path.read_bytes() == b"old"


@posix_only
@pytest.mark.parametrize("target_name", ["file", "missing"])
def test_a_symbolic_link_is_followed(path, target_name):
    link = path.with_name("link")
    link.symlink_to(target_name)
    assert write_atomically(link, b"new", overwrite=True) == link
    assert link.is_symlink() and path.with_name(target_name).read_bytes() == b"new"


@posix_only
def test_only_regular_files_are_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="Not a regular file.*pipe"):
        write_atomically(tmp_path / "pipe", b"", overwrite=True)
    with pytest.raises(IsADirectoryError):
        write_atomically(tmp_path, b"", overwrite=True)


def test_a_missing_directory_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="no directory .*missing"):
        write_atomically(tmp_path / "missing" / "file", b"", overwrite=False)


def test_concurrent_callers_get_distinct_directories(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        names = set(pool.map(lambda _: new_folder(tmp_path / "results", "run").name, range(40)))
    assert names == {f"run-{number}" for number in range(1, 41)}
