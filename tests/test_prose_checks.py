"""A hidden cell's assertions about the prose run only where NNBOOK_CHECK_PROSE is set."""

import ast
from pathlib import Path

import nbformat
import pytest

NOTEBOOK_PATHS = sorted((Path(__file__).parents[1] / "chapters").glob("*.ipynb"))
GUARD_CONDITION = "os.getenv('NNBOOK_CHECK_PROSE')"


def is_guard(statement):
    """Return whether `statement` is an `if` whose condition requires GUARD_CONDITION."""
    if not isinstance(statement, ast.If) or statement.orelse:
        return False
    test = statement.test
    is_conjunction = isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And)
    return ast.unparse(test.values[0] if is_conjunction else test) == GUARD_CONDITION


@pytest.mark.parametrize("path", NOTEBOOK_PATHS, ids=lambda path: path.stem)
def test_hidden_assertions_are_guarded(path):
    unguarded_assertions = [
        ast.unparse(node)
        for cell in nbformat.read(path, as_version=4).cells
        if cell.cell_type == "code" and "remove-cell" in cell.metadata.get("tags", [])
        for statement in ast.parse(cell.source).body
        if not is_guard(statement)
        for node in ast.walk(statement)
        if isinstance(node, ast.Assert)
    ]
    assert unguarded_assertions == []
