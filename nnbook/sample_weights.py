"""Validate the ``sample_weight`` argument of an estimator's ``fit``."""

from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array


def validate_sample_weight(sample_weight: ArrayLike, row_count: int) -> np.ndarray:
    """Return `sample_weight` as an array of `row_count` non-negative floats, not all zero."""
    weights = check_array(
        np.full(row_count, sample_weight) if isinstance(sample_weight, Real) else sample_weight,
        dtype=np.float64,
        ensure_2d=False,
        ensure_non_negative=True,
        input_name="sample_weight",
    )
    if weights.shape != (row_count,):
        raise ValueError(f"sample_weight has shape {weights.shape}, expected ({row_count},).")
    if not weights.any():
        raise ValueError("sample_weight must contain at least one non-zero weight.")
    return weights
