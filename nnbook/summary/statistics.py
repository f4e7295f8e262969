"""Compute the statistics of each column of a table."""

from dataclasses import dataclass
from itertools import filterfalse

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype, is_datetime64_any_dtype

from nnbook.summary.display import format_html_table, format_text_table

MAX_LEVELS = 8
BIN_COUNT = 10


@dataclass(frozen=True, repr=False)
class Summary:
    """The result of `summarize`. It displays as tables in a notebook and as text elsewhere.

    Attributes
    ----------
    n_rows : int
    n_columns : int
    n_duplicates : int
        The number of rows that duplicate an earlier row.
    numbers : DataFrame
        For each numeric column: distinct values, missing fraction, mean, sd, min, median, max, and
        a histogram's counts. Infinite values count as missing.
    levels : DataFrame
        For each other column: distinct values, missing fraction, and a list of its levels, each as
        (name, count, fraction of the rows that have a value).
    """

    n_rows: int
    n_columns: int
    n_duplicates: int
    numbers: pd.DataFrame
    levels: pd.DataFrame

    def __repr__(self) -> str:
        return "\n\n".join([self._format_heading(), *map(format_text_table, self._get_tables())])

    def _repr_html_(self) -> str:
        tables = "".join(map(format_html_table, self._get_tables()))
        # The classes stop MathJax from typesetting a name that contains dollar signs.
        return (
            '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">'
            f"<p>{self._format_heading()}</p>{tables}</div>"
        )

    def _format_heading(self) -> str:
        return (
            f"Rows: {self.n_rows:,}. Columns: {self.n_columns:,}. "
            f"Rows that repeat an earlier one: {self.n_duplicates:,}."
        )

    def _get_tables(self) -> list[pd.DataFrame]:
        return [table for table in (self.numbers, self.levels) if len(table)]


def summarize(table: pd.DataFrame) -> Summary:
    """Describe every column of a table.

    Parameters
    ----------
    table : DataFrame
        Any table. Columns that are not real numbers are described by their levels: the eight
        most frequent, or the first eight of an ordered category, and one count for the others.
        Dates are described by their range.

    Returns
    -------
    Summary
    """
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"table must be a pandas DataFrame, not {type(table).__name__}.")
    columns = [_make_hashable(column) for _, column in table.items()]
    numbers = pd.DataFrame(map(_describe_numbers, filter(is_any_real_numeric_dtype, columns)))
    levels = pd.DataFrame(map(_describe_levels, filterfalse(is_any_real_numeric_dtype, columns)))
    duplicate_count = int(pd.DataFrame(dict(enumerate(columns))).duplicated().sum())
    return Summary(len(table), len(columns), duplicate_count, numbers, levels)


def _make_hashable(column: pd.Series) -> pd.Series:
    """Convert object cells to strings, because lists and dicts are not hashable."""
    column = column.reset_index(drop=True).rename(str(column.name)).infer_objects()
    return column.map(str, na_action="ignore") if column.dtype == object else column


def _describe_numbers(column: pd.Series) -> pd.Series:
    values = pd.Series(column.to_numpy(float, na_value=np.nan))
    is_finite = np.isfinite(values)
    values = values[is_finite]
    value_range = values.max() - values.min()
    scaled = (values - values.min()) / (value_range or 1)
    # With more bins than integers in the range, some would always be empty.
    is_discrete = 0 < value_range < BIN_COUNT and (values % 1 == 0).all()
    bin_count = int(value_range) + 1 if is_discrete else BIN_COUNT
    row = {
        "distinct": column[is_finite].nunique(),
        "missing": 1 - is_finite.mean(),
        "mean": values.mean(),
        "sd": values.std(),
        "min": values.min(),
        "median": values.median(),
        "max": values.max(),
        "histogram": np.histogram(scaled, bin_count, range=(0, 1))[0].tolist(),
    }
    return pd.Series(row, name=column.name)


def _describe_levels(column: pd.Series) -> pd.Series:
    counts = _count_levels(column)
    top_levels = [(str(level), int(count)) for level, count in counts.iloc[:MAX_LEVELS].items()]
    if len(remainder := counts.iloc[MAX_LEVELS:]):
        top_levels.append((f"({len(remainder):,} more)", int(remainder.sum())))
    row = {
        "distinct": column.nunique(),
        "missing": column.isna().mean(),
        "levels": [(level, count, count / max(counts.sum(), 1)) for level, count in top_levels],
    }
    return pd.Series(row, name=column.name)


def _count_levels(column: pd.Series) -> pd.Series:
    if is_datetime64_any_dtype(column) and column.count():
        return pd.Series({f"{column.min().date()} to {column.max().date()}": column.count()})
    is_ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered
    return column.value_counts(sort=not is_ordered)
