"""Chapter 10: the logistic function, the log loss and class probabilities."""

import numpy as np

from nnbook.plots.common.style import add_legend_above, panels
from nnbook.scenes.marks import GRAY, RED


def logistic_and_loss() -> None:
    """Draw the logistic function, and the log loss of a probability."""
    logistic_ax, loss_ax = panels(2, height=3.0)
    f = np.linspace(-6, 6, 200)
    logistic_ax.plot(f, 1 / (1 + np.exp(-f)))
    logistic_ax.set(title="Logit to probability", xlabel="Logit $f$", ylabel=r"$q = \sigma(f)$")
    q = np.linspace(0.005, 1, 200)
    loss_ax.plot(q, -np.log(q))
    loss_ax.set(title="Probability to loss", xlabel="$q$ of the true class", ylabel=r"$-\log q$")


def complements(x: np.ndarray, curves: dict[str, np.ndarray]) -> None:
    """Draw class probabilities along one feature, and shade any that fall below zero.

    `x` has shape (N,). `curves` maps each panel's title to probabilities of shape (N, 3).
    """
    axes = panels(len(curves), sharey=True)
    for ax, (title, q) in zip(axes, curves.items(), strict=True):
        ax.axhline(0, color=GRAY, linewidth=1)
        for c, style in enumerate(["--", ":", "-"]):
            ax.plot(x, q[:, c], style, label=f"class {c + 1}")
        ax.fill_between(x, np.minimum(q[:, -1], 0), color=RED, alpha=0.25, linewidth=0)
        ax.set(title=title, xlabel="Input $x$")
    axes[0].set_ylabel("Probability")
    add_legend_above(axes[0])
