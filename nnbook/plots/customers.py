"""Shared by chapters 11 and 12: plots of the insurance data."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.ticker import NullFormatter

from nnbook.datasets import MEDIUM_CHARGES
from nnbook.plots.classification import MARKERS
from nnbook.plots.common.style import add_legend_above, panels
from nnbook.scenes.marks import GRAY, RED


def charges_by_age(groups: Mapping[str, pd.DataFrame]) -> None:
    """Plot charges against age for two groups of customers, with the edges of the cost classes.

    The first group is drawn in grey, and the second in red.
    """
    (ax,) = panels(height=4.2)
    styles = [(".", GRAY), ("x", RED)]
    for (name, group), (marker, color) in zip(groups.items(), styles, strict=True):
        ax.plot(group["age"], group["charges"], marker, color=color, alpha=0.8, label=name)
    for threshold in MEDIUM_CHARGES:
        ax.axhline(threshold, color="black", linestyle="--", linewidth=1)
    for name, y in {"low": 2_700, "medium": 8_500, "high": 27_000}.items():
        ax.text(65.5, y, name, va="center", weight="bold")
    ticks = [1_500, 3_000, *MEDIUM_CHARGES, 24_000, 48_000]
    ax.set(xlabel="Age (years)", ylabel="Charges (dollars, log scale)", yscale="log", xlim=(16, 74))
    ax.set_yticks(ticks, [f"{tick:,}" for tick in ticks])
    ax.set_xticks(range(20, 70, 10))
    ax.yaxis.set_minor_formatter(NullFormatter())
    add_legend_above(ax)


def probabilities_by_age(ages: np.ndarray, tables: Mapping[str, pd.DataFrame]) -> None:
    """Draw a panel for each table, and in it a curve for each class's probability."""
    axes = panels(len(tables), height=2.6, sharex=True, sharey=True)
    for ax, (title, table) in zip(axes, tables.items(), strict=True):
        for (name, q), style in zip(table.items(), ["--", ":", "-"], strict=True):
            ax.plot(ages, q, style, label=name)
        ax.set(title=title, xlabel="Age (years)", ylabel="Probability")
        ax.label_outer()
    add_legend_above(axes[0])


def objectives_by_start(objectives: Mapping[str, list[float]]) -> None:
    """Plot each network's final objective for each initialisation, in ascending order."""
    (ax,) = panels(height=3.2)
    for (name, values), marker in zip(objectives.items(), MARKERS, strict=False):
        ax.plot(range(1, len(values) + 1), sorted(values), marker, label=name)
    ax.locator_params(axis="x", integer=True)
    ax.set(xlabel="Start, from best to worst", ylabel="Final objective $J$")
    add_legend_above(ax)


def chance_of_a_count(counts: np.ndarray, observed: int, *, label: str) -> None:
    """Draw the histogram of a count over random splits, and mark the `observed` count."""
    (ax,) = panels(height=3.0)
    values, frequencies = np.unique(counts, return_counts=True)
    ax.bar(values, frequencies / len(counts), color=GRAY, label="random splits")
    ax.axvline(observed, color=RED, label="our split")
    ax.set(xlabel=label, ylabel="Share of splits")
    add_legend_above(ax)
