"""Select and preprocess the source pages, and validate their live figures."""

import importlib
import json
import os
import re
from html import unescape

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util import logging

from nnbook.live.page import KERNEL_ONLY_CLASS

logger = logging.getLogger(__name__)


def restrict_sources_to_toc(app: Sphinx, config: Config) -> None:
    """Exclude files that _toc.yml omits, such as a virtual environment or a user's notebook."""
    config.include_patterns = [f"{page}.*" for page in config.external_site_map]


def suppress_progress_output(app: Sphinx) -> None:
    """Suppress progress bars and status messages in notebook outputs."""
    os.environ["TQDM_DISABLE"] = "1"  # the kernels inherit it
    # On its first import, matplotlib may log that it is building the font cache.
    importlib.import_module("matplotlib.font_manager")


def enable_prose_checks(app: Sphinx) -> None:
    """Enable the hidden cells' assertions about the prose, which a reader's kernel skips."""
    os.environ["NNBOOK_CHECK_PROSE"] = "1"  # the kernels inherit it


def retag_removed_cells(app: Sphinx, page: str, source: list[str]) -> None:
    """Replace ``remove-cell``, which defers a cell's execution until a later cell runs."""
    if not str(app.env.doc2path(page)).endswith(".ipynb"):
        return
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and "remove-cell" in cell["metadata"].get("tags", []):
            cell["metadata"]["tags"] = ["remove-input", "remove-output"]
    source[0] = json.dumps(notebook)


def check_figures(app: Sphinx, doctree: nodes.document) -> None:
    """Log a warning for each live figure that a browser cannot run."""
    for node in doctree.findall(nodes.raw):
        if match := re.search(f'class="{KERNEL_ONLY_CLASS}">([^<]*)', node.astext()):
            logger.warning(unescape(match[1]), location=node)


def detect_output_math(app: Sphinx, doctree: nodes.document) -> None:
    """Load MathJax for a page whose only mathematics is in a cell's output, such as a quiz."""
    if any(r"\(" in node.astext() for node in doctree.findall(nodes.raw)):
        app.env.domaindata["math"]["has_equations"][app.env.docname] = True
