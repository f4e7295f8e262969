"""Learning curves, and plots of predicted against observed values."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, NullFormatter
from numpy.typing import ArrayLike

from nnbook.plots.common.style import literal, panels
from nnbook.scenes.marks import GRAY
from nnbook.scenes.rendering.axis import Axis


def learning_curves(
    curves: Mapping[str, ArrayLike],
    *,
    x_label: str = "Epoch",
    y_label: str = "Loss",
    log: bool = True,
    levels: Mapping[str, float] | None = None,
    ax: Axes | None = None,
) -> None:
    """Plot each named sequence of losses against the epoch, counted from 1.

    Parameters
    ----------
    curves : mapping of str to array
        One loss per epoch for each curve. The lengths may differ.
    x_label, y_label : str
    log : bool
        Use a logarithmic scale for the loss.
    levels : mapping of str to float, optional
        Named horizontal lines, such as the irreducible error or a baseline's loss.
    ax : Axes, optional
        Where to draw. By default, in a new figure.
    """
    ax = ax or panels()[0]
    levels = levels or {}
    lines = []
    for curve, linestyle in zip(curves.values(), cycle(["-", "--", "-."])):
        lines += ax.plot(np.arange(1, np.size(curve) + 1), curve, linestyle=linestyle)
    for level, linestyle in zip(levels.values(), cycle([":", "--", "-."])):
        lines.append(ax.axhline(level, color=GRAY, linestyle=linestyle, linewidth=1.5))
    ax.set(xlabel=literal(x_label), ylabel=literal(y_label), yscale="log" if log else "linear")
    if log:
        # Use the same ticks as the live figures.
        low, high = np.log10(ax.get_ylim())
        fractions, labels = zip(*Axis(low, high, is_log=True).compute_ticks(8), strict=True)
        ax.set_yticks(10 ** (low + np.array(fractions) * (high - low)), labels)
        ax.yaxis.set_minor_formatter(NullFormatter())
    if len(lines) > 1:
        ax.legend(lines, [literal(name) for name in [*curves, *levels]])


def predicted_against_observed(
    results: Mapping[str, tuple[ArrayLike, ArrayLike]], *, quantity: str = "y"
) -> None:
    """Scatter predictions against observations, around the diagonal of perfect prediction.

    Parameters
    ----------
    results : mapping of str to (observed, predicted)
        One panel for each title, all on the same scale.
    quantity : str
        What is predicted, with its unit, such as ``"price (US$)"``.
    """
    axes = panels(len(results), sharex=True, sharey=True)
    values = np.concatenate([np.ravel(array) for pair in results.values() for array in pair])
    limits = [np.nanmin(values), np.nanmax(values)]
    for ax, (title, (observed, predicted)) in zip(axes, results.items(), strict=True):
        ax.scatter(observed, predicted, s=10, alpha=0.45, linewidths=0)
        ax.plot(limits, limits, color="black", linestyle="--", linewidth=1)
        ax.set(title=literal(title), xlabel=literal(f"Observed {quantity}"), aspect="equal")
        ax.locator_params(nbins=5)
        if np.abs(limits).max() >= 10_000:  # 250k fits where 250000 does not
            for axis in ax.xaxis, ax.yaxis:
                axis.set_major_formatter(EngFormatter(sep=""))
    for ax in axes[::2]:
        ax.set_ylabel(literal(f"Predicted {quantity}"))
