"""XGBoost's classifier for labels of any type and columns of any name."""

import re
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, assert_all_finite, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from xgboost import XGBClassifier


class BoostedClassifier(ClassifierMixin, BaseEstimator):
    """`xgboost.XGBClassifier` for labels of any type and columns of any name.

    XGBoost itself needs classes numbered from 0, and column names without ``[``, ``]`` or ``<``.

    Parameters
    ----------
    **settings
        Any of `xgboost.XGBClassifier`'s parameters.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels.
    trees_ : xgboost.XGBClassifier
        The fitted model. In its feature names, those three characters are percent-encoded.
    """

    def __init__(self, **settings: Any) -> None:
        self._settings = settings

    # scikit-learn allows __init__ no public instance attribute but its named parameters.
    @property
    def settings(self) -> dict[str, Any]:
        """The parameters for `xgboost.XGBClassifier`."""
        return self._settings

    @settings.setter
    def settings(self, settings: dict[str, Any]) -> None:
        self._settings = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters that were set."""
        return dict(self.settings)

    def set_params(self, **settings: Any) -> Self:
        """Add or change parameters."""
        self.settings = self.settings | settings
        return self

    def fit(self, X: Any, y: Any) -> Self:
        """Fit a new model to the features `X` and the labels `y`."""
        features = self._validate_features(X, reset=True)
        labels = column_or_1d(y, warn=True)
        assert_all_finite(labels, input_name="y")
        check_classification_targets(labels)
        check_consistent_length(features, labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        params = dict(self.settings)
        for key in params.keys() & {"monotone_constraints", "interaction_constraints"}:
            params[key] = _escape_constraints(params[key])
        self.trees_ = XGBClassifier(**params).fit(features, codes)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return each row's probabilities, with a column for each of ``classes_``."""
        return self._call_booster("predict_proba", X)

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's most probable label."""
        codes = self._call_booster("predict", X)
        return self.classes_[codes]

    def _call_booster(self, method: str, X: Any) -> np.ndarray:
        check_is_fitted(self, "trees_")
        predict = getattr(self.trees_, method)
        if not hasattr(self, "n_features_in_"):  # In some saved models, only trees_ has the names.
            return predict(X)
        return predict(self._validate_features(X, reset=False), validate_features=False)

    def _validate_features(self, X: Any, reset: bool) -> Any:
        """Return `X` as an array, or as a DataFrame, which keeps its categorical columns."""
        if hasattr(X, "to_pandas"):  # pyarrow and polars
            X = X.to_pandas()
        if not isinstance(X, pd.DataFrame):
            return validate_data(
                self, X, reset=reset, accept_sparse="csr", ensure_all_finite="allow-nan"
            )
        if any(isinstance(name, str) for name in X.columns):
            X = X.rename(columns=str)  # scikit-learn rejects names of mixed types.
        validate_data(self, X, reset=reset, skip_check_array=True)
        return X.set_axis([_escape_name(str(name)) for name in X.columns], axis=1)

    def __getstate__(self) -> dict[str, Any]:
        """Store the parameters under ``settings``, their name in every saved model."""
        state = dict(super().__getstate__())
        state["settings"] = state.pop("_settings")
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(dict(state))
        self._settings = self.__dict__.pop("settings")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


def _escape_name(name: str) -> str:
    """Percent-encode the characters that XGBoost rejects in a feature name."""
    return re.sub(r"[\[\]<]", lambda match: f"%{ord(match[0]):X}", name)


def _escape_constraints(constraints: Any) -> Any:
    """Escape the feature names in monotone (dict) or interaction (nested list) constraints."""
    if isinstance(constraints, dict):
        return {_escape_name(name): sign for name, sign in constraints.items()}
    if isinstance(constraints, list | tuple) and all(np.iterable(item) for item in constraints):
        return [[_escape_name(str(name)) for name in group] for group in constraints]
    return constraints
