"""Encode the columns of a raw table as the tabular ensemble's features.

A feature is described by a dict of plain values, which saved models hold:

- ``column``: the index of its column in the training table;
- ``type``: "number", "date" or "category", which decides how the column is read;
- for a number or a date: ``part`` (a key of PARTS), ``center`` and ``scale``;
- for a category: ``levels``, and ``has_rare_levels``.
"""

from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from nnbook.notices import format_quoted_list, notify

Feature = dict[str, Any]

CLIP_LIMIT = 3.0  # scaled values approach this bound smoothly
MIN_LEVEL_ROWS = 2  # a level with fewer rows shares the code of unseen levels
DAYS_PER_YEAR = 365.2425
# Functions of a number, or of a date in days since 1970.
PARTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "value": lambda values: values,
    "is_missing": lambda values: np.isnan(values).astype(float),
    "year_sine": lambda days: np.sin(2 * np.pi * days / DAYS_PER_YEAR),
    "year_cosine": lambda days: np.cos(2 * np.pi * days / DAYS_PER_YEAR),
    "weekday": lambda days: np.floor(days) % 7,
    "time_of_day": lambda days: np.round(days % 1, 6),
}
NUMBER_PARTS = ("value", "is_missing")
NUMBER_TYPES = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "timedelta64"}
DATE_TYPES = {"datetime64", "datetime", "date", "period"}


def get_column_type(column: pd.Series) -> str:
    inferred = pd.api.types.infer_dtype(column)
    if inferred == "complex":
        raise ValueError(f"Complex data not supported: column {column.name!r} is {column.dtype}.")
    if inferred == "string" and column.dropna().str.fullmatch(r"\d{4}-\d\d-\d\d([T ]\d.*)?").all():
        return "date"
    if inferred in NUMBER_TYPES:
        return "number"
    return "date" if inferred in DATE_TYPES else "category"


def read_values(column: pd.Series, column_type: str) -> np.ndarray:
    """Return numbers as floats, and dates and durations as days. A missing value is NaN."""
    try:
        if column_type == "date":
            if isinstance(column.dtype, pd.PeriodDtype):
                column = column.dt.to_timestamp()
            if column.dtype.kind in "biuf" and column.notna().any():
                raise TypeError(f"got {column.dtype}")
            dates = pd.to_datetime(column, utc=True, format="ISO8601").dt.as_unit("s")
            column = dates - pd.Timestamp(0, unit="s", tz="UTC")
        elif column.dtype.kind == "M":
            raise TypeError(f"got {column.dtype}")
        if column.dtype.kind == "m":
            column = column.dt.total_seconds() / 86_400
        return column.to_numpy(np.float64, na_value=np.nan)
    except (ValueError, TypeError) as error:
        cause = str(error).partition("\n")[0]
        raise ValueError(f"Column {column.name!r} must hold {column_type}s: {cause}") from None


def read_levels(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Return each row's index into the levels, and the levels as text: 1, 1.0 and "1" are one."""

    def format_level(level: Any) -> str:
        if isinstance(level, Real) and not isinstance(level, bool) and float(level).is_integer():
            return str(int(level))  # type: ignore[call-overload]
        return str(level)

    indices, levels = pd.factorize(column)  # a missing value gets the index -1
    merged, texts = pd.factorize(pd.Index([*map(format_level, levels), ""]))
    return merged[indices], texts


def describe_features(column: pd.Series, index: int) -> list[Feature]:
    """Return the features of a training column. A constant column has none."""
    feature: Feature = {"column": index, "type": get_column_type(column)}
    if feature["type"] == "category":
        indices, texts = read_levels(column)
        counts = np.bincount(indices, minlength=len(texts))
        levels = sorted(texts[counts >= MIN_LEVEL_ROWS])
        feature |= {"levels": levels, "has_rare_levels": len(levels) < np.count_nonzero(counts)}
        return [feature] if levels and np.count_nonzero(counts) > 1 else []
    features, values = [], read_values(column, feature["type"])
    for part in PARTS if feature["type"] == "date" else NUMBER_PARTS:
        x = PARTS[part](values)
        x = x[np.isfinite(x)]
        if len(x) and x.min() < x.max():
            lower, center, upper = np.quantile(x, [0.25, 0.5, 0.75])
            # Both measures of spread ignore an outlier. The second suits a mostly constant column.
            scale = upper - lower or np.median(np.abs(x[x != center] - center))
            features.append(
                feature | {"part": part, "center": float(center), "scale": float(scale)}
            )
    return features


def encode_feature(column: pd.Series, feature: Feature) -> np.ndarray:
    """Return the codes of the levels, from 1, or the scaled and smoothly clipped values."""
    if feature["type"] == "category":
        indices, texts = read_levels(column)
        codes = 1 + pd.Index(feature["levels"]).get_indexer(texts)[indices]
        unseen = texts[np.unique(indices[codes == 0])].difference([""]).tolist()
        if unseen and not feature["has_rare_levels"]:
            notify(
                f"Column {column.name!r} holds {format_quoted_list(unseen)}, not seen in training. "
                "Those rows are predicted without that column's level."
            )
        return codes
    values = PARTS[feature["part"]](read_values(column, feature["type"]))
    limit = 1e9 * feature["scale"]  # an infinity is a very large value
    z = np.nan_to_num((values - feature["center"]).clip(-limit, limit)) / feature["scale"]
    return z / np.sqrt(1 + (z / CLIP_LIMIT) ** 2)
