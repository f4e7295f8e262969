"""The core as scikit-learn estimators."""

from nnbook.estimators.classifier import NetworkClassifier
from nnbook.estimators.regressor import NetworkRegressor
from nnbook.estimators.tabular import TabularClassifier, TabularRegressor

__all__ = ["NetworkClassifier", "NetworkRegressor", "TabularClassifier", "TabularRegressor"]
