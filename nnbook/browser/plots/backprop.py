"""Chapter 3: the substitute for `nnbook.plots.backprop`."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from nnbook.browser.display import display
from nnbook.scenes.marks import BLUE, GREEN, RED, Line, Mark, Panel, Points


def nudge_errors(epsilons: ArrayLike, errors: ArrayLike) -> None:
    marks: list[Mark] = [Line(epsilons, errors, color=BLUE), Points(epsilons, errors, color=BLUE)]
    y_label = "Error in the derivative"
    display(Panel(marks, x_label="Nudge ε", y_label=y_label, x_log=True, y_log=True))


def kink(loss: Callable[[float], float], at: float, derived: float, measured: float) -> None:
    deltas = np.linspace(-0.3, 0.3, 61)
    biases = at + deltas
    marks = [
        Line(biases, [loss(bias) for bias in biases], label="the loss", width=4),
        Line(biases, loss(at) + derived * deltas, label="backpropagation", color=RED, dashed=True),
        Line(biases, loss(at) + measured * deltas, label="finite difference", color=GREEN),
    ]
    display(Panel(marks, x_label="Bias w₁₀", y_label="Loss"))
