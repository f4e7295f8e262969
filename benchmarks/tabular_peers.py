"""The models that the tabular estimators are compared with. Each takes a raw DataFrame."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from public_tables import make_encoder
from sklearn.base import BaseEstimator
from sklearn.model_selection import train_test_split
from xgboost import XGBClassifier, XGBRegressor


class TunedXGBoost(BaseEstimator):
    """Depth and tree count are chosen by early stopping on a fifth of the rows, then refitted."""

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        self.encoder_ = make_encoder()
        matrix, model_type, strata = self.encoder_.fit_transform(X), XGBRegressor, None
        if y.dtype == object:
            self.classes_, y = np.unique(y, return_inverse=True)
            model_type, strata = XGBClassifier, y
        X_train, X_valid, y_train, y_valid = train_test_split(
            matrix, y, test_size=0.2, stratify=strata, random_state=0
        )
        params = {"learning_rate": 0.05, "subsample": 0.7, "colsample_bytree": 0.8, "n_jobs": 1}
        candidates = [
            model_type(max_depth=depth, n_estimators=5000, early_stopping_rounds=50, **params).fit(
                X_train, y_train, eval_set=[(X_valid, y_valid)], verbose=False
            )
            for depth in (2, 4, 6)
        ]
        best = min(candidates, key=lambda candidate: candidate.best_score)
        tree_count = round(1.1 * (best.best_iteration + 1))
        self.model_ = model_type(max_depth=best.max_depth, n_estimators=tree_count, **params)
        self.model_.fit(matrix, y)
        return self

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.model_.predict(self.encoder_.transform(X))

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        return self.model_.predict_proba(self.encoder_.transform(X))


def import_pytabkit() -> Any:
    import torch

    torch.set_num_threads(1)
    if not hasattr(torch.jit, "script"):  # pytabkit 1.8 uses it, and PyTorch 2.16 removed it
        torch.jit.script = lambda function: function
    import pytabkit
    import pytorch_lightning  # noqa: F401  (pytabkit would import it during the first fit)

    return pytabkit


class PyTabKitModel(BaseEstimator):
    """RealMLP_TD or TabM_D with its defaults, and selected by log loss if it classifies."""

    def __init__(self, name: str) -> None:
        self.name = name

    def fit(self, X: pd.DataFrame, y: np.ndarray) -> Self:
        pytabkit = import_pytabkit()
        params: dict[str, Any] = {"device": "cpu", "n_threads": 1, "random_state": 0}
        task = "Classifier" if y.dtype == object else "Regressor"
        if task == "Classifier":
            params["val_metric_name"] = "cross_entropy"
            params |= {"use_ls": False} if self.name == "RealMLP_TD" else {}
        self.medians_ = X.median(numeric_only=True)
        with warnings.catch_warnings(action="ignore"):
            self.model_ = getattr(pytabkit, f"{self.name}_{task}")(**params).fit(self._impute(X), y)
        self.classes_ = getattr(self.model_, "classes_", None)
        return self

    def _impute(self, X: pd.DataFrame) -> pd.DataFrame:
        """pytabkit refuses missing numbers, and needs text as categories."""
        text_columns = X.columns.difference(X.select_dtypes("number").columns)
        return X.fillna(self.medians_).astype(dict.fromkeys(text_columns, "category"))

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.model_.predict(self._impute(X))

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        return self.model_.predict_proba(self._impute(X))
