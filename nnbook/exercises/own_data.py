"""Chapter 14: imputation and grouped cross-validation."""

from collections.abc import Callable

import numpy as np

from nnbook.exercises.grading.comparison import require_array
from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import make_fixed_inputs


def _sample_incomplete_data(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    train, test = rng.lognormal(size=(9, 3)), rng.lognormal(size=(5, 3))
    train[[0, 3, 4], [0, 1, 2]] = test[[0, 1, 2], [2, 0, 1]] = np.nan
    return train, test


def _impute_missing(test: np.ndarray, values: np.ndarray | float) -> np.ndarray:
    return np.where(np.isnan(test), values, test)


fill_gaps = Exercise(
    inputs=_sample_incomplete_data,
    solution=lambda train, test: _impute_missing(test, np.nanmedian(train, axis=0)),
    boundary_cases={
        "new rows with no gap": make_fixed_inputs([[1, np.nan], [3, 4]], [[0, -5], [7, 0]]),
        "a single new row that is all gaps": make_fixed_inputs(
            [[1, -2], [3, np.nan], [8, np.nan]], [[np.nan, np.nan]]
        ),
        "training values of 0 and below": make_fixed_inputs(
            [[0], [0], [-4], [np.nan], [9], [5]], [[np.nan], [0]]
        ),
    },
    mistakes={
        "Those are the medians of the new rows. Learn them from the training rows.": (
            lambda train, test: _impute_missing(test, np.nanmedian(test, axis=0))
        ),
        "That is one median for the whole table. Give `axis=0` for one a column.": (
            lambda train, test: _impute_missing(test, np.nanmedian(train))
        ),
        "The training rows have gaps too, so `np.median` gives NaN. Use `np.nanmedian`.": (
            lambda train, test: _impute_missing(test, np.median(train, axis=0))
        ),
        "Those are means, which one extreme row can move. Use medians.": (
            lambda train, test: _impute_missing(test, np.nanmean(train, axis=0))
        ),
    },
)


def _validate_folds(answer: Callable, groups: np.ndarray, fold_count: int) -> dict[str, object]:
    folds = require_array(answer(groups.copy(), fold_count), groups.shape)
    pairs = set(zip(groups.tolist(), folds.tolist(), strict=True))
    return {
        "every group is in one fold": len(pairs) == len(set(groups.tolist())),
        "every fold from 0 up is used": set(folds.tolist()) == set(range(fold_count)),
    }


group_folds = Exercise(
    inputs=lambda rng: (60 * rng.integers(1, 40, size=90), int(rng.integers(3, 6))),
    observe=_validate_folds,
    solution=lambda groups, fold_count: np.unique(groups, return_inverse=True)[1] % fold_count,
    boundary_cases={
        "as many patients as folds": lambda rng: (np.array([70, 0, 70, 13, 900_001, 0, 8]), 5),
        "one patient more than folds": lambda rng: (np.array([10, 20, 30, 40, 50, 60, 10]), 5),
        "one patient with most of the rows": lambda rng: (np.array([4] * 20 + [2, 9]), 3),
        "one row for each patient": lambda rng: (np.array([8, 2, 6, 4]), 2),
    },
    mistakes={
        "Some group has rows in two folds. Deal out the groups, not the rows.": (
            lambda groups, fold_count: np.arange(len(groups)) % fold_count
        ),
        "The folds in use are not 0 to `count - 1`. Number the groups 0, 1, 2, ... first.": (
            lambda groups, fold_count: groups % fold_count
        ),
    },
)
