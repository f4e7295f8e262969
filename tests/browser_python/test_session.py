"""A cell's result is what it would be if the notebook ran from the top, with the least work."""

import contextlib
import io
import json
import sys
import types

import numpy as np
import pytest

from nnbook.browser.display import MAX_FIGURE_COUNT, MAX_TEXT_LENGTH

NUMPY = "import numpy as np"
MARKS = "from nnbook.scenes.marks import Frame, Line, Panel"
STUB = 'def count(sizes):\n    return ...\n\n\ncheck("neurons.count", count)'
NOTEBOOKS = {
    "redefinition": ["x = 1", "y = x + 1", "x = 10", "print(x, y)"],
    "late binding": ["def f():\n    return x", "x = 1", "y = f()", "x = 2", "print(y, f())"],
    "default argument": ["x = 1", "def f(x=x):\n    return x", "x = 2", "print(f())"],
    "function in a dict": ["x = 1", "d = {'f': lambda: x}", "x = 2", "print(d['f']())"],
    "item assignment": ["a = [0]", "a[0] += 1", "print(a)"],
    "method": ["a = []", "a.append(1)", "a.append(2)", "print(a)"],
    "in-place operator": [NUMPY, "a = np.ones(2)", "a *= 2", "print(a)"],
    "out parameter": [NUMPY, "a = np.ones(2)", "np.add(a, 1, out=a)\npass", "print(a)"],
    "loop alias": [NUMPY, "ws = [np.ones(1)]", "for w in ws:\n    w -= 3", "print(ws)"],
    "view": [NUMPY, "a = np.zeros(2)", "b = a[:1]", "b[0] = 5", "print(a)"],
    "mutated base": [NUMPY, "a = np.zeros(2)", "b = a[:1]", "a[0] = 5", "print(b)"],
    "mutated argument": ["def f(a):\n    a[0] += 1", "b = [0]", "f(b)", "print(b)"],
    "mutated global": ["a = []", "def f():\n    a.append(1)", "f()", "f()", "print(a)"],
    "global statement": ["n = 0", "def f():\n    global n\n    n += 1", "f()", "print(n)"],
    "generator state": [
        NUMPY,
        "rng = np.random.default_rng(0)",
        "a = rng.normal()",
        "def draw():\n    return rng.normal()",
        "b = draw()",
        "print(rng.normal())",
    ],
    "global random state": [
        NUMPY,
        "np.random.seed(1)",
        "a = np.random.rand()",
        "print(np.random.rand())",
    ],
    "print options": [NUMPY, "np.set_printoptions(precision=1)", "print(np.array([1 / 3]))"],
    "iterator": ["g = (i for i in range(9))", "a = next(g)", "print(next(g))"],
    "instance": [
        "class Counter:\n    n = 0\n    def bump(self):\n        self.n += 1",
        "c = Counter()",
        "c.bump()",
        "print(c.n)",
    ],
    "class identity": ["class A:\n    pass", "a = A()", "print(isinstance(a, A))"],
    "class attribute": ["class A:\n    n = 0", "A.n += 1", "print(A.n)"],
    "shared object": [
        "from nnbook.core import Network, Objective",
        "network = Network([1, 1], rng=0)",
        "objective = Objective(network)",
        "objective.network.theta[:] = 7",
        "print(network.theta)",
    ],
    "branch not taken": ["x = 1", "if False:\n    x = 2", "print(x)"],
    "deletion": ["x = 1", "y = 2\ndel x", "try:\n    x\nexcept NameError:\n    print(y)"],
    "comprehension": ["x = [1, 2]", "k = 3", "print([k * x for x in x])"],
    "star import": ["from math import *", "print(floor(2.5))"],
    "submodule import": ["import os.path", "import os", "print(os.path.basename('a/b'))"],
    "hidden cell": ["#hidden\nx = 4\nassert x", "print(x)"],
}


@pytest.fixture
def calls(monkeypatch):
    """The arguments of each call of `this.record` in a cell."""
    calls, module = [], types.ModuleType("this")  # a standard-library name, which cells may import
    module.record = lambda value: calls.append(value) or value
    monkeypatch.setitem(sys.modules, "this", module)
    return calls


@pytest.mark.parametrize("sources", NOTEBOOKS.values(), ids=NOTEBOOKS)
def test_result_matches_sequential_run(open_notebook, sources):
    with contextlib.redirect_stdout(io.StringIO()) as stream, np.printoptions():
        exec("\n".join(sources), {})
    expected, last_index = stream.getvalue().strip(), len(sources) - 1
    notebook = open_notebook(*sources)

    assert notebook.get_text(last_index) == expected
    assert notebook.get_text(last_index) == expected
    for index in reversed(notebook.cells):
        notebook.run(index)
        notebook.run(index)
        assert notebook.get_text(last_index) == expected


def test_later_mutation_does_not_leak_into_earlier_cell(open_notebook):
    notebook = open_notebook("a = [1]", "print(a)", "a.append(2)")
    notebook.run(2)
    assert notebook.get_text(1) == "[1]"


def test_mutation_inside_library_is_tracked_once_observed(open_notebook):
    notebook = open_notebook("import heapq\na = [3, 1]", "heapq.heapify(a)", "print(a)")
    notebook.run(1)
    assert notebook.get_text(2) == "[1, 3]"


def test_dependency_runs_once_until_its_code_changes(open_notebook, calls):
    notebook = open_notebook("import this", "rate = 1", "w = [this.record(rate)]", "w", "len(w)")
    for index in (3, 4, 3):
        notebook.run(index)
    assert calls == [1]
    notebook.edits["1"] = "rate = 2"
    assert notebook.get_text(3) == "[2]"
    assert calls == [1, 2]


def test_definition_is_available_without_the_rest_of_its_cell(open_notebook, calls):
    source = "import this\nsize = 3\ndef f():\n    return size\nthis.record('training')"
    assert open_notebook(source, "f()").get_text(1) == "3"
    assert calls == []


def test_edit_can_use_any_earlier_name(open_notebook):
    notebook = open_notebook("a = [1]", "print(0)", "b = 2")
    assert notebook.cells[1]["dependencies"] == []
    assert notebook.get_text(1, "a") == "[1]"
    assert "NameError" in notebook.run(1, "b")[0]["text"]


def test_edit_marks_only_dependent_outputs_stale(open_notebook):
    notebook = open_notebook("a = 1\nb = 2", "a", "b", "a + b")
    notebook.run(0, "a = 5\nb = 2")
    assert notebook.result["stale"] == ["1", "3"]
    notebook.run(1)
    assert notebook.result["stale"] == ["3"]
    notebook.edits.clear()
    notebook.run(2)
    assert notebook.result["stale"] == ["1"]


def test_result_includes_dependency_only_if_its_output_was_stale(open_notebook):
    notebook = open_notebook("a = 1", "b = [a]\nprint(b)", "b")
    notebook.run(2)
    assert [cell["id"] for cell in notebook.result["cells"]] == ["2"]
    notebook.edits["0"] = "a = 2"
    notebook.run(2)
    assert notebook.result["cells"][0] == {
        "id": "1",
        "outputs": [{"type": "text", "text": "[2]\n"}],
    }


def test_hidden_assertions_never_run(open_notebook):
    hidden = (
        "#hidden\ny = [x]\nassert x == 1\nfor _ in y:\n    assert x == 1\nnp.testing.assert_(0)"
    )
    notebook = open_notebook(f"{NUMPY}\nx = 1", hidden, "y")
    notebook.edits["0"] = "x = 2"
    assert notebook.get_text(2) == "[2]"
    assert "assert" not in notebook.cells[1]["source"]


def test_missing_library_blocks_only_the_statements_that_use_it(open_notebook):
    notebook = open_notebook(
        "import numpy as np, pandas as pd\nfrom nnbook import datasets, plots",
        "a = np.ones(1)\ntable = pd.DataFrame(a)",
        "a",
        "len(table)",
        "def f():\n    return datasets.load_computers()",
        "plots.panels()",
    )
    requirements = [cell["requires"] for cell in notebook.cells.values()]
    assert requirements == [[], ["pandas"], [], ["pandas"], ["pandas"], ["matplotlib"]]
    assert [index for index, cell in notebook.cells.items() if cell["is_editable"]] == [2]
    assert notebook.get_text(2) == "array([1.])"


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("pass\nimport pandas as pd", "needs pandas"),
        ("pass\nlen(table)", "needs pandas"),
        ("pass\nfrom nnbook.estimators import NetworkRegressor", "needs scikit-learn"),
        ("pass\nimport matplotlib.pyplot as plt", "A matplotlib figure cannot be redrawn"),
        ("from nnbook import plots\nplots.panels()", "A matplotlib figure cannot be redrawn"),
    ],
)
def test_edit_that_needs_missing_library_names_it(open_notebook, source, message):
    (error,) = open_notebook("import pandas\ntable = pandas.Series()", "0").run(1, source)
    assert (error["type"], error["line"]) == ("error", 2)
    assert message in error["text"]


@pytest.mark.parametrize(
    ("source", "message", "line"),
    [
        ("a = 1\nb = (", "SyntaxError", 2),
        ("a = 1\nreturn a", "SyntaxError: 'return' outside function", 2),
        ("a = '\0'", "SyntaxError", 1),
        ("def g():\n    return 1 / 0\n\ng()", "line 2, in g: return 1 / 0", 2),
        ("a = 1\nf()", "line 2 of another cell, in f: return [][0]", 2),
        ("import numpy as np\nnp.linalg.inv(np.zeros((2, 2)))", "LinAlgError", 2),
        ("length = 1\nlenght", "Did you mean: 'length'?", 2),
        ("a = '\ud800'", "surrogates not allowed", 1),
        pytest.param("1" + "\\\n+ 1" * 2000, "SyntaxError", 1, id="deep expression"),
        ("raise SystemExit", "SystemExit", 1),
        ("def g():\n    g()\ng()", "RecursionError", 2),
        ("pass\ninput()", "input() is not available", 2),
    ],
)
def test_error_shows_line_of_the_cell(open_notebook, source, message, line):
    notebook = open_notebook("def f():\n    return [][0]", "0")
    (error,) = notebook.run(1, source)
    assert (error["type"], error["line"]) == ("error", line)
    assert message in error["text"]
    assert "session.py" not in error["text"] and len(error["text"]) < 400
    assert notebook.get_text(1, "1 + 1") == "2"


@pytest.mark.parametrize("source", ["a = 1 / 0", "a = ("])
def test_failed_cell_blocks_only_its_dependents(open_notebook, source):
    notebook = open_notebook("a = 1", "a", "2")
    notebook.edits["0"] = source
    (error,) = notebook.run(1)
    assert "earlier cell" in error["text"]
    assert notebook.result["cells"][0]["outputs"][0]["line"] == 1
    assert notebook.get_text(2) == "2"


@pytest.mark.parametrize("source", ["", "# a comment"])
def test_empty_cell_has_no_outputs(open_notebook, source):
    assert open_notebook("1").run(0, source) == []


@pytest.mark.parametrize("source", ["for i in range(10**5):\n    print(i)", "'x' * 10**6"])
def test_text_output_is_truncated(open_notebook, source):
    text = open_notebook(source).get_text(0)
    assert len(text) < MAX_TEXT_LENGTH + 100
    assert text.count("Output cut off") == 1


def test_figure_count_is_limited(open_notebook):
    outputs = open_notebook(f"{MARKS}\nfor _ in range(99):\n    display(Panel([]))").run(0)
    assert [output["type"] for output in outputs] == ["figure"] * MAX_FIGURE_COUNT + ["text"]


def test_warning_is_shown_on_every_run(open_notebook):
    notebook = open_notebook(f"{NUMPY}\na = np.log(np.zeros(1))")
    for _ in range(2):
        assert notebook.get_text(0) == "RuntimeWarning: divide by zero encountered in log"


@pytest.mark.parametrize(
    "source",
    [
        "Panel([Line([0, 1], [0, 1], label='loss')])",
        "Frame([Panel([Line([0, 1], [0, 1], label='loss')])])",
        "from nnbook import plots\nplots.learning_curves({'loss': [2, 1]})",
        "import nnbook.plots\nnnbook.plots.learning_curves({'loss': [2, float('nan')]})",
        "import nnbook.plots.descent as draw\ndraw.progress({'loss': [2, 1]}, 0.5)",
    ],
)
def test_plot_is_drawn_with_marks(open_notebook, source):
    (output,) = open_notebook(MARKS, source).run(1)
    assert output["type"] == "figure" and "<svg" in output["html"] and "loss" in output["html"]


def test_check_reports_the_line_that_raised(open_notebook):
    notebook = open_notebook("from nnbook.exercises import check, quiz", STUB)
    (verdict,) = notebook.run(1, STUB.replace("...", "sizes[99]"))
    assert (verdict["exercise"], verdict["status"]) == ("neurons.count", "wrong")
    assert "return sizes[99]" in verdict["evidence"]
    json.dumps(notebook.result, allow_nan=False)


def test_check_runs_after_statement_that_needs_missing_library(open_notebook):
    notebook = open_notebook("import pandas as pd\nfrom nnbook.exercises import check", STUB)
    note, verdict = notebook.run(1, f"table = pd.Series()\n{STUB}")
    assert note["text"].startswith("Skipped line 1: that code needs pandas")
    assert verdict["status"] == "unattempted"
    (error,) = notebook.run(1, STUB.replace("...", "pd.Series()"))
    assert (error["type"], error["line"]) == ("error", 2)


def test_unknown_cell_id_raises(open_notebook):
    with pytest.raises(ValueError, match="cell_id='7'"):
        open_notebook("1").run(7)
