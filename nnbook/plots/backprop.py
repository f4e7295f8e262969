"""Chapter 3: the error of finite differences."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from nnbook.plots.common.style import panels
from nnbook.scenes.marks import GREEN, RED


def nudge_errors(epsilons: ArrayLike, errors: ArrayLike) -> None:
    """Plot a finite difference's error against its step size."""
    (ax,) = panels(height=3.2)
    ax.loglog(epsilons, errors, "o-")
    ax.set(xlabel=r"Nudge $\varepsilon$", ylabel="Error in the derivative")


def kink(loss: Callable[[float], float], at: float, derived: float, measured: float) -> None:
    """Plot the loss around a kink in one bias, with its analytic and numerical slopes."""
    (ax,) = panels(height=3.2)
    deltas = np.linspace(-0.3, 0.3, 61)
    ax.plot(at + deltas, [loss(at + delta) for delta in deltas], linewidth=4, label="the loss")
    ax.plot(at + deltas, loss(at) + derived * deltas, "--", color=RED, label="backpropagation")
    ax.plot(at + deltas, loss(at) + measured * deltas, ":", color=GREEN, label="finite difference")
    ax.set(xlabel="Bias $w_{10}$", ylabel="Loss")
    ax.legend(loc="lower left")
