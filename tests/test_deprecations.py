"""A deprecation warning fails the tests, in the pytest process and in a notebook's kernel."""

import os
import subprocess
import sys
import warnings
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from matplotlib import MatplotlibDeprecationWarning
from numpy.exceptions import VisibleDeprecationWarning
from pandas.errors import PandasDeprecationWarning

PYPROJECT = Path(__file__).parents[1] / "pyproject.toml"
CATEGORIES = [
    DeprecationWarning,
    PendingDeprecationWarning,
    FutureWarning,
    MatplotlibDeprecationWarning,
    PandasDeprecationWarning,
    VisibleDeprecationWarning,
]


@pytest.mark.parametrize("module", [__name__, "nnbook.tables.dates", "sklearn.base"])
@pytest.mark.parametrize("category", CATEGORIES)
def test_deprecation_raises_whichever_module_it_is_attributed_to(category, module):
    with pytest.raises(category):
        warnings.warn_explicit("deprecated", category, "example.py", 1, module)


def test_deprecation_fails_a_notebook_cell(tmp_path):
    cells = [
        nbformat.v4.new_code_cell(
            f"import warnings, {category.__module__}\n"
            f"warnings.warn('example', {category.__module__}.{category.__name__})"
        )
        for category in [UserWarning, *CATEGORIES]
    ]
    notebook_path, report_path = tmp_path / "example.ipynb", tmp_path / "report.xml"
    nbformat.write(nbformat.v4.new_notebook(cells=cells), notebook_path)
    options = [f"--config-file={PYPROJECT}", f"--junit-xml={report_path}", "-pno:cacheprovider"]
    result = subprocess.run(
        [sys.executable, "-m", "pytest", *options, notebook_path],
        env={name: value for name, value in os.environ.items() if name != "PYTHONSTARTUP"},
        capture_output=True,
        text=True,
    )

    user_warning_case, *cases = ElementTree.parse(report_path).iter("testcase")
    assert user_warning_case.find("failure") is None, result.stdout
    for category, case in zip(CATEGORIES, cases, strict=True):
        failure = case.findtext("failure", default="")
        assert "Cell execution caused an exception" in failure, result.stdout
        assert category.__name__ in failure
