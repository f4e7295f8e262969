"""Chapter 9: ablation scores, blending, feature importance and partial dependence."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from nnbook.plots.common.style import literal, panels
from nnbook.scenes.closing import compute_mean_by_value
from nnbook.scenes.marks import BLUE, GRAY, ORANGE


def fits_to_one_input(
    x: np.ndarray, y: np.ndarray, models: Mapping[str, RegressorMixin], *, x_label: str
) -> None:
    """Draw each fitted model of one feature over the mean price at each of its values."""
    values, means, counts = compute_mean_by_value(x, y)
    grid = np.linspace(x.min(), x.max(), 1000)
    (ax,) = panels(height=3.8)
    ax.scatter(values, means, s=6 + counts, color=GRAY, alpha=0.5, linewidths=0)
    for name, model in models.items():
        ax.plot(grid, model.predict(grid[:, None]), label=name)
    ax.set(xlabel=x_label, ylabel=literal("Adjusted price (US$)"))
    ax.legend()


def ladder(scores: Mapping[str, float], *, rival: float) -> None:
    """Draw the score after each change, top to bottom, beside XGBoost's."""
    (ax,) = panels(height=0.9 + 0.45 * len(scores))
    bars = ax.barh(list(scores), list(scores.values()), color=BLUE, height=0.65)
    ax.bar_label(bars, fmt="%.0f", padding=3)
    ax.axvline(rival, color=ORANGE, linestyle="--", label=f"XGBoost: {rival:.0f}")
    ax.set(xlabel=literal("Cross-validated RMSE (US$)"), xmargin=0.1)
    ax.invert_yaxis()
    ax.grid(False, axis="y")
    ax.figure.legend(loc="outside upper right")


def blend_curves(shares: np.ndarray, curves: Mapping[str, ArrayLike]) -> None:
    """Draw RMSE against the tree's blend weight, one panel per curve, and mark each minimum."""
    axes = panels(len(curves), height=3.1, sharey=True)
    for ax, (title, curve) in zip(axes, curves.items(), strict=True):
        scores = np.asarray(curve)
        ax.plot(shares, scores)
        ax.plot(shares[scores.argmin()], scores.min(), "o", color="black", markersize=8)
        ax.set(title=title, xlabel="The tree's share")
    axes[0].set_ylabel(literal("RMSE (US$)"))


def importances(rises: pd.DataFrame) -> None:
    """Draw the RMSE increase when each feature (a row) is permuted, for each model (a column)."""
    (ax,) = panels(height=4.2)
    rises.sort_values(rises.columns[0], ascending=False).plot.barh(ax=ax, width=0.75)
    ax.set(xlabel=literal("Rise in RMSE when shuffled (US$)"))
    ax.invert_yaxis()
    ax.grid(False, axis="y")


def partial_dependences(curves: Mapping[str, pd.DataFrame]) -> None:
    """Draw a panel for each axis label: a line for each column of its table, against the index."""
    axes = panels(len(curves), height=2.7, sharey=True)
    for ax, (label, table) in zip(axes, curves.items(), strict=True):
        table.plot(ax=ax, style=["-", "--"], legend=ax is axes[0], xlabel=label)
    for ax in axes[::2]:
        ax.set_ylabel(literal("Mean prediction (US$)"))
