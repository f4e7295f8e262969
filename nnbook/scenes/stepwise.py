"""Chapter 4: one hidden layer learns the ramp."""

from collections.abc import Iterator

import numpy as np

from nnbook.core import GradientDescent, Network, Objective, train
from nnbook.scenes.common import regression
from nnbook.scenes.marks import BLUE, Contours, Frame, Panel
from nnbook.scenes.ramp import NOISE_SD, make_ramp_grid, ramp, split_ramp

RESOLUTION = 25
LEVELS = np.arange(-0.25, 2.5, 0.5)


def learn_ramp(
    units: int, learning_rate: float, epochs: int, seed: int, linear_rmse: float
) -> Iterator[Frame]:
    """Train by full-batch gradient descent, and draw the fitted contours over the true ones."""
    split = split_ramp()
    rows = split.rows()
    x1, x2, grid = make_ramp_grid(RESOLUTION)
    true_contours = Contours(
        x1, x2, ramp(grid).reshape(RESOLUTION, -1), LEVELS, label="true surface"
    )
    scaled_grid = (grid - split.X_mean) / split.X_sd

    network = Network([2, units, 1], rng=seed)
    run = train(Objective(network), rows.X, rows.y, GradientDescent(learning_rate), epochs)
    baselines = {"linear regression": linear_rmse}
    for scores in regression.track_scores(network, run, epochs, rows, rmse_scale=split.y_sd):
        surface = (split.y_mean + split.y_sd * network.predict(scaled_grid)).reshape(RESOLUTION, -1)
        fitted_contours = Contours(
            x1, x2, surface, LEVELS, label="network", color=BLUE, width=2.2, opacity=1
        )
        dead_count = int(np.sum(regression.compute_active_fractions(network, rows.X) == 0))
        panels = [
            regression.make_curves_panel(scores, epochs, NOISE_SD, baselines, (0.08, 2)),
            Panel(
                [true_contours, fitted_contours], title="Contours of y", x_label="x₁", y_label="x₂"
            ),
        ]
        text = f"{scores.format_summary()} Dead units: {dead_count} of {units}."
        numbers = {**scores.get_latest(), "dead": dead_count}
        yield Frame(panels, text, numbers, scores.format_warning(epochs))
