"""Describe each chapter's code cells in its page, so that the browser can run them."""

import ast
import json
from collections.abc import Collection
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri
from sphinx.writers.html5 import HTML5Translator

from nnbook.browser.graph import Cell, build_graph
from nnbook.browser.libraries import join_names
from nnbook.browser.statements import parse_statements

HIDDEN_TAGS = {"remove-cell", "remove-input"}
# A cell that calls one of these presents a widget or a listing, and has no code to teach.
PRESENTATION_FUNCTIONS = {"live", "quiz", "Playground", "plots.show_source"}
SETUP_FUNCTIONS = {"plots.use_style", "np.set_printoptions", "pd.set_option", "show_notices"}


class code_cell(nodes.container):
    """A notebook cell's container, with the HTML attributes in its ``data`` attribute."""


def visit_code_cell(translator: HTML5Translator, node: code_cell) -> None:
    tag = translator.starttag(node, "div", CLASS="docutils container", **node["data"])
    translator.body.append(tag)


def depart_code_cell(translator: HTML5Translator, node: code_cell) -> None:
    translator.body.append("</div>\n")


def remove_assertions(source: str) -> str:
    """Return the statements of a hidden cell that later code could use."""

    def is_assertion(node: ast.AST) -> bool:
        return isinstance(node, ast.Assert) or getattr(node, "attr", "").startswith("assert_")

    return "\n".join(
        ast.unparse(statement.node)
        for statement in parse_statements(source)
        if not any(map(is_assertion, ast.walk(statement.node)))
        and get_called_function(statement.node) not in {"still", *PRESENTATION_FUNCTIONS}
    )


def get_called_function(statement: ast.stmt) -> str | None:
    """Return the function's dotted name if `statement` is a call."""
    match statement:
        case ast.Expr(ast.Call(function)):
            return ast.unparse(function)
    return None


def find_exercise_id(source: str) -> str | None:
    """Return the ID that a top-level call of ``check`` in `source` grades."""
    for statement in parse_statements(source):
        match statement.node:
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(exercise_id)), *_])):
                return exercise_id
    return None


def is_teaching_cell(cell: Cell) -> bool:
    """Return whether `cell` does more than import, configure, or present a widget."""
    statements = [node.statement for node in cell.nodes if not node.statement.import_path]
    functions = {get_called_function(statement.node) for statement in statements}
    return functions.isdisjoint(PRESENTATION_FUNCTIONS) and not functions <= SETUP_FUNCTIONS


def describe_notebook(path: Path, output_indices: Collection[int] = ()) -> dict[str, Any]:
    """Return the data that `nnbook.browser.session.Session` and the editor take.

    `output_indices` are the indices in the notebook of the cells that show an output.
    """
    cells = []
    for index, cell in enumerate(json.loads(path.read_text(encoding="utf-8"))["cells"]):
        if cell["cell_type"] != "code":
            continue
        source = "".join(cell["source"])
        is_hidden = not HIDDEN_TAGS.isdisjoint(cell["metadata"].get("tags", []))
        try:
            parse_statements(source)
        except SyntaxError:  # IPython's own syntax, such as a magic
            continue
        if is_hidden and not (source := remove_assertions(source)):
            continue
        cell_id = cell.get("id", f"cell-{index}")
        cells.append({"id": cell_id, "index": index, "source": source, "is_hidden": is_hidden})

    graph = build_graph(cells)
    for cell in cells:
        analysis = graph.cells[cell["id"]]
        is_teaching = not cell["is_hidden"] and is_teaching_cell(analysis)
        dependency_ids = (node.cell_id for node in graph.find_dependencies(analysis.nodes))
        cell |= {
            "is_editable": is_teaching and not analysis.missing_libraries,
            "exercise": find_exercise_id(cell["source"]),
            "requires": sorted(analysis.missing_libraries, key=str.lower) if is_teaching else [],
            "dependencies": [key for key in dict.fromkeys(dependency_ids) if key != cell["id"]],
            "has_output": is_teaching and cell["index"] in output_indices,
        }
    return {"chapter": path.stem, "cells": cells}


def render_requirement_note(libraries: list[str], notebook_url: str) -> str:
    return (
        '<p class="nnbook-cell-requires" data-pagefind-ignore>'
        f"Needs {escape(join_names(libraries))}: run it in "
        f'<a href="{escape(notebook_url)}" download>this chapter’s notebook</a>.</p>'
    )


def annotate_cells(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Add each shown cell's ID and requirements to `doctree`, and the notebook's data."""
    path = Path(app.env.doc2path(page))
    if app.builder.format != "html" or path.suffix != ".ipynb":
        return
    containers = {
        node["cell_index"]: node
        for node in doctree.findall(nodes.container)
        if node.get("nb_element") == "cell_code"
    }
    output_indices = {
        index
        for index, container in containers.items()
        for node in container.findall(nodes.container)
        if node.get("nb_element") == "cell_code_output" and node.children
    }
    notebook_url = relative_uri(app.builder.get_target_uri(page), f"_sources/{page}.ipynb")
    notebook = {**describe_notebook(path, output_indices), "notebook_url": notebook_url}
    for cell in notebook["cells"]:
        if cell["is_hidden"] or cell["index"] not in containers:
            continue
        container = containers[cell["index"]]
        data = {"data-cell-id": cell["id"]}
        if cell["exercise"]:
            data["data-exercise"] = cell["exercise"]
        replacement = code_cell("", *container.children, **container.attributes, data=data)
        if cell["requires"]:
            note = render_requirement_note(cell["requires"], notebook_url)
            replacement += nodes.raw("", note, format="html")
        container.parent.replace(container, replacement)
    doctree["nnbook_notebook"] = notebook


def add_notebook_data(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Embed the notebook's data in its page."""
    if doctree is not None and "nnbook_notebook" in doctree:
        data = json.dumps(doctree["nnbook_notebook"], ensure_ascii=False).replace("<", r"\u003c")
        context["body"] += f'<script type="application/json" id="nnbook-notebook">{data}</script>'


def write_exercise_index(app: Sphinx, error: Exception | None) -> None:
    """Write ``_static/exercises.json``, which maps each chapter to its exercise IDs."""
    if error or app.builder.format != "html":
        return
    paths = (Path(app.env.doc2path(page)) for page in sorted(app.env.found_docs))
    notebooks = [describe_notebook(path) for path in paths if path.suffix == ".ipynb"]
    index = {
        notebook["chapter"]: [cell["exercise"] for cell in notebook["cells"] if cell["exercise"]]
        for notebook in notebooks
    }
    (Path(app.outdir) / "_static" / "exercises.json").write_text(json.dumps(index))


def connect_handlers(app: Sphinx) -> None:
    """Register the event handlers of this module."""
    app.add_node(code_cell, html=(visit_code_cell, depart_code_cell))
    app.connect("doctree-resolved", annotate_cells)
    app.connect("html-page-context", add_notebook_data, priority=300)
    app.connect("build-finished", write_exercise_index, priority=300)
