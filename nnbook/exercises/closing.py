"""Chapter 9: piecewise-linear encoding, blending and permutation importance."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnbook.exercises.grading.comparison import InvalidResultError
from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import Inputs, make_fixed_inputs
from nnbook.scenes.shallow import rmse


def _scale_to_bins(x: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return (x[:, None] - edges[:-1]) / np.diff(edges)


ramps_from_relus = Exercise(
    inputs=lambda rng: (rng.uniform(0, 9, 7), rng.uniform(1, 3, 4).cumsum()),
    solution=lambda x, edges: _scale_to_bins(x, edges).clip(0, 1),
    boundary_cases={
        "values that lie on the edges": make_fixed_inputs([-2, 0, 0.5, 4], [-2, 0, 0.5, 4]),
        "values outside the edges": make_fixed_inputs([-50, 50], [1, 2, 4]),
        "a single bin": make_fixed_inputs([0, 2, 9], [1, 5]),
        "a single value": make_fixed_inputs([3], [1, 2, 4, 8]),
    },
    mistakes={
        "These ramps never level off. Subtract a second ReLU, with its kink at the upper edge.": (
            lambda x, edges: np.maximum(0, _scale_to_bins(x, edges))
        ),
        "Each ramp should stop at 1. Divide by the width of its bin.": (
            lambda x, edges: -np.diff(np.maximum(0, x[:, None] - edges))
        ),
    },
)


def _fit_blend(r_a: np.ndarray, r_b: np.ndarray) -> float:
    return float(r_a @ (r_a - r_b) / np.sum((r_a - r_b) ** 2))


best_share = Exercise(
    inputs=lambda rng: tuple(rng.normal(size=30) + rng.normal(size=(2, 30))),
    solution=_fit_blend,
    boundary_cases={
        "a model A with no error": make_fixed_inputs([0, 0, 0], [1, -2, 4]),
        "a model B with no error": make_fixed_inputs([1, -2, 4], [0, 0, 0]),
        "a best share above 1": make_fixed_inputs([2, -4, 7], [1, -2, 3]),
        "a best share below 0": make_fixed_inputs([1, -2, 3], [2, -4, 7]),
    },
    mistakes={
        "That is the share of model A. Return the share of model B.": lambda a, b: _fit_blend(b, a),
        "That would be right for unrelated residuals. Keep the products `r_a * r_b`.": (
            lambda a, b: a @ a / (a @ a + b @ b)
        ),
    },
)


def _make_permutation_inputs(columns: list[int], swap_count: int = 9) -> Inputs:
    """Return inputs whose permutation swaps `swap_count` pairs of rows.

    Such a permutation is its own inverse, so an answer may apply it in either direction.
    """

    def sample_arguments(rng: np.random.Generator) -> tuple:
        X, weights = rng.normal(size=(20, 4)), np.append(rng.uniform(1, 2, 3), 0)
        y = X @ weights + rng.normal(size=20)
        pairs, permutation = rng.permutation(20).reshape(10, 2)[:swap_count], np.arange(20)
        permutation[pairs] = pairs[:, ::-1]
        return (lambda X: X @ weights), X, y, list(columns), permutation

    return sample_arguments


def _call_preserving_features(
    answer: Callable, predict: Callable, X: np.ndarray, *args: Any
) -> Any:
    X_argument = X.copy()
    result = answer(predict, X_argument, *args)
    if not np.array_equal(X_argument, X):
        raise InvalidResultError("Your function changed the caller's `X`. Shuffle `X.copy()`.")
    return result


def _score_permuted(
    predict: Callable, X: np.ndarray, y: np.ndarray, columns: list[int], indices: np.ndarray
) -> float:
    X_permuted = X.copy()
    X_permuted[:, columns] = X[indices][:, columns]
    return rmse(y, predict(X_permuted))


def _compute_importance(predict: Callable, X: np.ndarray, y: np.ndarray, *args: Any) -> float:
    return _score_permuted(predict, X, y, *args) - rmse(y, predict(X))


joint_importance = Exercise(
    inputs=_make_permutation_inputs([0, 2]),
    solution=_compute_importance,
    observe=_call_preserving_features,
    boundary_cases={
        "a single column": _make_permutation_inputs([1]),
        "three columns that are not in order": _make_permutation_inputs([2, 0, 1]),
        "a column that the model ignores": _make_permutation_inputs([3]),
        "a permutation that moves no row": _make_permutation_inputs([0, 2], swap_count=0),
        "a shuffle that lowers the RMSE": lambda rng: (
            lambda X: X[:, 0],
            np.array([[1.0, 5], [2, 6]]),
            np.array([2.0, 1]),
            [0],
            np.array([1, 0]),
        ),
    },
    mistakes={
        "That is the RMSE after shuffling. Subtract the RMSE before it.": _score_permuted,
        "You have shuffled every column. Move only those in `columns`.": (
            lambda predict, X, y, _, indices: _compute_importance(
                predict, X, y, [0, 1, 2, 3], indices
            )
        ),
    },
)
