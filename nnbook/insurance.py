"""The models of insurance cost that chapters 11 and 12 share."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from nnbook.datasets import COST_CLASSES
from nnbook.estimators import NetworkClassifier

__all__ = ["NETWORKS", "class_probabilities", "cost_model", "out_of_fold_probabilities"]

NETWORKS = {"(1)": (1,), "(2)": (2,), "(2, 2)": (2, 2)}


def cost_model(hidden: tuple[int, ...]) -> Pipeline:
    """Make an unfitted pipeline, with these hidden layers, from a customer to a cost class."""
    prepare = make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(drop="first", sparse_output=False),
        verbose_feature_names_out=False,
    )
    network = NetworkClassifier(
        hidden,
        activation="logistic",
        outputs="all_but_one",
        optimizer="lbfgs",
        epochs=500,
        l2=3e-5,
        n_starts=5,
        standardize=False,  # the step before has done it
        random_state=0,
    )
    return Pipeline([("prepare", prepare), ("network", network)])


def class_probabilities(model: Pipeline, customers: pd.DataFrame) -> pd.DataFrame:
    """Ask a fitted model for each customer's probabilities.

    Returns
    -------
    pandas.DataFrame
        The index of `customers`, and the columns low, medium and high.
    """
    return _order_by_cost(model.predict_proba(customers), customers.index)


def out_of_fold_probabilities(
    model: Pipeline, customers: pd.DataFrame, cost: pd.Series
) -> pd.DataFrame:
    """Predict each of five stratified folds from a copy of the model fitted to the other four.

    The same rows always get the same folds, so two models can be compared row by row.

    Returns
    -------
    pandas.DataFrame
        As for `class_probabilities`.
    """
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    probabilities = cross_val_predict(model, customers, cost, cv=folds, method="predict_proba")
    return _order_by_cost(probabilities, customers.index)


def _order_by_cost(probabilities: np.ndarray, index: pd.Index) -> pd.DataFrame:
    # scikit-learn's columns follow the alphabet: high, low, medium.
    return pd.DataFrame(probabilities, index, sorted(COST_CLASSES))[list(COST_CLASSES)]
