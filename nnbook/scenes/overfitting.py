"""Chapter 6: the wave data set, and regularisation of an overparameterised network."""

from collections.abc import Iterator

import numpy as np

from nnbook.core import Adam, Network, Objective, train
from nnbook.scenes.common.regression import make_curves_panel, track_scores
from nnbook.scenes.marks import BLUE, FOREGROUND, GRAY, Frame, Line, Mark, Panel, Points
from nnbook.scenes.scoring import Rows

NOISE_SD = 0.3
EPOCH_COUNT = 2000


def wave(X: np.ndarray) -> np.ndarray:
    """The true curve, sin(2 x1). It ignores every column of X but the first."""
    return np.sin(2 * X[:, 0])


def make_wave(rows: int, seed: int, inputs: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Sample features X of shape (rows, inputs), uniform on [-2, 2], and noisy targets y."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-2, 2, (rows, inputs))
    return X, wave(X) + rng.normal(0, NOISE_SD, rows)


def tame_wave(
    rows: Rows, units: int, penalty: str, strength: float, dropout: float
) -> Iterator[Frame]:
    """Fit two tanh layers to a few rows, with dropout and a "ridge" or "lasso" penalty."""
    grid = np.linspace(-2, 2, 160)[:, None]
    static_marks: list[Mark] = [
        Line(grid, wave(grid), label="true curve", color=GRAY, dashed=True),
        Points(rows.X, rows.y, label="training rows", color=FOREGROUND),
    ]
    network = Network([1, units, units, 1], "tanh", rng=0)
    l1, l2 = {"lasso": (strength, 0.0), "ridge": (0.0, strength)}[penalty]
    objective = Objective(network, l1=l1, l2=l2, dropout=dropout, rng=0)
    run = train(objective, rows.X, rows.y, Adam(0.01), EPOCH_COUNT)
    for scores in track_scores(network, run, EPOCH_COUNT, rows):
        fit_line = Line(grid, network.predict(grid), label="network", color=BLUE)
        fit_panel = Panel(
            [*static_marks, fit_line], title="The fit", x_label="x", y_label="y", y_range=(-2, 2)
        )
        curves_panel = make_curves_panel(scores, EPOCH_COUNT, rows.floor, y_range=(0.05, 1.2))
        # A long run of Adam amplifies rounding, so its last score differs between machines.
        numbers = {"best validation": float(scores.validation.min())}
        warning = scores.format_warning(EPOCH_COUNT)
        yield Frame([fit_panel, curves_panel], scores.format_summary(), numbers, warning)
