"""Chapter 12: how misclassification costs change the decisions and the confusion matrix."""

import numpy as np

from nnbook.scenes.common.classification import HEIGHT
from nnbook.scenes.customers import CLASS_NAMES
from nnbook.scenes.marks import FOREGROUND, Frame, Image, Labels, Line, Panel, Points, Segments

_BIN_WIDTH = 0.025  # predictions in one bin are drawn as one marker


def priced_decisions(
    low: float, medium: float, high: float, probabilities: np.ndarray, actual: np.ndarray
) -> Frame:
    """Assign each row the class with the lowest expected cost, and count the results.

    Parameters
    ----------
    low, medium, high : float
        The cost of misclassifying a customer of that class.
    probabilities : ndarray of shape (N, 3)
    actual : ndarray of shape (N,)
        The class indices: 0, 1 or 2 for low, medium or high.
    """
    costs = np.array([low, medium, high], dtype=float)
    decisions = (probabilities * costs).argmax(axis=1)
    counts = np.zeros((3, 3))
    np.add.at(counts, (decisions, actual), 1)
    mean_cost = float(np.mean(costs[actual] * (decisions != actual)))
    argmax_cost = float(np.mean(costs[actual] * (probabilities.argmax(axis=1) != actual)))
    accuracy = float(np.mean(decisions == actual))
    return Frame(
        [_make_regions_panel(costs, probabilities), _make_confusion_panel(counts)],
        text=f"Accuracy {accuracy:.1%}. Mean price paid: {mean_cost:.3f}, against "
        f"{argmax_cost:.3f} for always choosing the most probable class.",
        numbers={
            "accuracy": accuracy,
            "paid": mean_cost,
            "paid_by_most_probable": argmax_cost,
            "called_high": float(counts[2].sum()),
        },
    )


def _make_regions_panel(costs: np.ndarray, probabilities: np.ndarray) -> Panel:
    """Plot the probability simplex in (q_low, q_high), colored by decision."""
    axis = (np.arange(50) + 0.5) / 50
    q_low, q_high = np.meshgrid(axis, axis)
    grid = np.dstack([q_low, 1 - q_low - q_high, q_high])
    pixel_values = 0.4 * np.eye(3)[(grid * costs).argmax(axis=2)]
    pixel_values[grid[..., 1] < -1e-9] = np.nan

    # Classes tie where their probabilities are in inverse proportion to their costs.
    tie_points = np.array([[1, 1, 1], [0, 1, 1], [1, 0, 1], [1, 1, 0]]) / costs
    centre, *endpoints = (tie_points / tie_points.sum(axis=1, keepdims=True))[:, [0, 2]]
    corners = np.array([[1, 0], [0, 0], [0, 1]])
    centroids = (corners + centre + np.sum(endpoints, axis=0) - endpoints) / 4
    bin_indices = np.round(probabilities[:, [0, 2]] / _BIN_WIDTH)
    bin_centers, counts = np.unique(bin_indices * _BIN_WIDTH, axis=0, return_counts=True)
    return Panel(
        [
            Image(pixel_values, (0, 1), (0, 1), kind="classes"),
            Line([0, 1, 0, 0], [0, 0, 1, 0], color=FOREGROUND, width=0.6),
            Segments(*centre, *np.transpose(endpoints), color=FOREGROUND),
            Points(*bin_centers.T, size=1 + 0.7 * np.sqrt(counts), color=FOREGROUND, opacity=0.4),
            Labels(centroids[:, 0], centroids[:, 1], CLASS_NAMES),
        ],
        title="Forecasts and decisions",
        x_label="Probability of low",
        y_label="Probability of high",
        x_range=(-0.07, 1.07),
        y_range=(-0.07, 1.07),
        height=HEIGHT,
    )


def _make_confusion_panel(counts: np.ndarray) -> Panel:
    fractions = counts / np.maximum(counts.sum(axis=0), 1)
    rows, columns = np.indices(counts.shape).reshape(2, -1)
    limits = (-0.5, 2.5)
    # y increases upward, but the matrix's row index increases downward.
    return Panel(
        [
            Image(fractions[::-1], limits, limits, limits=(0, 1), smooth=False),
            Labels(columns, 2 - rows, [f"{count:.0f}" for count in counts.flat], size=15, halo=0),
        ],
        title="Confusion matrix",
        x_label="Actual",
        y_label="Decided",
        x_range=limits,
        y_range=limits,
        x_ticks=dict(enumerate(CLASS_NAMES)),
        y_ticks={0: "high", 1: "med.", 2: "low"},
        height=HEIGHT,
    )
