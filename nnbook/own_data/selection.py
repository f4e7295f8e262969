"""Select a table's usable rows and feature columns, and infer the task."""

import re
from collections.abc import Sequence
from typing import Literal

import pandas as pd

from nnbook.notices import format_list, format_quoted_list, notify, require_name
from nnbook.own_data.matching import format_label, get_column_type

MIN_ROWS = 30
MIN_CLASS_ROWS = 7  # one for the test set and each of five folds, however the split rounds
MAX_CLASSES = 50
_MAX_INFERRED_CLASSES = 10
_IDENTIFIER_THRESHOLD = 20
_IDENTIFIER_PATTERN = re.compile(r"(?i:(^|[\W_])(u?u?id|code|c[oó]digo)($|[\W_]))|[a-z]I[Dd]$")

Task = Literal["regression", "classification"]


def inputs_and_target(
    table: pd.DataFrame,
    target: str,
    *,
    task: Task | None = None,
    leave_out: Sequence[str] = (),
    keep: Sequence[str] = (),
) -> tuple[pd.DataFrame, pd.Series]:
    """Split ``table`` into features and target, and report each assumption in a notice.

    Rows with no target, and classes of fewer than 7 rows, are excluded. So are constant
    columns, identifiers and free text.

    Parameters
    ----------
    table : DataFrame
        As `nnbook.tables.read_table` returns it.
    target : str
        The name of the column to predict.
    task : {"regression", "classification"}, optional
        By default, classification for text and for at most 10 distinct integers.
    leave_out : sequence of str
        Columns that must not be features.
    keep : sequence of str
        Columns to use as features even if they look like identifiers.

    Returns
    -------
    X : DataFrame
        The features, with text as ``category``.
    y : Series
        Floats for regression, and a ``category`` of text labels for classification.

    Raises
    ------
    ValueError
        If a name is not in the table, the target does not suit the task, there are more than 50
        classes, or fewer than 30 rows or no features remain.
    """
    if isinstance(leave_out, str) or isinstance(keep, str):
        raise TypeError(f"leave_out and keep must be lists, not {leave_out!r} and {keep!r}.")
    for name in [target, *leave_out, *keep]:
        require_name(name, list(table.columns))
    table = table.reset_index(drop=True).infer_objects()
    y = table[target].dropna()
    if len(y) < len(table):
        notify(f"Left out the rows that have no {target!r}: {len(table) - len(y):,} of them.")
    if y.nunique() < 2:
        raise ValueError(f"target={target!r} is constant, so there is nothing to predict.")
    y = _convert_to_classes(y) if _infer_task(y, task) == "classification" else y.astype(float)
    if len(y) < MIN_ROWS:
        raise ValueError(f"table has {len(y)} usable rows, and the minimum is {MIN_ROWS}.")

    features = {}
    for name, column in table.loc[y.index].drop(columns=[target, *leave_out]).items():
        if name not in keep and (reason := _find_exclusion_reason(column)):
            notify(f"Left out {name!r}: {reason}. To use it, pass keep=[{name!r}].")
            continue
        if get_column_type(column) == "dates":
            notify(f"{name!r} holds dates, which will be used as a number of years.")
        elif get_column_type(column) == "text":
            column = column.astype("category").cat.remove_unused_categories()
        features[name] = column
    if not features:
        raise ValueError(f"No feature column remains to predict target={target!r}.")
    return pd.DataFrame(features), y


def _infer_task(y: pd.Series, task: Task | None) -> Task:
    if task not in (None, "regression", "classification"):
        raise ValueError(f"task must be 'regression' or 'classification', not {task!r}.")
    column_type, unique_count = get_column_type(y), y.nunique()
    if column_type == "dates" or (column_type == "text" and task == "regression"):
        examples = format_quoted_list(y.unique().tolist(), 3)
        raise ValueError(f"target={y.name!r} holds {column_type} ({examples}), not numbers.")
    if task:
        return task
    if column_type == "text":
        notify(f"The task is classification: {y.name!r} holds text, with {unique_count:,} levels.")
        return "classification"
    is_discrete = unique_count <= _MAX_INFERRED_CLASSES and (y % 1 == 0).all()
    task = "classification" if is_discrete else "regression"
    notify(
        f"The task is {task}: {y.name!r} holds {unique_count:,} different numbers. "
        f"If that is wrong, pass task={'regression' if is_discrete else 'classification'!r}."
    )
    return task


def _convert_to_classes(y: pd.Series) -> pd.Series:
    labels = y.astype(object).map(format_label)
    counts = labels.value_counts()
    if len(counts) > MAX_CLASSES:
        examples = format_quoted_list(list(counts.index), 3)
        raise ValueError(
            f"target={y.name!r} has {len(counts):,} classes ({examples}), and the limit is "
            f"{MAX_CLASSES}. Merge classes, or make the column numeric."
        )
    rare_counts = counts[counts < MIN_CLASS_ROWS]
    if len(counts) - len(rare_counts) < 2:
        raise ValueError(f"target={y.name!r} needs two classes of at least {MIN_CLASS_ROWS} rows.")
    if excluded := [f"{label!r} ({row_count})" for label, row_count in rare_counts.items()]:
        notify(
            f"Left out the classes with fewer than {MIN_CLASS_ROWS} rows: {format_list(excluded)}. "
            "The model will never predict them, and its scores will not count them."
        )
    return labels[~labels.isin(rare_counts.index)].astype("category")


def _find_exclusion_reason(column: pd.Series) -> str:
    """Return why ``column`` is unusable as a feature, or "" if it is usable."""
    if column.nunique(dropna=False) < 2:
        return "it is constant"
    values, unique_count, column_type = column.dropna(), column.nunique(), get_column_type(column)
    if unique_count <= _IDENTIFIER_THRESHOLD or column_type == "dates":
        return ""
    if column_type == "text":
        is_mostly_unique = unique_count > len(values) / 2
        return "most rows differ, as in an identifier or free text" if is_mostly_unique else ""
    if (values % 1 != 0).any():
        return ""
    if unique_count == len(column) and values.max() - values.min() < 2 * unique_count:
        return "it numbers the rows"
    return "its name suggests an identifier" if _IDENTIFIER_PATTERN.search(str(column.name)) else ""
