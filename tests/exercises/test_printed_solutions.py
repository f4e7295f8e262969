"""The root conftest.py runs the solutions that a chapter prints, and fails the incorrect ones."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from nbformat import v4, write

CORRECT_SOLUTION = "def count_parameters(s):\n    return sum((a + 1) * b for a, b in zip(s, s[1:]))"
SOLUTIONS = {
    "no-code": ("", "FAILED"),
    "wrong": ("def count_parameters(s):\n    return sum(s)", "FAILED"),
    "false-claim": (f"{CORRECT_SOLUTION}\nassert count_parameters([1, 1, 1]) == 5", "FAILED"),
    "right": (CORRECT_SOLUTION, "PASSED"),
}
STUB = 'def count_parameters(s):\n    return ...\n\ncheck("neurons.count", count_parameters)'


def test_nbval_passes_only_correct_solution(tmp_path):
    cells = [v4.new_code_cell("from nnbook.exercises import check")]
    for label, (code, _) in SOLUTIONS.items():
        block = f"```python\n{code}\n```" if code else "In words only."
        cells += [
            v4.new_markdown_cell(f"````{{exercise}} Count\n:label: {label}\nCount them.\n````"),
            v4.new_code_cell(STUB),
            v4.new_markdown_cell(f"````{{solution}} {label}\n:class: dropdown\n{block}\n````"),
        ]
    write(v4.new_notebook(cells=cells), tmp_path / "chapter.ipynb")
    shutil.copy(Path(__file__).parents[2] / "conftest.py", tmp_path)

    command = [sys.executable, "-m", "pytest", "-v", "--nbval", "--nbval-current-env"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    outcomes = dict(re.findall(r"Solution (\S+) .*?(PASSED|FAILED)", report))
    assert outcomes == {label: outcome for label, (_, outcome) in SOLUTIONS.items()}, report
    assert re.findall(r"Cell \d+ .*?(PASSED|FAILED)", report) == ["PASSED"] * 5, report
