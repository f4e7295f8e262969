"""Chapter 4: the ramp regression problem, y = 0.3 x1 + sqrt(x2) + noise."""

from typing import NamedTuple

import numpy as np

from nnbook.scenes.common.grids import make_grid
from nnbook.scenes.scoring import Rows

NOISE_SD = 0.1
X1_RANGE, X2_RANGE = (-2.0, 2.0), (0.0, 4.0)


def ramp(X: np.ndarray) -> np.ndarray:
    """The true surface, without noise, for features ``X`` of shape (N, 2)."""
    return 0.3 * X[:, 0] + np.sqrt(X[:, 1])


def make_ramp(rows: int = 1000, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Sample features X of shape (rows, 2) and noisy targets y, unscaled."""
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.uniform(*X1_RANGE, rows), rng.uniform(*X2_RANGE, rows)])
    return X, ramp(X) + rng.normal(0, NOISE_SD, rows)


def make_ramp_grid(resolution: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return evenly spaced x1 and x2 values, and all pairs as rows, with x1 varying fastest."""
    x1, x2 = np.linspace(*X1_RANGE, resolution), np.linspace(*X2_RANGE, resolution)
    return x1, x2, make_grid(x1, x2)


class Split(NamedTuple):
    """The standardised training and validation sets, and the scaling statistics."""

    X_train: np.ndarray
    y_train: np.ndarray
    X_held: np.ndarray
    y_held: np.ndarray
    X_mean: np.ndarray
    X_sd: np.ndarray
    y_mean: float
    y_sd: float

    def rows(self) -> Rows:
        """Return both sets, with the irreducible error in standardised units."""
        return Rows(self.X_train, self.y_train, self.X_held, self.y_held, NOISE_SD / self.y_sd)


def split_ramp() -> Split:
    """Return 800 training and 200 validation rows, scaled by the training set's statistics."""
    X, y = make_ramp()
    X_mean, X_sd, y_mean, y_sd = X[:800].mean(0), X[:800].std(0), y[:800].mean(), y[:800].std()
    X, y = (X - X_mean) / X_sd, (y - y_mean) / y_sd
    return Split(X[:800], y[:800], X[800:], y[800:], X_mean, X_sd, float(y_mean), float(y_sd))
