"""With the root conftest.py, nbval fails a cell for each kind of error that a kernel can report."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from nbformat import v4, write

SETUP = """\
import logging, threading, warnings
import ipywidgets
from nnbook.exercises import check

def raise_error(*arguments):
    raise ValueError("test error")
"""
# Each case has a cell's source and a substring of the expected failure report.
FAILING_CELLS = {
    "exception": ("raise_error()", "test error"),
    "prose check": (
        "import os\nif os.getenv('NNBOOK_CHECK_PROSE'):\n    raise_error()",
        "test error",
    ),
    "unknown cell magic": ("%%undefined\npass", "Cell magic `%%undefined` not found"),
    "unknown line magic": ("%undefined", "function `%undefined` not found"),
    "invalid magic argument": ("%timeit -Z pass", "UsageError"),
    "raised UsageError": (
        "from IPython.core.error import UsageError\nraise UsageError('test error')",
        "UsageError: test error",
    ),
    "captured UsageError": ("%%capture\n%undefined", "UsageError"),
    "captured exception": ("%%capture\nraise_error()", "test error"),
    "shell exit status": ("!exit 3", "exit status 3"),
    "SystemExit": ("raise SystemExit(4)", "SystemExit"),
    "display formatter": ("type('Value', (), {'_repr_html_': raise_error})()", "test error"),
    "button callback": (
        "button = ipywidgets.Button()\nbutton.on_click(raise_error)\nbutton.click()",
        "test error",
    ),
    "output widget": ("with ipywidgets.Output():\n    raise_error()", "test error"),
    "interact callback": ("ipywidgets.interact(lambda x: raise_error(), x=1)", "test error"),
    "thread": (
        "thread = threading.Thread(target=raise_error)\nthread.start()\nthread.join()",
        "test error",
    ),
    "finalizer": ("value = type('Value', (), {'__del__': raise_error})()\ndel value", "test error"),
    "warning": ("warnings.warn('test warning', DeprecationWarning)", "test warning"),
    "logged error": ("logging.getLogger('test').error('test error')", "test error"),
    "skip marker": ("# NBVAL_SKIP\nraise_error()", "every cell must run"),
    "missing exception": ("# NBVAL_RAISES_EXCEPTION\npass", "raised no exception"),
    "solved stub": (
        "check('neurons.count', lambda s: sum((a + 1) * b for a, b in zip(s, s[1:])))",
        "accepts the unedited stub",
    ),
}
PASSING_CELLS = {
    "stdout": "print('UsageError')",
    "known magic": "%time pass",
    "shell command": "!exit 0",
    "expected exception": "# NBVAL_RAISES_EXCEPTION\nraise_error()",
    "unsolved stub": "check('neurons.count', ...)",
}


@pytest.fixture(scope="module")
def cell_reports(tmp_path_factory):
    """Run all cases in one notebook, and map each name to its JUnit `testcase` element."""
    directory = tmp_path_factory.mktemp("notebook")
    sources = {name: source for name, (source, _) in FAILING_CELLS.items()}
    sources = {"setup": SETUP} | sources | PASSING_CELLS
    cells = [v4.new_code_cell(source) for source in sources.values()]
    write(v4.new_notebook(cells=cells), directory / "chapter.ipynb")
    shutil.copy(Path(__file__).parents[1] / "conftest.py", directory)

    options = ["--nbval", "--nbval-current-env", "--junitxml=report.xml"]
    # The suite's PYTHONSTARTUP makes deprecations errors, and `!command` triggers one in forkpty.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONSTARTUP"}
    command = [sys.executable, "-m", "pytest", *options]
    result = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
    assert result.returncode == pytest.ExitCode.TESTS_FAILED, result.stdout + result.stderr
    reports = ElementTree.parse(directory / "report.xml").iter("testcase")
    return dict(zip(sources, reports, strict=True))


@pytest.mark.parametrize("name", FAILING_CELLS)
def test_invalid_cell_fails_with_its_error(cell_reports, name):
    source, expected_message = FAILING_CELLS[name]
    failure = cell_reports[name].find("failure")
    assert failure is not None
    assert expected_message in failure.text.replace(source, "", 1)


@pytest.mark.parametrize("name", ["setup", *PASSING_CELLS])
def test_valid_cell_passes(cell_reports, name):
    assert [element.text for element in cell_reports[name]] == []
