"""Convert the caller's table to a matrix of finite, standardised numbers."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array

Levels = dict[int, list[Any]]  # the training levels of each categorical column, by column index

MAX_LEVELS, MAX_ONE_HOT_CELLS = 500, 20_000_000  # a column may exceed one limit, but not both


def convert_arrow_table(X: Any) -> Any:
    """Return a pyarrow or polars table as a pandas DataFrame, and anything else unchanged."""
    if hasattr(X, "__arrow_c_stream__") and hasattr(X, "schema"):
        return pd.DataFrame.from_arrow(X)
    return X


def find_levels(X: Any) -> Levels:
    if not isinstance(X, pd.DataFrame):
        return {}
    return {
        index: column.cat.remove_unused_categories().cat.categories.tolist()
        for index, (_, column) in enumerate(X.items())
        if isinstance(column.dtype, pd.CategoricalDtype)
    }


def check_one_hot_size(X: Any, levels: Levels) -> None:
    """Refuse a column whose encoding would need memory in proportion to rows times levels."""
    for index, column_levels in levels.items():
        if len(column_levels) > max(MAX_LEVELS, MAX_ONE_HOT_CELLS / len(X)):
            raise ValueError(
                f"Column {X.columns[index]!r} has {len(column_levels):,} levels in {len(X):,} "
                "rows, too many to one-hot encode. Use TabularRegressor or TabularClassifier, "
                "which learn an embedding for each level."
            )


def to_matrix(X: Any, levels: Levels) -> np.ndarray:
    """Return X as float32 or float64, with categories one-hot encoded. It may share X's memory."""
    if levels or isinstance(X, pd.DataFrame):
        X = _encode_columns(pd.DataFrame(X), levels)
    # check_array costs more than predicting one row, so it sees only what needs converting.
    if not (type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.char in "fd"):
        X = check_array(X, dtype=[np.float64, np.float32], ensure_all_finite=False, input_name="X")
    if not np.isfinite(X).all():
        row, column = np.argwhere(~np.isfinite(X))[0]
        raise _make_non_finite_error(column, row)
    return X


def _make_non_finite_error(column: object, row: object) -> ValueError:
    return ValueError(
        f"Column {column} has a missing value (NaN) or infinity in row {row}. "
        "Drop such rows, or impute them with scikit-learn's SimpleImputer."
    )


def _encode_columns(table: pd.DataFrame, levels: Levels) -> np.ndarray:
    if table.empty:
        raise ValueError(f"X has {len(table)} rows and {table.shape[1]} columns: it needs both.")
    columns: list[np.ndarray] = []
    for index, (name, column) in enumerate(table.items()):
        if index in levels:
            is_invalid = column.isna().to_numpy()
            columns.extend(_encode_one_hot(column, levels[index]))
        else:
            columns.append(_to_numeric(column))
            is_invalid = ~np.isfinite(columns[-1])
        if is_invalid.any():
            raise _make_non_finite_error(repr(name), table.index[is_invalid.argmax()])
    dtypes = {column.dtype for column in columns} - {np.dtype(bool)}
    dtype = np.float32 if dtypes == {np.dtype(np.float32)} else np.float64
    return np.array(columns, dtype).T


def _to_numeric(column: pd.Series) -> np.ndarray:
    if column.dtype in (np.float32, np.float64, bool):
        return column.to_numpy()
    if column.dtype.kind in "mMc":
        raise ValueError(f"Column {column.name!r} holds {column.dtype}: convert it to numbers.")
    try:
        return column.to_numpy(np.float64, na_value=np.nan)
    except (ValueError, TypeError) as error:
        raise ValueError(
            f"Column {column.name!r} holds text ({error}). If its values are categories, "
            "mark it with .astype('category') before fitting, and it will be one-hot encoded."
        ) from None


def _encode_one_hot(column: pd.Series, levels: list[Any]) -> np.ndarray:
    """Return an indicator row for each level; of exactly two levels, for the second alone."""
    codes = pd.Index(levels).get_indexer(column)
    unseen = column[codes < 0].dropna().unique().tolist()
    if unseen:
        warnings.warn(
            f"Column {column.name!r} holds {', '.join(map(repr, unseen[:5]))}, not seen in "
            "training: such rows have every indicator of that column at zero.",
            stacklevel=2,
        )
    return codes == np.arange(len(levels) == 2, len(levels))[:, None]


def standardize(
    values: np.ndarray, sample_weight: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a standardised copy of a matrix, and each column's mean and standard deviation.

    ``sample_weight`` has a mean of 1. A constant column gets an infinite deviation: training learns
    nothing about it, so it must count as zero at prediction too, whatever it holds then.
    """

    def average_product(*factors: np.ndarray) -> np.ndarray:
        if sample_weight is not None:
            factors += (sample_weight[:, None],)
        subscripts = ",".join(["ik"] * len(factors)) + "->k"
        return np.einsum(subscripts, *factors, dtype=np.float64) / len(values)

    mean = values.mean(0, np.float64) if sample_weight is None else average_product(values)
    mean = mean.astype(values.dtype)
    scaled = np.subtract(values, mean, order="C")
    sd = np.sqrt(average_product(scaled, scaled))
    if not np.isfinite(sd).all():
        raise ValueError("The data hold numbers too large to square (above about 1e150).")
    # Rounding in the mean gives a constant column a tiny deviation, so test its range instead.
    for column in np.flatnonzero(sd <= 1e-6 * np.abs(mean)):
        if np.ptp(values[:, column]) <= 4 * np.spacing(np.abs(mean[column])):
            sd[column] = 0
    sd[sd == 0] = np.inf
    sd = sd.astype(values.dtype)
    scaled /= sd
    return scaled, mean, sd
