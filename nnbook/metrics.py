"""The confusion matrix and the metrics computed from it, defined as in R's caret package."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.metrics import accuracy_score, cohen_kappa_score

__all__ = ["accuracy", "class_report", "confusion_matrix", "kappa"]

# Above this, the "classes" are identifiers or measurements, and the matrix would fill the memory.
MAX_CLASSES = 1000


def confusion_matrix(
    actual: ArrayLike, predicted: ArrayLike, *, labels: Sequence[Hashable] | None = None
) -> pd.DataFrame:
    """Count the rows for each pair of predicted and actual class.

    Parameters
    ----------
    actual, predicted : array-like of shape (N,)
        One class for each row, all text or all numbers. They are paired by position.
    labels : sequence, optional
        Every class, in the order to show. By default an ordered pandas category keeps its
        order, and anything else is sorted.

    Returns
    -------
    pandas.DataFrame
        A row for each predicted class and a column for each actual class (the transpose of
        scikit-learn's). It is square, even if a class is never predicted or never present.

    Raises
    ------
    ValueError
        If the lengths differ, there are no rows, a class is missing or is not in `labels`,
        text is mixed with numbers, or there are more than 1,000 classes.
    """
    classes, actual_codes, predicted_codes = _encode_classes(actual, predicted, labels)
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, (predicted_codes, actual_codes), 1)
    return pd.DataFrame(
        counts, index=pd.Index(classes, name="predicted"), columns=pd.Index(classes, name="actual")
    )


def class_report(
    actual: ArrayLike, predicted: ArrayLike, *, labels: Sequence[Hashable] | None = None
) -> pd.DataFrame:
    """Evaluate each class against all the others, by eleven metrics.

    Parameters
    ----------
    actual, predicted, labels
        As for `confusion_matrix`.

    Returns
    -------
    pandas.DataFrame
        A row for each class, and the columns ``sensitivity``, ``specificity``,
        ``positive_predictive_value``, ``negative_predictive_value``, ``precision``,
        ``recall``, ``f1``, ``prevalence``, ``detection_rate``, ``detection_prevalence`` and
        ``balanced_accuracy``. A metric whose definition divides 0 by 0 is NaN: for a class
        that is never predicted, that is precision, and so F1 too.
    """
    matrix = confusion_matrix(actual, predicted, labels=labels)
    classes = matrix.index.rename("class")
    total = matrix.to_numpy().sum()
    true_positive = pd.Series(np.diag(matrix), index=classes)
    false_positive = matrix.sum(axis="columns").to_numpy() - true_positive
    false_negative = matrix.sum(axis="index").to_numpy() - true_positive
    true_negative = total - true_positive - false_positive - false_negative

    # In pandas 0 / 0 is NaN, with no warning: the correct value of an undefined metric.
    recall = true_positive / (true_positive + false_negative)
    precision = true_positive / (true_positive + false_positive)
    specificity = true_negative / (true_negative + false_positive)
    return pd.DataFrame(
        {
            "sensitivity": recall,
            "specificity": specificity,
            "positive_predictive_value": precision,
            "negative_predictive_value": true_negative / (true_negative + false_negative),
            "precision": precision,
            "recall": recall,
            "f1": 2 * precision * recall / (precision + recall),
            "prevalence": (true_positive + false_negative) / total,
            "detection_rate": true_positive / total,
            "detection_prevalence": (true_positive + false_positive) / total,
            "balanced_accuracy": (recall + specificity) / 2,
        }
    )


def accuracy(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Return the fraction of rows whose class is predicted correctly.

    Parameters
    ----------
    actual, predicted
        As for `confusion_matrix`.
    """
    _, *codes = _encode_classes(actual, predicted)
    return accuracy_score(*codes)


def kappa(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Return Cohen's kappa: accuracy, rescaled so that chance scores 0 and perfection 1.

    It is NaN when a single class fills both columns, since chance is then perfect too.

    Parameters
    ----------
    actual, predicted
        As for `confusion_matrix`.
    """
    _, *codes = _encode_classes(actual, predicted)
    return cohen_kappa_score(*codes) if np.ptp(codes) else float("nan")


def _encode_classes(
    actual: ArrayLike, predicted: ArrayLike, labels: Sequence[Hashable] | None = None
) -> tuple[list, list[int], list[int]]:
    """Validate both columns. Return the classes in order, and each column as indices into them."""
    columns = _to_column(actual, "actual"), _to_column(predicted, "predicted")
    if len(columns[0]) != len(columns[1]):
        raise ValueError(f"actual has {len(columns[0])} rows, but predicted has {len(columns[1])}.")
    observed = list(dict.fromkeys(columns[0].tolist() + columns[1].tolist()))
    _require_one_type(observed)
    classes = _order_classes(observed, *columns) if labels is None else list(labels)
    _validate_classes(classes, observed)
    indices = {label: index for index, label in enumerate(classes)}
    actual_codes, predicted_codes = ([indices[label] for label in column] for column in columns)
    return classes, actual_codes, predicted_codes


def _to_column(values: ArrayLike, name: str) -> pd.Series:
    shape = np.shape(values)
    if len(shape) == 0 or shape[1:] not in ((), (1,)):
        raise ValueError(
            f"{name} must hold one class for each row, but its shape is {shape}. "
            "For probabilities, choose a class first, as predict does."
        )
    if shape[0] == 0:
        raise ValueError(f"{name} has no rows.")
    column = pd.DataFrame(values).iloc[:, 0]
    missing = np.flatnonzero(column.isna())
    if missing.size:
        raise ValueError(
            f"{name} has no class in {missing.size} of its rows, first at position {missing[0]}."
        )
    return column


def _require_one_type(classes: Iterable[Hashable]) -> None:
    examples = {isinstance(label, str): label for label in classes}
    if len(examples) > 1:
        raise ValueError(
            f"The classes mix text ({examples[True]!r}) with other values "
            f"({examples[False]!r}). Give actual and predicted the same type."
        )


def _validate_classes(classes: list, observed: list) -> None:
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"There are {len(classes):,} classes, and the limit is {MAX_CLASSES:,}. "
            "Are these measurements or identifiers?"
        )
    if len(set(classes)) < len(classes):
        raise ValueError(f"labels names a class twice: {classes}.")
    if omitted := set(observed).difference(classes):
        raise ValueError(f"labels must name every class, but leaves out {min(omitted)!r}.")


def _order_classes(observed: list, *columns: pd.Series) -> list:
    categorical = [column.cat for column in columns if column.dtype == "category"]
    ordered = [label for column in categorical if column.ordered for label in column.categories]
    declared = [label for column in categorical for label in column.categories]
    classes = {*observed, *declared}
    _require_one_type(classes)
    return list(dict.fromkeys(ordered + sorted(classes)))
