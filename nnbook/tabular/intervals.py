"""Conformal prediction intervals, scaled by a model of the size of each row's error."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nnbook.tabular.config import RESIDUALS
from nnbook.tabular.ensemble import Task, fit_ensemble, predict_ensemble

MAX_LOG_SPREAD = 4.0  # a spread stays within a factor of e^4 of the mean absolute residual


def laplace_loss(
    log_spread: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | float = 1.0
) -> tuple[float, np.ndarray]:
    """The negative log-likelihood of absolute residuals y. The best spread is their mean."""
    bounded = log_spread[0].clip(-MAX_LOG_SPREAD, MAX_LOG_SPREAD)
    ratio, weight = y * np.exp(-bounded), sample_weight / len(y)
    delta = weight * (1 - ratio) * (bounded == log_spread[0])
    return float(np.sum(weight * (ratio + bounded))), delta[None]


def compute_spread(log_spread: np.ndarray) -> np.ndarray:
    return np.exp(log_spread[:, 0].clip(-MAX_LOG_SPREAD, MAX_LOG_SPREAD))


def fit_intervals(
    task: Task, out_of_fold: np.ndarray, rng: np.random.Generator, map_members: Callable = map
) -> dict[str, Any]:
    """Model the absolute out-of-fold residuals, and record each as a multiple of its spread."""
    residuals = np.abs(task.y - out_of_fold[:, 0])
    residual_task = task._replace(
        X=np.hstack([task.X, out_of_fold]),
        y=residuals / (residuals.mean() or 1),
        level_counts=[*task.level_counts, 0],
        loss=laplace_loss,
    )
    ensemble, log_spread = fit_ensemble(residual_task, RESIDUALS, rng, map_members)
    scores = residuals / compute_spread(log_spread)
    order = scores.argsort()
    weights = task.sample_weight[order].cumsum(dtype=np.float64)
    return {"ensemble": ensemble, "scores": scores[order], "quantiles": weights / weights[-1]}


def predict_half_widths(
    intervals: dict[str, Any], X: np.ndarray, outputs: np.ndarray, coverage: float
) -> np.ndarray:
    """Return each row's spread, times the conformal quantile of the scores."""
    row_count = len(intervals["scores"])
    quantile = coverage * (row_count + 1) / row_count
    if quantile > 1:
        raise ValueError(
            f"coverage={coverage} is too high for a model of {row_count} training rows. "
            f"The maximum is {row_count}/{row_count + 1}."
        )
    score = intervals["scores"][intervals["quantiles"].searchsorted(quantile)]
    features = np.hstack([X, outputs], dtype=X.dtype)
    return score * compute_spread(predict_ensemble(intervals["ensemble"], features))
