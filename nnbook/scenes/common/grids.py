"""Grids of points at which to evaluate a surface."""

import numpy as np


def make_grid(x1: np.ndarray, x2: np.ndarray) -> np.ndarray:
    """Return the Cartesian product as rows, with ``x1`` varying fastest, as in an image."""
    return np.stack(np.meshgrid(x1, x2), axis=-1).reshape(-1, 2)
