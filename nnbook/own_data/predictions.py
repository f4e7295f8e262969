"""A fitted model's per-row losses and predictions."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier


def row_losses(model: Any, X: pd.DataFrame, y: pd.Series) -> np.ndarray:
    """Return each row's squared residual or, for a classifier, its cross-entropy.

    Parameters
    ----------
    model : fitted estimator
    X, y : DataFrame, Series
        The rows to score.
    """
    if not is_classifier(model):
        return (y.to_numpy() - model.predict(X)) ** 2
    is_true_class = y.to_numpy()[:, None] == model.classes_
    likelihoods = np.sum(model.predict_proba(X) * is_true_class, axis=1, dtype=float)
    return -np.log(np.maximum(likelihoods, np.finfo(float).eps))


def with_predictions(model: Any, table: pd.DataFrame) -> pd.DataFrame:
    """Return a copy of ``table`` with the predictions and any class probabilities prepended.

    Parameters
    ----------
    model : fitted estimator
    table : DataFrame
        The rows to predict. All its columns are kept.
    """
    if is_classifier(model):
        probabilities = model.predict_proba(table)
        names = pd.Index(model.classes_).map("probability of {}".format)
        predictions = pd.DataFrame(probabilities, columns=names)
        predictions.insert(0, "prediction", model.classes_[probabilities.argmax(axis=1)])
    else:
        predictions = pd.DataFrame({"prediction": model.predict(table)})
    original = table.rename(columns={name: f"{name} (given)" for name in predictions})
    return pd.concat([predictions.set_axis(table.index), original], axis="columns")
