"""Chapter 1: sums of ReLU units, and the first network diagrams."""

from functools import partial

import numpy as np

from nnbook.core import Network
from nnbook.scenes import marks
from nnbook.scenes.diagram import format_subscript, network_panel
from nnbook.scenes.marks import Frame, Line, Panel, Points, Rule, Segments
from nnbook.scenes.shallow import forward, rmse

CURVES = {
    "wave": lambda x: np.sin(2 * np.pi * x),
    "parabola": lambda x: 6 * (x - 0.5) ** 2 - 0.75,
    "spike": lambda x: 2 * np.exp(-(((x - 0.45) / 0.06) ** 2)) - 1,
}


def labelled_network() -> Frame:
    """Two inputs and three hidden units, with symbols on the second unit's and output's edges."""
    w_labels = [
        [format_subscript("w", p, k) if p == 2 else "" for k in range(3)] for p in (1, 2, 3)
    ]
    panel = network_panel(
        Network((2, 3, 1)).weights,
        plain=True,
        edge_texts=[w_labels, [[format_subscript("v", p) for p in range(4)]]],
        highlight_edges=[(0, 1, k) for k in range(3)],
        layer_names=["inputs", "hidden layer", "output"],
    )
    for mark in panel.marks:
        if isinstance(mark, Segments):
            mark.opacity = 0.8  # the other edges matter here too, so they must not fade
    return Frame([panel])


def deep_network() -> Frame:
    """Two inputs and two hidden layers, of four units and of three."""
    layer_names = ["inputs", "layer 1", "layer 2", "output"]
    weights = Network((2, 4, 3, 1)).weights
    return Frame([network_panel(weights, plain=True, layer_names=layer_names)])


def hinges(
    x: np.ndarray,
    y: np.ndarray,
    w10: float,
    w11: float,
    v1: float,
    w20: float,
    w21: float,
    v2: float,
    v0: float,
) -> Frame:
    """Two ReLU units with the given weights, and their sum over the wind turbine's readings."""
    W, v = np.array([[w10, w11], [w20, w21]]), np.array([v0, v1, v2])
    grid = np.linspace(0, 20, 201)
    _, H, predictions = forward(grid[:, None], W, v)
    error = rmse(y, forward(x[:, None], W, v)[2])
    make_panel = partial(Panel, x_label="Wind speed (m/s)", y_label="Power (kW)", x_range=(0, 20))
    terms: list[marks.Mark] = [
        Line(grid, v1 * H[:, 0], label="v₁h₁", color=marks.ORANGE, width=2.5),
        Line(grid, v2 * H[:, 1], label="v₂h₂", color=marks.GREEN, width=2.5, dashed=True),
        Rule(y=v0, label="v₀"),
    ]
    terms_panel = make_panel(terms, title="The parts", y_range=(-12, 18))
    points = Points(x, y, label="readings", color=marks.GRAY, size=2.5)
    fit_line = Line(grid, predictions, label="v₀ + v₁h₁ + v₂h₂", color=marks.BLUE, width=2.5)
    sum_panel = make_panel([points, fit_line], title="Their sum", y_range=(-3, 13))
    text = f"RMSE {error:.2f} kW."
    for p, (bias, weight) in enumerate(W, start=1):
        description = f"has its kink at {-bias / weight + 0.0:.1f} m/s" if weight else "is constant"
        text += f" Unit {p} {description}."
    return Frame([terms_panel, sum_panel], text, {"rmse": error}, text_first=True)


def approximation(curve: str, units: int) -> Frame:
    """A network that interpolates ``curve`` at equally spaced knots on [0, 1], one per unit."""
    target = CURVES[curve]
    knots = np.linspace(0, 1, units + 1)
    knot_values = target(knots)
    slopes = np.diff(knot_values) / np.diff(knots)
    W = np.column_stack([-knots[:-1], np.ones(units)])
    v = np.concatenate([knot_values[:1], np.diff(slopes, prepend=0)])

    unit_interval = np.linspace(0, 1, 2001)
    max_error = np.abs(forward(unit_interval[:, None], W, v)[2] - target(unit_interval)).max()
    grid, vertices = np.linspace(-0.25, 1.4, 250), np.concatenate([[-0.25], knots, [1.4]])
    y = target(grid)
    panel_marks: list[marks.Mark] = [
        Rule(x=0),
        Rule(x=1),
        Line(grid, y, label="the curve", color=marks.FOREGROUND, width=1.2, opacity=0.7),
        Line(vertices, forward(vertices[:, None], W, v)[2], label="the network", color=marks.BLUE),
        Points(knots[:-1], knot_values[:-1], label="kinks", color=marks.ORANGE),
    ]
    panel = Panel(
        panel_marks,
        x_label="x",
        y_label="f(x)",
        x_range=(-0.25, 1.4),
        y_range=(-1.5, 2.5),
        height=260,
    )
    return Frame([panel], f"Largest gap between 0 and 1: {max_error:.3f}", {"gap": max_error})
