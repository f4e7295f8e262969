"""Align a table's columns and levels with those of the training set."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from nnbook.notices import format_quoted_list, notify, require_name
from nnbook.tables.columns import normalize_key


def get_column_type(column: pd.Series) -> str:
    """Return the column's type: "numbers", "dates" or "text"."""
    if pd.api.types.is_any_real_numeric_dtype(column):
        return "numbers"
    return "dates" if pd.api.types.is_datetime64_any_dtype(column) else "text"


def format_label(value: object) -> str:
    """Format a level. 3.0 becomes "3", because missing values turn integers into floats."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


class SameColumns(TransformerMixin, BaseEstimator):
    """The first step of a pipeline: select the training columns from any table.

    Columns and levels are matched by name, regardless of case, whitespace and order.
    Other columns are ignored. Numbers become floats, dates become years (2024.5 is the middle
    of 2024), and other types become categories. An unseen level is reported in a notice.

    Attributes
    ----------
    kinds_ : dict
        For each column's name: "numbers", "dates" or "text".
    levels_ : dict
        For each text column's name, its levels.
    """

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        """Record the columns' names, types and levels."""
        X = X.infer_objects()
        self.kinds_ = {name: get_column_type(column) for name, column in X.items()}
        # A categorical dtype lists all of the file's levels, so none is unseen in any fold.
        self.levels_ = {
            name: [format_label(level) for level in X[name].astype("category").cat.categories]
            for name, column_type in self.kinds_.items()
            if column_type == "text"
        }
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        """Return the training columns of ``X``, with their training order and names."""
        check_is_fitted(self)
        names_by_key = {normalize_key(name): name for name in X.columns}
        columns = {}
        for name, column_type in self.kinds_.items():
            source_name = name if name in X else names_by_key.get(normalize_key(name), name)
            require_name(source_name, list(X.columns))
            if column_type == "text":
                columns[name] = _convert_to_levels(X[source_name], self.levels_[name])
            else:
                columns[name] = _convert_to_numbers(X[source_name].infer_objects(), column_type)
        return pd.DataFrame(columns, index=X.index)


def _convert_to_numbers(column: pd.Series, column_type: str) -> np.ndarray:
    if (actual_type := get_column_type(column)) != column_type:
        if column.isna().all():
            return np.full(len(column), np.nan)
        raise ValueError(
            f"Column {column.name!r} held {column_type} in training, but holds {actual_type} in X: "
            f"{format_quoted_list(column.dropna().unique().tolist(), 3)}. Correct or clear them."
        )
    if column_type == "dates":
        elapsed = column - pd.Timestamp("1970-01-01", tz=column.dt.tz)
        column = 1970 + elapsed.dt.total_seconds() / (365.2425 * 24 * 3600)
    return column.to_numpy(float, na_value=np.nan)


def _convert_to_levels(column: pd.Series, levels: list[str]) -> pd.Categorical:
    codes, values = pd.factorize(column)
    lookup = {normalize_key(level): level for level in levels} | {level: level for level in levels}
    texts = map(format_label, values)
    labels = [lookup.get(text, lookup.get(normalize_key(text), text)) for text in texts]
    if unseen_levels := [label for label in labels if label not in lookup]:
        notify(
            f"Column {column.name!r} has levels that the model has not seen: "
            f"{format_quoted_list(unseen_levels)}. Trust the predictions for those rows less."
        )
    return pd.Categorical(pd.Index(labels, dtype=object)).take(codes, allow_fill=True)
