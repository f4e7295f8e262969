"""Chapter 8: search designs, the elimination history of a race, and the leaderboard."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator
from scipy.stats import uniform

from nnbook.plots.common.style import literal, panels
from nnbook.plots.computers import RMSE_LABEL
from nnbook.racing import space_filling
from nnbook.scenes.marks import BLUE, GRAY, ORANGE, RED


def designs() -> None:
    """Plot 25 candidates for two hyperparameters: on a grid, and in a Latin hypercube."""
    levels = np.linspace(0.1, 0.9, 5)
    samples = pd.DataFrame(space_filling({"a": uniform(), "b": uniform()}, 25, random_state=0))
    layouts = {
        "Grid": (np.repeat(levels, 5), np.tile(levels, 5)),
        "Latin hypercube": (samples["a"], samples["b"]),
    }
    axes = panels(2, height=3.2, sharey=True)
    for ax, (title, (a, b)) in zip(axes, layouts.items(), strict=True):
        ax.scatter(a, b)
        ax.vlines(a, -0.1, -0.03, color=ORANGE)
        ax.set(title=title, xlabel="First setting", xlim=(-0.03, 1.03), ylim=(-0.1, 1.03))
    axes[0].set_ylabel("Second setting")


def race_history(losses: np.ndarray) -> None:
    """Plot each candidate's running mean until elimination, after which its `losses` are NaN."""
    (ax,) = panels(height=3.8)
    resample_counts = np.arange(1, losses.shape[1] + 1)
    means = losses.cumsum(axis=1) / resample_counts
    score_counts = np.isfinite(losses).sum(axis=1)
    survivor_mask = score_counts == len(resample_counts)
    eliminated_lines = ax.plot(resample_counts, means[~survivor_mask].T, color=GRAY, linewidth=0.9)
    survivor_lines = ax.plot(resample_counts, means[survivor_mask].T, color=BLUE, linewidth=1.6)
    final_counts = score_counts[~survivor_mask]
    final_means = means[~survivor_mask, final_counts - 1]
    markers = ax.scatter(final_counts, final_means, marker="x", color=RED, zorder=3)
    ax.legend([survivor_lines[0], (eliminated_lines[0], markers)], ["finished", "dropped"])
    ax.set(xlabel="Resamples so far", ylabel=f"Mean {RMSE_LABEL}")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))


def leaderboard(measures: Mapping[str, pd.DataFrame]) -> None:
    """Plot means with 1.96 standard errors on either side.

    Each metric gets a panel. Its table has a column for each model and a row for each resample.
    """
    axes = panels(len(measures), height=3.8, sharey=True)
    for ax, (label, scores) in zip(axes, measures.items(), strict=True):
        names = [literal(name) for name in scores]
        ax.errorbar(scores.mean(), names, xerr=1.96 * scores.sem(), fmt="o", capsize=3, ms=4)
        ax.set_xlabel(literal(label))
    axes[0].invert_yaxis()
