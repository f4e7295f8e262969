"""Validate the target of a regressor or of a classifier."""

import numpy as np
import pandas as pd
from sklearn.utils import check_array
from sklearn.utils.multiclass import check_classification_targets


def validate_numeric_target(y: np.ndarray, classifier_name: str) -> np.ndarray:
    """Return y as finite floats."""
    try:
        return check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
    except ValueError as error:
        raise ValueError(
            f"y must be finite numbers (for labels, use {classifier_name}). {error}"
        ) from None


def encode_labels(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted classes, and each row's index into them."""
    if pd.isna(y).any():
        raise ValueError(f"y has a missing label (NaN) in row {pd.isna(y).argmax()}.")
    if y.dtype == object and len({isinstance(label, str) for label in y}) > 1:
        raise ValueError("y mixes text labels with others: make them all text.")
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {y[0]}: a classifier needs two or more.")
    return classes, codes
