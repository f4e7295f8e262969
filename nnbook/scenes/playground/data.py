"""The playground's data sets, and the features that can be derived from x1 and x2.

Stored links refer to these by name, so never change a data set's rows: add a new data set.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

COORDINATE_LIMIT = 2.0  # bounds |x1| and |x2|, at about the scale of standardised data


def _convert_polar(radius: np.ndarray | float, turns: np.ndarray) -> np.ndarray:
    angle = 2 * np.pi * turns
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


# A generator returns X, given the labels y, the class count C and uniform samples u and v.
def _make_blobs(y: np.ndarray, C: int, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    return _convert_polar(1.1, y / C + 1 / 8) + _convert_polar(0.3 * np.sqrt(-2 * np.log1p(-u)), v)


def _make_wedges(y: np.ndarray, C: int, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    half_turn, fraction = np.divmod(2 * v, 1)
    turns = half_turn / 2 + (y + 0.06 + 0.88 * fraction) / (2 * C)
    return _convert_polar(0.3 + 1.6 * np.sqrt(u), turns)


def _make_rings(y: np.ndarray, C: int, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    return _convert_polar(1.85 * (y + 0.6 * np.sqrt(u)) / (C - 0.4), v)


def _make_moons(y: np.ndarray, C: int, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    x1, x2 = _convert_polar(0.9 + 0.2 * u, v / 2).T
    return np.column_stack([(x1 + y - (C - 1) / 2) * 3.5 / (C + 1), (1.5 * x2 - 0.4) * (-1) ** y])


def _make_spiral(y: np.ndarray, C: int, u: np.ndarray, v: np.ndarray) -> np.ndarray:
    return _convert_polar(0.15 + 1.6 * u + 0.1 * v, y / C + 3 * u / C)


def _compute_hills(x1: np.ndarray, x2: np.ndarray) -> np.ndarray:
    peaks = [(-1, 1, 1), (1, 1, -1), (0, -1, 1)]  # centre (a, b) and height h
    return np.sum([h * np.exp(-1.5 * ((x1 - a) ** 2 + (x2 - b) ** 2)) for a, b, h in peaks], axis=0)


CLASS_GENERATORS = {
    "blobs": _make_blobs,
    "wedges": _make_wedges,
    "rings": _make_rings,
    "moons": _make_moons,
    "spiral": _make_spiral,
}
TARGET_FUNCTIONS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "plane": lambda x1, x2: (x1 + x2) / 4,
    "saddle": lambda x1, x2: x1 * x2 / 3,
    "hills": _compute_hills,
    "waves": lambda x1, x2: np.sin(2 * x1 + x2),
}
CLASSIFICATION_DATASETS = (*CLASS_GENERATORS, "blank-classes")
REGRESSION_DATASETS = (*TARGET_FUNCTIONS, "blank-numbers")
DATASETS = CLASSIFICATION_DATASETS + REGRESSION_DATASETS


class Feature(NamedTuple):
    """A feature's display label, and the function that computes it from x1 and x2."""

    label: str
    compute: Callable[[np.ndarray, np.ndarray], np.ndarray]


FEATURES = {
    "x1": Feature("x₁", lambda x1, x2: x1),
    "x2": Feature("x₂", lambda x1, x2: x2),
    "x1x1": Feature("x₁²", lambda x1, x2: x1**2),
    "x2x2": Feature("x₂²", lambda x1, x2: x2**2),
    "x1x2": Feature("x₁x₂", lambda x1, x2: x1 * x2),
    "sin1": Feature("sin 3x₁", lambda x1, x2: np.sin(3 * x1)),
    "sin2": Feature("sin 3x₂", lambda x1, x2: np.sin(3 * x2)),
}


def make_data(
    dataset: str, rows: int, noise: float = 0.0, classes: int = 2, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Sample one of the playground's data sets, with its rows in random order.

    Parameters
    ----------
    dataset : str
        Classification: blobs, wedges, rings, moons or spiral. Regression: plane, saddle, hills
        or waves. Empty: blank-classes or blank-numbers.
    rows : int
    noise : float
        The standard deviation of the noise added to y (regression) or to X (classification).
    classes : int
    seed : int

    Returns
    -------
    X : ndarray of shape (rows, 2)
    y : ndarray of shape (rows,)
        Numeric targets, or zero-based class indices.
    """
    if dataset not in DATASETS:
        raise ValueError(f"dataset must be one of {DATASETS}, not {dataset!r}.")
    rng = np.random.default_rng(seed)
    uniform, jitter = rng.random((rows, 2)), noise * rng.standard_normal((rows, 2))
    if dataset in TARGET_FUNCTIONS:
        X = COORDINATE_LIMIT * (2 * uniform - 1)
        return X, TARGET_FUNCTIONS[dataset](*X.T) + jitter[:, 0]
    if dataset in CLASS_GENERATORS:
        y = np.argsort(rng.random(rows)) % classes
        X = CLASS_GENERATORS[dataset](y, classes, *uniform.T) + jitter
        return X.clip(-COORDINATE_LIMIT, COORDINATE_LIMIT), y
    return np.empty((0, 2)), np.empty(0, dtype=int)


def make_features(X: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """Return a column for each of ``names``: x1, x2, x1x1, x2x2, x1x2, sin1 or sin2."""
    return np.column_stack([FEATURES[name].compute(*X.T) for name in names])
