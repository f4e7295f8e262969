"""Which of the chapters' cells run in the browser, and what a check has to run first."""

import ast
import importlib
import inspect
import pkgutil
from pathlib import Path

import pytest

from nnbook.browser import plots
from nnbook.browser.graph import build_graph
from nnbook.site.code_cells import describe_notebook

PATHS = sorted((Path(__file__).parents[2] / "chapters").glob("*.ipynb"))
# The welcome page's table makes the same claims.
FULLY_RUNNABLE_CHAPTERS = {0, 1, 2, 3, 6, 10, 13, 15}
ESTIMATOR_CELL_COUNTS = {4: 1, 5: 6, 16: 3}
PLOT_MODULES = ["", *(f".{module.name}" for module in pkgutil.iter_modules(plots.__path__))]


@pytest.mark.parametrize("chapter", sorted([*FULLY_RUNNABLE_CHAPTERS, *ESTIMATOR_CELL_COUNTS]))
def test_only_estimator_cells_need_jupyter(chapter):
    cells = describe_notebook(PATHS[chapter])["cells"]
    requirements = [cell["requires"] for cell in cells if cell["requires"]]
    assert len(requirements) == ESTIMATOR_CELL_COUNTS.get(chapter, 0)
    assert all("scikit-learn" in libraries for libraries in requirements)


@pytest.mark.parametrize("path", PATHS[1:], ids=lambda path: path.stem)
def test_checking_a_solution_runs_no_training(path, solution_scripts):
    cells = describe_notebook(path)["cells"]
    stubs = [cell for cell in cells if cell["exercise"]]
    assert stubs
    for stub in stubs:
        assert stub["is_editable"]
        (script,) = (script for script in solution_scripts if repr(stub["exercise"]) in script)
        *body, check_call = ast.parse(script).body
        answer = [node for node in body if isinstance(node, ast.FunctionDef)]
        graph = build_graph(cells, {stub["id"]: ast.unparse(ast.Module([*answer, check_call], []))})
        check_node = graph.cells[stub["id"]].nodes[-1]
        assert check_node.missing_libraries == {}
        computing_cell_ids = {
            node.cell_id
            for node in graph.find_dependencies([check_node])
            if not node.statement.is_definition
        }
        assert computing_cell_ids <= {cells[0]["id"], stub["id"]}


def get_parameters(function):
    parameters = inspect.signature(function).parameters.values()
    return [(item.name, item.kind, item.default) for item in parameters if item.name != "ax"]


@pytest.mark.parametrize("suffix", PLOT_MODULES)
def test_substitute_plots_have_original_signatures(suffix):
    substitute = importlib.import_module(f"nnbook.browser.plots{suffix}")
    original = importlib.import_module(f"nnbook.plots{suffix}")
    functions = {
        name: function
        for name, function in inspect.getmembers(substitute, inspect.isfunction)
        if function.__module__ == substitute.__name__ and not name.startswith("_")
    }
    assert functions
    for name, function in functions.items():
        assert get_parameters(function) == get_parameters(getattr(original, name))
