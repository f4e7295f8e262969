"""Chapter 1: the substitute for `nnbook.plots.neurons`."""

from collections.abc import Callable, Mapping

import numpy as np

from nnbook.browser.display import display
from nnbook.core import ACTIVATIONS
from nnbook.scenes.marks import GRAY, Contours, Frame, Image, Line, Mark, Panel, Points
from nnbook.scenes.shallow import forward


def house(x: np.ndarray, y: np.ndarray, models: Mapping[str, Callable[[float], float]]) -> None:
    grid = np.linspace(x.min(), x.max(), 300)
    marks: list[Mark] = [Points(x, y, label="one day", color=GRAY, size=2.5)]
    for index, (name, model) in enumerate(models.items()):
        predictions = [model(point) for point in grid]
        marks.append(Line(grid, predictions, label=str(name), dashed=index % 2 == 1))
    display(Panel(marks, x_label="Outdoor temperature (°C)", y_label="Electricity (kWh)"))


def activations() -> None:
    z = np.linspace(-4, 4, 801)
    values, derivatives = [], []
    for name in ("ReLU", "tanh", "logistic"):
        activation = ACTIVATIONS[name.lower()]
        h = activation.apply(z.copy())
        derivative = np.where(np.isclose(z, 0), np.nan, activation.derivative(h))
        values.append(Line(z, h, label=name, dashed=name == "tanh"))
        derivatives.append(Line(z, derivative, label=name, dashed=name == "tanh"))
    panels = [
        Panel(values, title="Activation", x_label="z", y_label="g(z)", y_range=(-1.2, 2.6)),
        Panel(derivatives, title="Derivative", x_label="z", y_label="g′(z)"),
    ]
    display(Frame(panels))


def creases(W: np.ndarray, v: np.ndarray) -> None:
    axis = np.linspace(-3, 3, 80)
    x1, x2 = np.meshgrid(axis, axis)
    _, H, f = forward(np.column_stack([x1.ravel(), x2.ravel()]), W, v)
    panels = []
    for title, output in {"One unit, h₁": H[:, 0], "The network, f": f}.items():
        values = output.reshape(x1.shape)
        levels = np.linspace(values.min(), values.max(), 10)[1:-1]
        marks: list[Mark] = [
            Image(values, (-3, 3), (-3, 3), label="Height"),
            Contours(axis, axis, values, levels),
        ]
        panels.append(Panel(marks, title=title, x_label="x₁", y_label="x₂", equal=True))
    text = "The 3D matplotlib figure cannot be redrawn here. These are its surfaces from above."
    display(Frame(panels, text=text))
