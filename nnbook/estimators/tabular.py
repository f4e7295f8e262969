"""The tabular ensemble as a regressor and as a classifier."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.class_weight import compute_class_weight

from nnbook.core import cross_entropy, softmax
from nnbook.estimators.features import standardize
from nnbook.estimators.tabular_base import TabularEstimator
from nnbook.estimators.targets import encode_labels, validate_numeric_target
from nnbook.estimators.threads import limit_threads
from nnbook.notices import format_list, notify
from nnbook.tabular import config
from nnbook.tabular.ensemble import Task, fit_ensemble
from nnbook.tabular.intervals import fit_intervals, predict_half_widths
from nnbook.tabular.outliers import find_outliers


class TabularRegressor(RegressorMixin, TabularEstimator):
    """An ensemble of networks that predicts a number from a raw table, with an interval.

    Predictions stay within the range of the training target. A few target values that lie far
    beyond the rest of the tail are excluded from training, with a `Notice` that names their rows.

    It has the parameters and attributes of
    :class:`~nnbook.estimators.tabular_base.TabularEstimator`, and this besides.

    Attributes
    ----------
    outlier_rows_ : ndarray
        The indices of the excluded rows, counted from 0.
    """

    def _encode_target(self, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        y, rows = validate_numeric_target(y, "TabularClassifier"), np.flatnonzero(weight)
        self.outlier_rows_ = rows[find_outliers(y[rows])]
        if len(self.outlier_rows_):
            cells = [f"{y[row]:g} at index {row}" for row in self.outlier_rows_]
            notify(f"y has outliers, which were excluded from training: {format_list(cells)}.")
            weight = weight.copy()
            weight[self.outlier_rows_] = 0
        return y, weight

    def _fit_ensemble(self, task: Task, rng: np.random.Generator, map_members: Callable) -> None:
        y, weight = task.y, task.sample_weight
        scaled, (mean,), (sd,) = standardize(y[:, None], weight)
        self.target_mean_, self.target_sd_ = float(mean), float(sd) if sd < np.inf else 0.0
        self.target_range_ = float(y.min()), float(y.max())
        task = task._replace(y=scaled[:, 0].astype(task.X.dtype))
        ensemble, out_of_fold = fit_ensemble(task, config.REGRESSION, rng, map_members)
        self.intervals_ = fit_intervals(task, out_of_fold, rng, map_members)
        self.ensemble_ = ensemble

    def predict(self, X: Any) -> np.ndarray:
        """A prediction for each row of X, in the target's own units."""
        return self._unscale_outputs(self._compute_outputs(X)[1])

    def predict_interval(self, X: Any, coverage: float = 0.9) -> np.ndarray:
        """Return conformal prediction intervals, which are wider where the errors are larger.

        They are calibrated on the out-of-fold residuals of the training set. The coverage holds on
        average over new rows from the same distribution.

        Parameters
        ----------
        X : table
        coverage : float, default 0.9
            The fraction of new targets that their intervals should contain.

        Returns
        -------
        ndarray of shape (N, 2)
            The lower and upper bounds.
        """
        if not (isinstance(coverage, Real) and 0 < coverage < 1):
            raise ValueError(f"coverage must be between 0 and 1, not {coverage!r}.")
        matrix, outputs = self._compute_outputs(X)
        with limit_threads():
            half_widths = predict_half_widths(self.intervals_, matrix, outputs, coverage)
        offsets = np.outer(self.target_sd_ * half_widths, [-1, 1])
        return self._unscale_outputs(outputs)[:, None] + offsets

    def _unscale_outputs(self, outputs: np.ndarray) -> np.ndarray:
        return (outputs[:, 0] * self.target_sd_ + self.target_mean_).clip(*self.target_range_)


class TabularClassifier(ClassifierMixin, TabularEstimator):
    """An ensemble of networks that gives calibrated class probabilities for a raw table.

    It has the parameters and attributes of
    :class:`~nnbook.estimators.tabular_base.TabularEstimator`, and these besides.

    Parameters
    ----------
    class_weight : dict or "balanced", optional
        A factor on the weight of each class's rows. The probabilities are then calibrated for the
        weighted classes, and no longer for their frequencies in the data.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. The columns of ``predict_proba`` follow them.
    temperature_ : float
        The divisor of the logits that minimises the out-of-fold cross-entropy.
    """

    def __init__(
        self,
        *,
        class_weight: Mapping | str | None = None,
        random_state: int | None = None,
        n_jobs: int | None = None,
        progress: bool = True,
    ) -> None:
        super().__init__(random_state=random_state, n_jobs=n_jobs, progress=progress)
        self.class_weight = class_weight

    def _encode_target(self, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows, codes = np.flatnonzero(weight), np.zeros(len(y), int)
        self.classes_, codes[rows] = encode_labels(y[rows])
        factors = compute_class_weight(
            self.class_weight, classes=self.classes_, y=y[rows], sample_weight=weight[rows]
        )
        if not (np.isfinite(factors) & (factors > 0)).all():
            raise ValueError(f"class_weight must be positive, not {self.class_weight!r}.")
        return codes, weight * factors[codes]

    def _fit_ensemble(self, task: Task, rng: np.random.Generator, map_members: Callable) -> None:
        y, weight = task.y, task.sample_weight
        log_priors = np.log(np.bincount(y, weight) / len(y))
        task = task._replace(loss=cross_entropy, initial_outputs=log_priors)
        ensemble, logits = fit_ensemble(task, config.CLASSIFICATION, rng, map_members)
        logits = logits.T.astype(np.float64)
        result = minimize_scalar(lambda T: cross_entropy(logits / T, y, weight)[0], bounds=(0.5, 2))
        self.temperature_, self.ensemble_ = float(result.x), ensemble

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each row's probabilities, with a column for each of ``classes_``."""
        return softmax(self._compute_outputs(X)[1].T / self.temperature_).T

    def predict(self, X: Any) -> np.ndarray:
        """Each row's most probable label."""
        most_probable = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_probable]
