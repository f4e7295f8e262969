"""A network that predicts a number."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from nnbook.core import squared_error
from nnbook.estimators import features
from nnbook.estimators.base import NetworkEstimator
from nnbook.estimators.dataset import Dataset
from nnbook.estimators.targets import validate_numeric_target


class NetworkRegressor(RegressorMixin, NetworkEstimator):
    """A network with one output, trained on half the mean squared residual.

    It has the parameters and attributes of :class:`~nnbook.estimators.base.NetworkEstimator`.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train a new network on the table X and the numeric target y."""
        X, y, sample_weight = self._validate_training_data(X, y, sample_weight)
        y = validate_numeric_target(y, "NetworkClassifier")
        self.target_mean_, self.target_sd_ = 0.0, 1.0
        if self.standardize:
            column, (mean,), (sd,) = features.standardize(y[:, None], sample_weight)
            y = column[:, 0]
            self.target_mean_, self.target_sd_ = float(mean), float(sd) if sd < np.inf else 0.0
        self._fit_network(Dataset(X, y.astype(X.dtype), sample_weight), 1, squared_error)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """A prediction for each row of X, in the target's own units."""
        return self._compute_outputs(X)[:, 0] * self.target_sd_ + self.target_mean_
