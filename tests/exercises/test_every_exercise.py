"""Invariants of every exercise in the package. Select one topic with `-k TOPIC`."""

import ast
import re

import pytest

from nnbook.exercises import grade
from nnbook.exercises.grading.registry import get_exercises, list_topics

EXERCISES = {name: item for topic in list_topics() for name, item in get_exercises(topic).items()}
MISTAKES = [
    pytest.param(name, hint, mistake, id=f"{name}-{index}")
    for name, exercise in EXERCISES.items()
    for index, (hint, mistake) in enumerate(exercise.mistakes.items())
]


@pytest.mark.parametrize("name", EXERCISES)
def test_exercise_has_independent_printed_solution(name, solution_scripts):
    """nbval runs the script, which fails unless the printed and reference solutions agree."""
    call = re.compile(rf"^check\('{re.escape(name)}', (\w+)\)$", re.MULTILINE)
    scripts = [script for script in solution_scripts if call.search(script)]
    assert len(scripts) == 1
    (script,) = scripts
    functions = [node.name for node in ast.parse(script).body if isinstance(node, ast.FunctionDef)]
    assert call.search(script)[1] in functions
    assert "check" not in functions
    assert not re.search(r"nnbook\.exercises|import .*\bexercises\b", script)


@pytest.mark.parametrize("name", EXERCISES)
def test_stub_is_unattempted(name):
    stub = (lambda *arguments, **keywords: ...) if EXERCISES[name].inputs else ...
    assert grade(name, stub).status == "unattempted"


@pytest.mark.parametrize("name", EXERCISES)
def test_exercise_lists_mistakes(name):
    assert EXERCISES[name].mistakes


@pytest.mark.parametrize(("name", "hint", "mistake"), MISTAKES)
def test_mistake_returns_its_hint(name, hint, mistake):
    verdict = grade(name, mistake)
    assert (verdict.status, verdict.message) == ("wrong", hint)


@pytest.mark.parametrize("name", EXERCISES)
def test_exercise_lists_boundary_cases(name):
    assert len(EXERCISES[name].boundary_cases) >= 3
