"""Chapter 4: the substitute for `nnbook.plots.stepwise`."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from nnbook.browser.display import display
from nnbook.scenes.marks import GREEN, RED, Contours, Frame, Image, Mark, Panel, Points, Rule
from nnbook.scenes.ramp import make_ramp_grid, ramp


def target_against_inputs(X: np.ndarray, y: np.ndarray) -> None:
    panels = [
        Panel([Points(column, y, size=1.5, opacity=0.5)], x_label=name, y_label="y")
        for column, name in zip(X.T, ["x₁", "x₂"], strict=True)
    ]
    display(Frame(panels))


def surfaces(models: Mapping[str, Callable[[np.ndarray], np.ndarray]]) -> None:
    resolution, levels = 60, np.arange(-0.75, 3, 0.5)
    x1, x2, grid = make_ramp_grid(resolution)
    true_values = ramp(grid).reshape(resolution, resolution)
    panels = []
    for title, predict in models.items():
        values = predict(grid).reshape(resolution, resolution)
        marks: list[Mark] = [
            Image(values, (x1[0], x1[-1]), (x2[0], x2[-1]), limits=(-1, 3), label="Predicted y"),
            Contours(x1, x2, values, levels, label="model", color=RED, width=2, opacity=1),
            Contours(x1, x2, true_values, levels, label="truth", opacity=0.8),
        ]
        panels.append(Panel(marks, title=str(title), x_label="x₁", y_label="x₂"))
    display(Frame(panels))


def spread_of_starts(errors: ArrayLike, linear: float, floor: float) -> None:
    marks: list[Mark] = [
        Points(np.arange(np.size(errors)), errors, label="network", size=4),
        Rule(y=linear, label="linear regression", color=GREEN),
        Rule(y=floor, label="noise floor"),
    ]
    x_label = "Seed of the starting weights"
    display(Panel(marks, x_label=x_label, y_label="Held-out RMSE (units of y)"))
