"""Index the built pages with Pagefind, one record per section. ``static/search.js`` queries it."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, SoupStrainer, Tag
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import SphinxError

TEMPLATE_DIRECTORY = Path(__file__).parent / "templates"
INDEX_DIRECTORY_NAME = "pagefind"
EXCLUDED_SELECTOR = (
    "script, style, .headerlink, div.math, .cell_output, .cell summary, .toctree-wrapper, "
    ".caption-number, .tag_hide-input"
)
# Pagefind's weights, from 0 to 10. Ordinary text has 1, and the effect is quadratic.
TITLE_WEIGHT, DEFINITION_WEIGHT, CODE_WEIGHT, REFERENCE_WEIGHT = 10, 5, 0.3, 0.3
REFERENCE_TITLE_WEIGHT = 1.5
# Each pattern matches the stem of a British spelling, and its replacement is the American stem.
SPELLING_RULES = {
    r"\b([a-z]{3,}[iy])s(?=e|ing|ation)": r"\1z",
    r"\b([a-z]{3,})our": r"\1or",
    r"\b(cent|met)re": r"\1er",
    r"\b([a-z]{3,}el)l(?=ed|ing)": r"\1",
    r"\bgrey": "gray",
    r"\blicence": "license",
}


class IndexingError(SphinxError):
    """Pagefind failed."""

    category = "Cannot build the search index"


@dataclass(frozen=True)
class Record:
    """One search result. ``html`` is its content, with Pagefind's weights."""

    href: str
    title: str
    page_title: str
    html: str


def connect_handlers(app: Sphinx) -> None:
    """Register the event handlers of this module."""
    app.connect("config-inited", add_templates)
    app.connect("html-page-context", add_script)
    app.connect("build-finished", index_book)


def add_templates(app: Sphinx, config: Config) -> None:
    """Override the theme's search page and its search scripts."""
    config.templates_path = [*config.templates_path, str(TEMPLATE_DIRECTORY)]


def add_script(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Add search.js to the search page."""
    if page == "search":
        app.add_js_file("search.js", loading_method="defer")


def index_book(app: Sphinx, exception: Exception | None) -> None:
    """Index every page, including those that this build did not rewrite."""
    if exception is None and app.builder.name == "html":
        write_index(Path(app.outdir), [f"{page}.html" for page in sorted(app.env.found_docs)])


def write_index(site_directory: Path, page_paths: list[str]) -> None:
    """Replace the index in ``site_directory`` with one of ``page_paths``, relative to it."""
    records = [
        record
        for path in page_paths
        for record in extract_records(path, (site_directory / path).read_text(encoding="utf-8"))
    ]
    index_directory = site_directory / INDEX_DIRECTORY_NAME
    shutil.rmtree(index_directory, ignore_errors=True)
    with tempfile.TemporaryDirectory() as input_directory:
        for index, record in enumerate(records):
            Path(input_directory, f"{index}.html").write_text(render_record(record), "utf-8")
        options = ["--site", input_directory, "--output-path", str(index_directory)]
        command = [sys.executable, "-m", "pagefind", *options]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode:
        raise IndexingError(f"Pagefind exited with status {result.returncode}:\n{result.stderr}")
    for pattern in ("pagefind*-ui.*", "pagefind-highlight.js"):  # search.js replaces them
        for path in index_directory.glob(pattern):
            path.unlink()
    spellings = find_spellings(" ".join(record.html for record in records))
    (index_directory / "spellings.json").write_text(json.dumps(spellings), encoding="utf-8")


def extract_records(page_path: str, html: str) -> Iterator[Record]:
    """Yield a record for each section, glossary entry and API object in a page's ``html``."""
    article = BeautifulSoup(html, "html.parser", parse_only=SoupStrainer("article"))
    for element in article.select(EXCLUDED_SELECTOR):
        element.extract()
    for element in article.select("span.math"):
        element.replace_with(convert_math_to_text(element.get_text()))
    page_title = article.h1.get_text() if article.h1 else page_path
    for element in article.select("p > strong"):  # the book defines a term in bold
        if len(element.get_text().split()) <= 4:
            element["data-pagefind-weight"] = str(DEFINITION_WEIGHT)
    for element in article.select("pre"):
        element.string = element.get_text()
        element["data-pagefind-weight"] = str(CODE_WEIGHT)

    # In reverse order, each element is extracted before the one that contains it.
    for term in reversed(article.select(".glossary > dt[id], dl.py > dt[id]")):
        name = str(term["id"]) if "sig" in term.get_attribute_list("class") else term.get_text()
        definition = term.find_next_sibling("dd")
        text = definition.get_text() if definition else ""
        content = _render_weighted(name.replace(".", " "), REFERENCE_TITLE_WEIGHT)
        content += _render_weighted(text, REFERENCE_WEIGHT)
        yield Record(f"{page_path}#{term['id']}", name, page_title, content)
        if term.parent and "py" in term.parent.get_attribute_list("class"):
            term.parent.extract()
    for element in article.select(".glossary"):
        element.extract()
    for section in reversed(article.select("section[id]")):
        if heading := section.extract().find(re.compile(r"^h\d$")):
            yield _create_section_record(page_path, page_title, section, heading.extract())


def _create_section_record(page_path: str, page_title: str, section: Tag, heading: Tag) -> Record:
    title = heading.get_text()
    content = _render_weighted(re.sub(r"^[\d.]+ ", "", title), TITLE_WEIGHT) + str(section)
    return Record(f"{page_path}#{section['id']}", title, page_title, content)


def _render_weighted(text: str, weight: float) -> str:
    return f'<p data-pagefind-weight="{weight}">{escape(text)}</p>'


def convert_math_to_text(tex: str) -> str:
    """Return inline ``tex`` as plain text if it has only Greek letters as markup, else "…"."""

    def convert_command(match: re.Match[str]) -> str:
        case = "CAPITAL" if match[1][0].isupper() else "SMALL"
        name = match[1].upper().replace("LAMBDA", "LAMDA")  # Unicode's spelling
        try:
            return unicodedata.lookup(f"GREEK {case} LETTER {name}")
        except KeyError:
            return match[0]

    text = re.sub(r"\\([A-Za-z]+)", convert_command, tex.removeprefix(r"\(").removesuffix(r"\)"))
    return "…" if re.search(r"[\\{}^_]", text) else text


def render_record(record: Record) -> str:
    """Return the HTML document that Pagefind indexes for ``record``."""
    # Metadata is searchable, so the link and the page's title are filters, which are not.
    return (
        '<html lang="en"><head><meta charset="utf-8">'
        f'<meta data-pagefind-meta="title[content]" content="{escape(record.title)}">'
        f'<meta data-pagefind-filter="href[content]" content="{escape(record.href)}">'
        f'<meta data-pagefind-filter="page[content]" content="{escape(record.page_title)}">'
        f"</head><body>{record.html}</body></html>"
    )


def find_spellings(text: str) -> list[dict[str, Any]]:
    """Return each British stem in ``text``, its American form, and whether ``text`` has both."""
    text = text.lower()
    stems = {
        match[0]: match.expand(replacement)
        for pattern, replacement in SPELLING_RULES.items()
        for match in re.finditer(pattern, text)
    }
    return [
        {
            "british": british,
            "american": american,
            "hasBoth": bool(re.search(rf"\b{american}", text)),
        }
        for british, american in sorted(stems.items())
    ]
