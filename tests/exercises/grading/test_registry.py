import subprocess
import sys

import pytest

from nnbook.exercises import grade

NUMPY_ONLY_SCRIPT = """
import sys

class NumpyOnlyFinder:
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] not in {"nnbook", "numpy", *sys.stdlib_module_names}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, NumpyOnlyFinder())

from nnbook.exercises import Exercise, Verdict, check, grade, quiz
from nnbook.exercises.grading.registry import get_exercises, list_topics

for topic in list_topics():
    for name, exercise in get_exercises(topic).items():
        assert repr(grade(name, exercise.solution)).startswith("Right."), name
        for hint, mistake in exercise.mistakes.items():
            assert grade(name, mistake).message == hint, name
        print(name)
assert not {"IPython", "markdown_it", "scipy", "pandas"} & set(sys.modules)
"""


def test_grade_requires_only_numpy():
    output = subprocess.check_output([sys.executable, "-c", NUMPY_ONLY_SCRIPT], text=True)
    assert "softmax.tempered" in output.split()


@pytest.mark.parametrize(
    ("name", "hint"), [("neurons.nothing", "This topic has neurons."), ("nothing", "Copy the")]
)
def test_grade_rejects_unknown_id(name, hint):
    with pytest.raises(ValueError, match=hint):
        grade(name, 1)
