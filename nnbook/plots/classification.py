"""Shared by chapters 12 and 14: plots that evaluate a classifier."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.stats import binomtest

from nnbook.plots.common.style import add_legend_above, literal, panels
from nnbook.scenes.marks import GRAY, PALETTE

MARKERS = "os^D"

# Above these limits, counts no longer fit in their cells, and labels no longer fit side by side.
_MAX_ANNOTATED_CLASSES = 12
_MAX_LABEL_CHARACTERS = 24


def confusion_matrices(matrices: Mapping[str, pd.DataFrame]) -> None:
    """Draw confusion matrices, each cell shaded by its fraction of the actual class.

    `matrices` maps each panel's title to a result of `nnbook.metrics.confusion_matrix`.
    """
    class_count = max(len(matrix) for matrix in matrices.values())
    height = 2.7 if len(matrices) > 1 else min(2.4 + 0.3 * class_count, 6.0)
    axes = panels(len(matrices), height=height)
    for ax, (title, matrix) in zip(axes, matrices.items(), strict=True):
        _draw_matrix(ax, matrix)
        ax.set(title=literal(title), xlabel="Actual", ylabel="Predicted")


def measure_by_class(tables: Mapping[str, pd.DataFrame], *, measure: str) -> None:
    """Compare models class by class, by a metric that lies between 0 and 1.

    Parameters
    ----------
    tables : mapping of str to DataFrame
        One panel for each title. A table has a row for each class and a column for each model.
    measure : str
        The name of the metric, for the axis.
    """
    axes = panels(len(tables), sharey=True)
    for ax, (title, table) in zip(axes, tables.items(), strict=True):
        offsets = np.linspace(-0.2, 0.2, table.shape[1])
        for (model, values), offset, marker in zip(table.items(), offsets, cycle(MARKERS)):
            ax.plot(np.arange(len(table)) + offset, values, marker, ms=8, label=literal(model))
        ax.set_xticks(range(len(table)), [literal(label) for label in table.index])
        ax.set(title=literal(title), xlabel="Class", xlim=(-0.5, len(table) - 0.5))
    axes[0].set_ylabel(measure)
    add_legend_above(axes[0])


def calibration(
    forecasts: Mapping[str, tuple[ArrayLike, ArrayLike]], *, edges: ArrayLike, event: str
) -> None:
    """Plot an event's observed frequency against its predicted probability.

    Parameters
    ----------
    forecasts : mapping of str to (outcome, probability)
        One panel for each title. Each bin gets an exact 95% interval for its frequency.
    edges : array-like
        The edges of the bins of probability, from 0 to 1.
    event : str
        What is forecast, for the axes.
    """
    axes = panels(len(forecasts), sharex=True, sharey=True)
    for ax, (title, (outcome, probability)) in zip(axes, forecasts.items(), strict=True):
        frame = pd.DataFrame({"outcome": np.asarray(outcome), "q": np.asarray(probability)})
        bins = pd.cut(frame["q"], edges, include_lowest=True)
        ax.plot([0, 1], [0, 1], color=GRAY, linestyle="--", linewidth=1)
        for _, group in frame.groupby(bins):
            test = binomtest(int(group["outcome"].sum()), len(group))
            center = group["q"].mean()
            ax.vlines(center, *test.proportion_ci(), color=PALETTE[0], linewidth=1.5)
            ax.plot(center, test.statistic, "o", color=PALETTE[0])
        ax.set(title=literal(title), xlabel=literal(f"Probability of {event}"), aspect="equal")
    axes[0].set_ylabel(literal(f"Share with {event}"))


def _draw_matrix(ax: Axes, matrix: pd.DataFrame) -> None:
    counts = matrix.to_numpy()
    fractions = counts / np.maximum(counts.sum(axis=0), 1)
    ax.imshow(fractions, cmap="Blues", vmin=0, vmax=1)
    ax.grid(False)
    labels = [literal(label) for label in matrix.index]
    angle = 40 if max(map(len, labels)) * len(labels) > _MAX_LABEL_CHARACTERS else 0
    size = min(11, 220 / len(labels))
    ticks = range(len(labels))
    ax.set_xticks(ticks, labels, rotation=angle, ha="right" if angle else "center", size=size)
    ax.set_yticks(ticks, labels, size=size)
    if len(labels) <= _MAX_ANNOTATED_CLASSES:
        for (row, column), count in np.ndenumerate(counts):
            color = "white" if fractions[row, column] > 0.6 else "black"
            ax.text(column, row, count, ha="center", va="center", color=color, size=size)
