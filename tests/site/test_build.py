import re

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell

from nnbook.site import assets


def parse_article(book, name):
    return BeautifulSoup(book.read_html(name), "html.parser").article


def get_script_urls(book, name):
    return set(re.findall(r"[\w.-]+\.js\?v=\w+", book.read_html(name)))


def get_executed_pages(result):
    return set(re.findall(r"(\w+)\.ipynb: Starting inline execution", result.stdout))


def test_build_ignores_files_outside_toc(sample_book):
    pages = {
        path.stem
        for path in sample_book.html_directory.rglob("*.html")
        if "_static" not in path.parts
    }
    assert pages == {"start", "figure", "other", "glossary", "index", "genindex", "search"}


def test_build_preserves_unicode_in_ascii_locale(sample_book):
    assert "São Paulo" in parse_article(sample_book, "start").text
    assert "região" in parse_article(sample_book, "other").select_one(".cell_output .stream").text


def test_eval_role_omits_quotation_marks(sample_book):
    assert "A third is 0.33 or so." in parse_article(sample_book, "figure").text


def test_removed_cell_executes_in_order_without_output(sample_book):
    text = parse_article(sample_book, "other").text
    assert "The answer is 42." in text
    assert "hidden_value" not in text


def test_glossary_links_first_occurrence_only(sample_book):
    links = parse_article(sample_book, "start").select("a:has(.std-term)")
    assert [(link.text, link["href"]) for link in links] == [
        ("Gradient descent", "glossary.html#term-gradient-descent"),
        ("gradients", "glossary.html#term-gradient"),
    ]


def test_figure_script_loads_only_on_pages_with_widgets(sample_book):
    assert "live.js" in sample_book.read_html("figure")
    assert "live.js" not in sample_book.read_html("other")
    assert "runtime.js" in sample_book.read_html("other")


def test_mathjax_loads_for_math_in_cell_output(sample_book):
    """Pins the math domain's undocumented `has_equations`, which pages.py sets."""
    assert "tex-chtml.js" in sample_book.read_html("other")
    assert "tex-chtml.js" not in sample_book.read_html("glossary")


def test_widget_manager_reads_assets_path_global():
    """Pins the private global variable that runtime.js sets."""
    bundle = assets.WIDGET_MANAGER.fetch() / "dist/libembed-amd.js"
    assert b"__jupyter_widgets_assets_path__" in bundle.read_bytes()


def test_anywidget_timeout_is_raised(sample_book):
    """Pins the expression in anywidget's script that runtime.py replaces."""
    (path,) = sample_book.html_directory.glob("_static/vendor/hashed/anywidget-*.js")
    assert re.findall(rb"AbortSignal\.timeout\((\w+)\)", path.read_bytes()).count(b"12e4") == 1


def test_rebuild_executes_only_invalidated_pages(sample_book_factory):
    book = sample_book_factory()
    assert get_executed_pages(book.build()) == {"figure", "other"}

    book.write_notebook("other", new_code_cell("import nnbook\nprint(nnbook.__version__)"))
    assert get_executed_pages(book.build()) == {"other"}

    old_urls = get_script_urls(book, "start")
    for name in ("worker.js", "page.js"):
        with (book.package / "site" / "static" / name).open("a") as script:
            script.write("// changed\n")
    assert get_executed_pages(book.build()) == set()
    assert {url.split("?")[0] for url in get_script_urls(book, "start") - old_urls} == {
        "worker.js",
        "page.js",
    }

    (book.package / "__init__.py").write_text('__version__ = "99.9"\n')
    assert get_executed_pages(book.build()) == {"figure", "other"}
    assert parse_article(book, "other").select_one(".cell_output").text.strip() == "99.9"
    assert len(list(book.html_directory.glob("_static/vendor/hashed/package-*"))) == 1


def test_warnings_fail_every_build_until_fixed(sample_book_factory):
    """Also pins the undocumented attribute `Sphinx.keep_going`, which strict.py sets."""
    book = sample_book_factory()
    book.write_notebook(
        "other",
        new_code_cell("import sys\nprint('unexpected output', file=sys.stderr)"),
        new_code_cell(
            "import os\nif os.getenv('NNBOOK_CHECK_PROSE'):\n    assert 1 > 2, 'expected failure'",
            metadata={"tags": ["remove-cell"]},
        ),
    )
    book.write_notebook(
        "figure",
        new_code_cell(
            "from nnbook.live import live\nfrom nnbook.scenes.marks import Frame\n"
            "def draw_scene():\n    return Frame([])\n"
            "live(draw_scene, {}, alt='Nothing')"
        ),
    )
    book.write_file("chapters/start.md", "# Start\n\nA [broken link](nowhere.md).")
    for _ in range(2):
        result = book.build()
        assert result.returncode != 0
        assert re.search(r"other\.ipynb.*Executing notebook failed", result.stdout)
        assert "AssertionError" in result.stdout
        assert re.search(r"other\.ipynb.*stderr was found", result.stdout)
        assert re.search(r"figure\.ipynb.*cannot run in a browser", result.stdout)
        assert re.search(r"start\.md.*nowhere\.md", result.stdout)

    book.write_notebook("other")
    book.write_notebook("figure")
    book.write_file("chapters/start.md", "# Start")
    result = book.build()
    assert result.returncode == 0, result.stdout


def test_failed_fetch_names_package_and_leaves_cache_empty(monkeypatch, tmp_path_factory):
    empty_cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr(assets, "user_cache_path", lambda *_, **__: empty_cache)
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(tmp_path_factory.mktemp("npm")))
    with pytest.raises(assets.FetchError, match="requirejs .* could not be downloaded"):
        assets.REQUIREJS.fetch()
    assert list(empty_cache.iterdir()) == []
