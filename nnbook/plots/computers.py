"""Chapter 7: exploratory plots of the computer data, and scores by fold and by month."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nnbook.plots.common.style import literal, panels

PRICE_LABEL = literal("Price (US$)")
RMSE_LABEL = literal("RMSE (US$)")


def first_look(table: pd.DataFrame) -> None:
    """Plot the prices, and price against memory, disk size and month."""
    price_ax, *scatter_axes, month_ax = panels(4, height=2.6)
    price_ax.hist(table["price"], bins=30)
    price_ax.set(xlabel=PRICE_LABEL, ylabel="Computers", xticks=[1000, 3000, 5000])
    labels = {"ram": "Memory (MB)", "hd": "Hard drive (MB)"}
    for ax, (column, label) in zip(scatter_axes, labels.items(), strict=True):
        ax.scatter(table[column], table["price"], s=8, alpha=0.25, linewidths=0)
        ax.set(xlabel=label, ylabel=PRICE_LABEL)
    for ram_mb, linestyle in zip([16, 8, 4], ["-", "--", ":"], strict=True):
        medians = table[table["ram"] == ram_mb].groupby("trend")["price"].median()
        month_ax.plot(medians, linestyle=linestyle, label=f"{ram_mb} MB")
    month_ax.set(xlabel="Month (trend)", ylabel=literal("Median price (US$)"), ylim=(1000, 5000))
    month_ax.legend(loc="upper right", labelspacing=0.1, borderpad=0.1)


def scores_in_order(scores: Mapping[str, ArrayLike], x_label: str, x: ArrayLike) -> None:
    """Plot each named sequence of RMSEs against the same values `x`."""
    (ax,) = panels(height=3.2)
    for (name, values), style in zip(scores.items(), cycle(["o-", "s--"])):
        ax.plot(x, values, style, label=literal(name), linewidth=1.2)
    ax.set(xlabel=x_label, ylabel=RMSE_LABEL, xticks=np.asarray(x))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
