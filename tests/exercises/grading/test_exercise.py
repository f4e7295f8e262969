"""Grading of answers, and the feedback in a verdict."""

import runpy
import sys

import numpy as np
import pandas as pd
import pytest

from nnbook.exercises import Exercise

LAYER = Exercise(
    inputs=lambda rng: (rng.normal(size=(5, 3)), rng.normal(size=(2, 3)), rng.normal(size=2)),
    solution=lambda X, W, b: X @ W.T + b,
)
MEAN = Exercise(
    inputs=lambda rng: (rng.normal(size=(7, 3)),),
    solution=lambda X: X.mean(axis=0),
    mistakes={"That is the median.": lambda X: np.median(X, axis=0)},
)


def mutate_arguments(X, W, b):
    result = X @ W.T + b
    X[:] = 0
    return result


@pytest.mark.parametrize(
    "answer",
    [
        lambda features, weights, biases: (weights @ features.T).T + biases,
        lambda X, W, b: [[sum(x * w) + c for w, c in zip(W, b, strict=True)] for x in X],
        lambda X, W, b: pd.DataFrame(X @ W.T + b),
        lambda X, W, b: (X @ W.T + b).astype(np.float32),
        mutate_arguments,
    ],
)
def test_grade_accepts_equivalent_answers(answer):
    assert LAYER.grade(answer).status == "right"


@pytest.mark.parametrize(
    ("exercise", "answer", "hint"),
    [
        (LAYER, lambda X, W, b: -(X @ W.T + b), "minus sign"),
        (LAYER, lambda X, W, b: X @ W.T, "bias missing"),
        (LAYER, lambda X, W, b: (X @ W.T + b).T, "transpose"),
        (LAYER, lambda X, W, b: (X @ W.T + b).ravel(), "shape `(10,)`"),
        (LAYER, lambda X, W, b: np.log(X @ W.T), "NaN"),
        (LAYER, lambda X, W, b: None, "`return` missing"),
        (LAYER, lambda X, W, b: "an answer", "`str`"),
        (LAYER, lambda X, W, b: [[1.0], [2.0, 3.0]], "made of numbers"),
        (LAYER, lambda X, W, b: X[:, :2], "values differ"),
        (LAYER, np.zeros((5, 2)), "no brackets"),
        (MEAN, lambda X: X.sum(axis=0), "7 times too large. Did you take a sum for a mean"),
        (MEAN, lambda X: X.mean(axis=0) / 2, "2 times too small"),
        (MEAN, lambda X: X.mean(axis=0) + 1, "bias missing"),
        (MEAN, lambda X: np.median(X, axis=0), "That is the median."),
        (Exercise(solution=np.ones(3)), -np.ones(3), "minus sign"),
        (Exercise(solution=np.triu(np.ones((3, 3)))), np.tril(np.ones((3, 3))), "transpose"),
        (Exercise(solution=np.array([1, 2, np.nan])), [1, 2, 0], "values differ"),
        (Exercise(solution=(1.0, 2.0)), (1.0, -2.0), "Look at part 2. The size is right"),
        (Exercise(solution=(1.0, 2.0)), 1.0, "2 parts"),
        (Exercise(solution={"a": 1.0}), {"b": 1.0}, "keys"),
        (Exercise(solution="low"), "high", "values differ"),
    ],
)
def test_grade_diagnoses_mismatch(exercise, answer, hint):
    verdict = exercise.grade(answer)
    assert verdict.status == "wrong"
    assert hint in verdict.message


def test_grade_rejects_answer_matching_one_trial():
    first_result = MEAN.solution(*MEAN.inputs(np.random.default_rng(0)))
    assert MEAN.grade(lambda X: first_result).status == "wrong"


def test_grade_reports_exception():
    verdict = LAYER.grade(lambda X, W, b: X @ W)
    assert verdict.status == "wrong"
    assert verdict.evidence.startswith("ValueError: matmul")


@pytest.mark.parametrize("placeholder", [..., (..., ...), [1.0, ...], {"a": ...}])
def test_grade_treats_placeholder_as_unattempted(placeholder):
    assert Exercise(solution=(1.0, 2.0)).grade(placeholder).status == "unattempted"
    assert MEAN.grade(lambda X: placeholder).status == "unattempted"


def test_grade_hides_expected_value():
    assert "417" not in repr(Exercise(solution=417).grade(400))


def test_grade_compares_observed_result():
    def observe_mutation(answer, values):
        answer(values)
        return values

    exercise = Exercise(
        inputs=lambda rng: (rng.random(9),), solution=np.ndarray.sort, observe=observe_mutation
    )
    assert exercise.grade(lambda values: values.sort()).status == "right"
    assert exercise.grade(np.sort).status == "wrong"


def test_grade_reports_line_of_exception_in_main_module(tmp_path):
    path = tmp_path / "answer.py"
    path.write_text("def compute_mean(X):\n    return X.reshape(100)\n")
    answer = runpy.run_path(str(path), run_name="__main__")["compute_mean"]
    assert MEAN.grade(answer).evidence.endswith("\nin compute_mean: return X.reshape(100)")


def test_grade_reports_system_exit():
    assert MEAN.grade(lambda X: sys.exit(3)).evidence == "SystemExit: 3"


def test_grade_rejects_integer_too_large_for_float():
    assert MEAN.grade(lambda X: 10**400).status == "wrong"


RECIPROCAL = Exercise(
    inputs=lambda rng: (rng.uniform(1, 2),),
    solution=lambda x: 1 / x if x else 0,
    boundary_cases={"an input of 0": lambda rng: (0,)},
    mistakes={"Return 0 for 0.": lambda x: 1 / x if x else np.inf},
)


@pytest.mark.parametrize(
    ("answer", "message", "last_line"),
    [
        (lambda x: 1 / x if x else 1, "typical inputs, but not on an input of 0.", "ours:  0"),
        (lambda x: 1 / x if x else np.inf, "Return 0 for 0.", "ours:  0"),
        (lambda x: 1 / x, "raised an error", "ZeroDivisionError: division by zero"),
    ],
)
def test_grade_shows_failed_boundary_case(answer, message, last_line):
    verdict = RECIPROCAL.grade(answer)
    assert verdict.status == "wrong"
    assert message in verdict.message
    assert verdict.evidence.startswith("case:  an input of 0\ngiven: 0\n")
    assert verdict.evidence.endswith(last_line)


def test_grade_diagnoses_random_trials_before_boundary_cases():
    assert "minus sign" in RECIPROCAL.grade(lambda x: -1 / x).message
