"""Compare an actual result with the expected one, and diagnose a mismatch."""

from collections.abc import Mapping
from typing import Any

import numpy as np


class InvalidResultError(Exception):
    """Raised by an exercise's `observe` function. Its message is the feedback for the reader."""


def require_array(result: Any, shape: tuple[int, ...]) -> np.ndarray:
    """Return `result` as a float array, or raise `InvalidResultError` unless it has `shape`."""
    array = _convert_to_array(result)
    if array is None or array.shape != shape:
        raise InvalidResultError(diagnose_mismatch(result, np.full(shape, np.inf), 0))
    return array


def is_close(actual: Any, expected: Any, tolerance: float) -> bool:
    """Return whether `actual` has the structure and values of `expected`, in any container."""
    if isinstance(expected, tuple | list | Mapping):
        pairs = _pair_elements(actual, expected)
        return pairs is not None and all(is_close(*pair, tolerance) for pair in pairs.values())
    actual_array, expected_array = _convert_to_array(actual), _convert_to_array(expected)
    if expected_array is None:
        return np.array_equal(np.asarray(actual, dtype=object), np.asarray(expected, dtype=object))
    if actual_array is None or actual_array.shape != expected_array.shape:
        return False
    return np.allclose(actual_array, expected_array, tolerance, tolerance, equal_nan=True)


def diagnose_mismatch(actual: Any, expected: Any, tolerance: float) -> str:
    """Describe in Markdown how `actual` differs from `expected`."""
    if actual is None:
        return "Your answer is `None`. Is a `return` missing?"
    if isinstance(expected, tuple | list | Mapping):
        pairs = _pair_elements(actual, expected)
        if pairs is None and isinstance(expected, Mapping):
            return f"The answer should be a dictionary with the keys `{list(expected)}`."
        if pairs is None:
            return f"The answer should have {len(expected)} parts."
        label, pair = next(item for item in pairs.items() if not is_close(*item[1], tolerance))
        return f"Look at {label}. {diagnose_mismatch(*pair, tolerance)}"
    type_name = type(actual).__name__
    actual, expected = _convert_to_array(actual), _convert_to_array(expected)
    if expected is None:
        return "The values differ from ours."
    if actual is None:
        return f"The answer should be made of numbers, but yours is a `{type_name}`."
    if expected.ndim == 2 and is_close(actual.T, expected, tolerance):
        return "Your matrix is the transpose of ours: its rows should be its columns."
    if actual.shape != expected.shape:
        return f"Yours is {_describe_shape(actual)}, but it should be {_describe_shape(expected)}."
    if _has_constant_offset(actual, expected, tolerance):
        element_name = "entry" if expected.ndim == 1 else "row"
        return f"Every {element_name} is off by the same amount. Is a bias missing?"
    return _diagnose_values(actual, expected, tolerance)


def _has_constant_offset(actual: np.ndarray, expected: np.ndarray, tolerance: float) -> bool:
    """Return whether `actual - expected` is the same in each row, where the rows differ."""
    if expected.ndim == 0 or not np.isfinite(np.stack([actual, expected])).all():
        return False
    has_distinct_rows = (expected != expected[0]).any()
    return has_distinct_rows and is_close(actual - actual[0], expected - expected[0], tolerance)


def _diagnose_values(actual: np.ndarray, expected: np.ndarray, tolerance: float) -> str:
    finite_mask = np.isfinite(expected)
    actual, expected = actual[finite_mask], expected[finite_mask]
    if not np.isfinite(actual).all():
        return "Yours holds NaN or infinity. Look for an overflow, a log of 0 or a division by 0."
    if actual.any() and expected.any():
        if is_close(-actual, expected, tolerance):
            return "The size is right but the sign is wrong. Has a minus sign been lost?"
        ratio = float(actual @ expected / (expected @ expected))
        if is_close(actual, ratio * expected, tolerance):
            question = "Did you take a {} for a {}, or lose a constant factor?"
            if ratio > 1.5 and np.isclose(ratio, round(ratio)):
                return f"Yours is {ratio:.0f} times too large. {question.format('sum', 'mean')}"
            if 0 < ratio < 0.75 and np.isclose(1 / ratio, round(1 / ratio)):
                return f"Yours is {1 / ratio:.0f} times too small. {question.format('mean', 'sum')}"
    return "The values differ from ours. Try your answer on a case small enough to do by hand."


def _pair_elements(actual: Any, expected: Any) -> dict[str, tuple[Any, Any]] | None:
    """Pair two containers' elements by label, or return None if their keys or lengths differ."""
    if isinstance(expected, Mapping):
        if not hasattr(actual, "keys") or set(actual.keys()) != set(expected):
            return None
        return {f"`{key}`": (actual[key], expected[key]) for key in expected}
    is_sequence = isinstance(actual, tuple | list | range) or getattr(actual, "ndim", 0) > 0
    if not is_sequence or len(actual) != len(expected):
        return None
    pairs = zip(actual, expected, strict=True)
    return {f"part {index + 1}": pair for index, pair in enumerate(pairs)}


def _convert_to_array(value: Any) -> np.ndarray | None:
    if value is None or isinstance(value, str):
        return None
    try:
        return np.asarray(value, dtype=float)
    except TypeError, ValueError, OverflowError:
        return None


def _describe_shape(array: np.ndarray) -> str:
    return f"an array of shape `{array.shape}`" if array.ndim else "a single number"
