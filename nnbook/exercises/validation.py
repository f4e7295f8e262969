"""Chapter 7: one-hot encoding, folds and cross-validated scores."""

from collections.abc import Callable

import numpy as np

from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import SCALING_CASES
from nnbook.scenes.shallow import rmse

LEVELS = ["north", "east", "south", "west"]


def _encode_one_hot(values: np.ndarray, levels: list[str]) -> np.ndarray:
    return (values[:, None] == np.array(levels)).astype(float)


dummy_code = Exercise(
    inputs=lambda rng: (rng.choice(LEVELS[:3], size=7), list(LEVELS)),
    solution=lambda values, levels: _encode_one_hot(values, levels[1:]),
    boundary_cases={
        "levels that are not in alphabetical order": lambda rng: (
            np.array(["low", "high", "medium", "none"]),
            ["none", "low", "medium", "high"],
        ),
        "two levels": lambda rng: (np.array(["no", "yes", "no"]), ["yes", "no"]),
        "a single row": lambda rng: (np.array(["west"]), list(LEVELS)),
        "values that are all the reference": lambda rng: (np.array(["north"] * 2), list(LEVELS)),
        "a level that is part of another's name": lambda rng: (
            np.array(["northeast", "east", "north"]),
            ["west", "north", "east", "northeast"],
        ),
    },
    mistakes={
        "The first level needs no column: it is the row of zeros.": _encode_one_hot,
        "Leave out the first level, not the last.": (
            lambda values, levels: _encode_one_hot(values, levels[:-1])
        ),
        "Take the columns from `levels`, not from the values that happen to be present.": (
            lambda values, levels: _encode_one_hot(values, sorted(set(values))[1:])
        ),
        "Keep the levels in the order given: do not sort them.": (
            lambda values, levels: _encode_one_hot(values, sorted(levels[1:]))
        ),
        "The reference is the first level given, not the first in alphabetical order.": (
            lambda values, levels: _encode_one_hot(values, sorted(levels)[1:])
        ),
    },
)


def _standardize(X: np.ndarray, reference: np.ndarray) -> np.ndarray:
    return (X - reference.mean(axis=0)) / reference.std(axis=0)


scale_fold = Exercise(
    inputs=lambda rng: (rng.normal(5, 3, (8, 3)), rng.normal(5, 3, (4, 3))),
    solution=lambda train, test: (_standardize(train, train), _standardize(test, train)),
    boundary_cases=SCALING_CASES,
    mistakes={
        "The validation rows must be scaled with the fitting rows' statistics, not their own.": (
            lambda train, test: (_standardize(train, train), _standardize(test, test))
        ),
        "Those statistics come from all the rows, so the validation rows leak into them.": (
            lambda *splits: tuple(_standardize(X, np.vstack(splits)) for X in splits)
        ),
        "Each column needs its own mean and standard deviation: use `axis=0`.": (
            lambda *splits: tuple(_standardize(X, splits[0].ravel()) for X in splits)
        ),
    },
)


def _score_folds(y: np.ndarray, folds: np.ndarray, select: Callable = np.invert) -> np.ndarray:
    """Return each fold's RMSE for the mean of the rows that `select(validation_mask)` marks."""
    masks = [folds == fold for fold in np.unique(folds)]
    return np.array([rmse(y[mask], y[select(mask)].mean()) for mask in masks])


baseline = Exercise(
    inputs=lambda rng: (rng.normal(10, 3, 12), rng.permutation(12) % 4),
    solution=lambda y, folds: _score_folds(y, folds).mean(),
    boundary_cases={
        "folds of different sizes": lambda rng: (
            rng.normal(size=7),
            np.array([0, 1, 0, 2, 0, 0, 1]),
        ),
        "two folds": lambda rng: (rng.normal(size=4), np.array([1, 1, 0, 0])),
        "a fold for each row": lambda rng: (rng.normal(size=11), np.arange(11)),
    },
    mistakes={
        "The prediction is the mean of all rows, so each fold has helped to predict itself.": (
            lambda y, folds: _score_folds(y, folds, np.ones_like).mean()
        ),
        "The prediction should be the mean of the rows outside the fold, not inside it.": (
            lambda y, folds: _score_folds(y, folds, np.asarray).mean()
        ),
        "That is the mean squared error. Take each fold's square root.": (
            lambda y, folds: np.mean(_score_folds(y, folds) ** 2)
        ),
        "Take the square root within each fold, and then average.": (
            lambda y, folds: np.sqrt(np.mean(_score_folds(y, folds) ** 2))
        ),
    },
)
