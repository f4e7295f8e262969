"""Invariants of the built book as a whole."""

import re
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

# Unparsed markup, and unintended reprs, warnings and progress bars.
RAW_MARKUP = re.compile(
    r"\{[a-z:-]+\}`|```|:::|\$\$|^:(label|class):|\]\(\S+\.(ipynb|md)|\*\*.+\*\*"
)
UNINTENDED_OUTPUT = re.compile(
    r" at 0x[0-9a-f]+|<Figure size|<Axes|np\.(float|int)\d\d\(|Warning:|it/s\]"
)


@pytest.fixture(scope="module")
def pages(site):
    chapter_paths = list(site.glob("chapters/*.html"))
    assert chapter_paths, f"no chapters/*.html in {site}"
    paths = [*site.glob("*.html"), *chapter_paths]
    return {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in paths}


@pytest.fixture(scope="module")
def articles(pages):
    articles = {path.stem: page.article for path, page in pages.items() if "chapters" in path.parts}
    assert articles
    return articles


def test_internal_links_resolve(pages):
    ids = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    broken_links = []
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            url = urlsplit(tag.get("href") or tag.get("src") or "")
            if url.scheme:
                continue
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            anchor = unquote(url.fragment)
            # The playground stores its state in the URL fragment, as name=value.
            has_anchor = not anchor or "=" in anchor or anchor in ids.get(target, ())
            if not (target.exists() and has_anchor):
                broken_links.append(f"{path.name}: {url.geturl()}")
    assert broken_links == []


def test_images_have_alt_text(articles):
    images_without_alt = [
        f"{name}: {image.get('src')}"
        for name, article in articles.items()
        for image in article.select("img, [role=img]")
        # Sphinx falls back on the file's name, which is one word.
        if len(image.get("alt", image.get("aria-label", "")).split()) < 3
    ]
    assert images_without_alt == []


def test_articles_contain_no_raw_markup(articles):
    matches = [
        f"{name}: {text[:80]}"
        for name, article in articles.items()
        for text in article.find_all(string=RAW_MARKUP)
        if not text.find_parent(["pre", "code", "script", "style"])
    ]
    assert matches == []


def test_outputs_contain_no_reprs_or_warnings(articles):
    matches = [
        f"{name}: {output.text[:80]}"
        for name, article in articles.items()
        for output in article.select(".output")
        if UNINTENDED_OUTPUT.search(output.text)
    ]
    assert matches == []


def test_chapters_link_to_source_download(pages):
    chapter_paths = [path for path in pages if "chapters" in path.parts]
    assert chapter_paths
    for path in chapter_paths:
        source_path = path.parent / pages[path].select_one("a.btn-download-source-button")["href"]
        assert source_path.stem == path.stem
        if source_path.suffix == ".ipynb":
            nbformat.validate(nbformat.read(source_path, as_version=4))


def test_live_figure_count_matches_notebook(site, articles):
    notebook_paths = list(site.glob("_sources/chapters/*.ipynb"))
    assert notebook_paths, f"no _sources/chapters/*.ipynb in {site}"
    for path in notebook_paths:
        cells = nbformat.read(path, as_version=4).cells
        code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
        calls = re.findall(r"\blive\(", code)
        assert len(articles[path.stem].select(".nnbook-live")) == len(calls), path.name


def test_search_finds_chapter(visit_page, site_url):
    page = visit_page(f"{site_url}chapters/glossary.html")
    page.get_by_role("button", name="Search").first.click()
    page.keyboard.type("backpropagation")
    page.keyboard.press("Enter")
    result_link = page.locator("#search-results a[href*='03-backpropagation.html']").first
    expect(result_link).to_be_visible()


def test_api_reference_is_complete(articles):
    article = articles["api"]
    for name, parameter in [("Frame", "panels"), ("Panel", "y_range"), ("Line", "dashed")]:
        assert parameter in article.find(id=f"nnbook.scenes.marks.{name}").text
    for name in ("estimators.NetworkRegressor", "estimators.NetworkClassifier", "mars.MARS"):
        assert article.find(id=f"nnbook.{name}.score"), name
    # Napoleon misreads "a, b : type" in an Attributes section as the attribute b of type "a,".
    assert re.findall(r"\w+ \([a-z_]+,\) –", article.text) == []


def test_index_redirects_to_welcome_page(site):
    assert "url=chapters/00-welcome.html" in (site / "index.html").read_text(encoding="utf-8")
