"""Welcome page: live training of a small network on a curve."""

from collections.abc import Iterator

import numpy as np

from nnbook.core import Adam, Network, Objective, train
from nnbook.scenes.common.checkpoints import iterate_checkpoints
from nnbook.scenes.diagram import network_panel
from nnbook.scenes.marks import GRAY, RED, Frame, Line, Mark, Panel, Points
from nnbook.scenes.shallow import rmse

SHAPES = {
    "wave": lambda x: np.sin(3 * x),
    "hill": lambda x: 2 * np.exp(-3 * x**2) - 1,
    "stairs": lambda x: np.round(x * 0.75),
}
NOISE_SD = 0.12


def first_fit(shape: str, units: int, steps: int) -> Iterator[Frame]:
    """Train one hidden layer of tanh units on noisy points, showing the curve and the weights."""
    rng = np.random.default_rng(0)
    x, grid = np.linspace(-1.8, 1.8, 70), np.linspace(-1.9, 1.9, 120)
    y = SHAPES[shape](x) + rng.normal(0, NOISE_SD, len(x))
    network = Network([1, units, 1], "tanh", rng)
    run = train(Objective(network), x[:, None], y, Adam(0.03), steps)
    for losses in iterate_checkpoints(run, interval=25):
        error = rmse(y, network.predict(x[:, None])[:, 0])
        marks: list[Mark] = [
            Points(x, y, color=GRAY, label="data"),
            Line(grid, network.predict(grid[:, None])[:, 0], color=RED, width=3, label="network"),
        ]
        yield Frame(
            [
                Panel(marks, x_label="Input x", y_label="Target y", y_range=(-1.6, 1.6)),
                network_panel(network.weights, scale=4, height=250),
            ],
            text=f"After step {len(losses)}, the curve misses a typical point by {error:.2f}.",
            numbers={"rmse": error},
        )
