"""Shared by chapters 4 to 6 and 15: the data of a regression scene."""

from typing import NamedTuple

import numpy as np


class Rows(NamedTuple):
    """A training set, a validation set, and the irreducible error as an RMSE."""

    X: np.ndarray
    y: np.ndarray
    X_valid: np.ndarray
    y_valid: np.ndarray
    floor: float
