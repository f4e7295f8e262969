"""Chapter 2: the substitute for `nnbook.plots.descent`."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from nnbook.browser.display import display
from nnbook.browser.plots import learning_curves
from nnbook.scenes.marks import (
    BLUE,
    FOREGROUND,
    GRAY,
    RED,
    Frame,
    Labels,
    Line,
    Mark,
    Panel,
    Points,
)
from nnbook.scenes.shallow import rmse

Curve = Callable[[float], float]


def slopes(loss: Curve, slope: Curve, places: Sequence[float]) -> None:
    marks: list[Mark] = []
    for v1 in places:
        interval = v1 + np.array([-0.3, 0.3])
        label = f"slope {slope(v1):+.0f}".replace("-", "−")
        marks += [
            Line(interval, loss(v1) + slope(v1) * (interval - v1), color=RED, dashed=True),
            Points([v1], [loss(v1)], color=RED, size=4),
            Labels([v1], [loss(v1)], [label], dx=-40 * np.sign(slope(v1)), dy=6),
        ]
    display(_build_loss_panel(loss, marks))


def paths(loss: Curve, runs: Mapping[float, np.ndarray]) -> None:
    panels = []
    for rho, path in runs.items():
        losses = [loss(v1) for v1 in path]
        marks: list[Mark] = [
            Line(path, losses, color=RED, width=1),
            Points(path, losses, color=RED),
            Points(path[:1], losses[:1], color=FOREGROUND, size=6, hollow=True),
        ]
        panels.append(_build_loss_panel(loss, marks, title=f"ρ = {rho}", height=150))
    display(Frame(panels))


def progress(curves: Mapping[str, Sequence[float]], noise_loss: float) -> None:
    learning_curves(curves, y_label="Loss (kWh²)", levels={"noise": noise_loss})


def between(loss: Callable[[np.ndarray], float], first: np.ndarray, second: np.ndarray) -> None:
    fractions = np.linspace(0, 1, 201)
    losses = [loss((1 - t) * first + t * second) for t in fractions]
    panel = Panel(
        [
            Line(fractions, losses, label="the loss"),
            Line([0, 1], [losses[0], losses[-1]], label="the chord", color=RED, dashed=True),
        ],
        x_label="Parameters, moving in a straight line",
        y_label="Loss (kWh²)",
        x_ticks={0: "A", 0.5: "halfway", 1: "B"},
    )
    display(panel)


def endings(x: np.ndarray, y: np.ndarray, predictions: Sequence[np.ndarray]) -> None:
    order = np.argsort(x)
    panels = [
        Panel(
            [Points(x, y, color=GRAY, size=1.5), Line(x[order], f[order])],
            title=f"Seed {seed}: RMSE {rmse(y, f):.2f}",
            x_label="Temperature (°C)",
            y_label="Use (kWh)",
            height=120,
        )
        for seed, f in enumerate(predictions)
    ]
    display(Frame(panels))


def _build_loss_panel(loss: Curve, marks: list[Mark], title: str = "", height: int = 220) -> Panel:
    grid = np.linspace(-0.8, 3.2, 100)
    return Panel(
        [Line(grid, [loss(v1) for v1 in grid], color=BLUE), *marks],
        title=title,
        x_label="Heating weight v₁ (kWh per °C)",
        y_label="Loss (kWh²)",
        x_range=(-0.8, 3.2),
        y_range=(-8, 130),
        height=height,
    )
