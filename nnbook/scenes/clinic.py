"""Chapter 15: faults to inject into a training run, and their diagnostic plots."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nnbook.core import Adam, Diverged, GradientDescent, Network, Objective, train
from nnbook.core.optimizers import Optimizer
from nnbook.scenes.common import regression
from nnbook.scenes.marks import BLUE, GRAY, ORANGE, Bars, Frame, Line, Panel, Points
from nnbook.scenes.ramp import split_ramp
from nnbook.scenes.rendering.axis import compute_tick_values, format_number
from nnbook.scenes.scoring import Rows

EPOCH_COUNT = 1000


def healthy_rows(count: int = 200) -> Rows:
    """The first ``count`` of chapter 4's training rows and its validation set, standardised."""
    rows = split_ramp().rows()
    return rows._replace(X=rows.X[:count], y=rows.y[:count])


def unscaled_input(rows: Rows) -> Rows:
    """Multiply x2 by 1,000."""
    return rows._replace(X=rows.X * [1, 1000], X_valid=rows.X_valid * [1, 1000])


def unscaled_target(rows: Rows) -> Rows:
    """Rescale y to a mean of 200,000 and a standard deviation of 50,000."""
    mean, sd = 200_000, 50_000
    return rows._replace(
        y=mean + sd * rows.y, y_valid=mean + sd * rows.y_valid, floor=sd * rows.floor
    )


def leaked_target(rows: Rows) -> Rows:
    """Add a third feature: the target plus noise with a standard deviation of 0.02."""
    rng = np.random.default_rng(0)
    X, X_valid = (
        np.column_stack([features, y + rng.normal(0, 0.02, len(y))])
        for features, y in [(rows.X, rows.y), (rows.X_valid, rows.y_valid)]
    )
    return rows._replace(X=X, X_valid=X_valid)


class LostSign(Objective):
    """An objective with a sign error in the hidden layer's gradient."""

    def evaluate(self) -> tuple[float, np.ndarray]:
        value, gradient = super().evaluate()
        self.network.as_layers(gradient)[0] *= -1
        return value, gradient


DATA_FAULTS = {
    "unscaled input": unscaled_input,
    "unscaled target": unscaled_target,
    "leaked target": leaked_target,
}
FAULTS = ("none", *DATA_FAULTS, "equal weights", "lost sign")


def examine(objective: Objective, optimizer: Optimizer, rows: Rows) -> Frame:
    """Train a ReLU network for 1,000 full-batch epochs, and return its diagnostic plots.

    A run that diverges is plotted up to its last recorded epoch, with a warning.
    """
    frame = Frame([])
    try:
        for frame in _iterate_frames(objective, optimizer, rows):  # noqa: B007
            pass
    except Diverged:
        return replace(frame, warning="Training stopped with an error.")
    return replace(frame, warning="")  # the reader diagnoses a run that raises no error


def train_with_fault(
    fault: str, optimizer: str, learning_rate: float, units: int, count: int
) -> Iterator[Frame]:
    """Plot a run on ``count`` rows with one of ``FAULTS``, by "Adam" or gradient descent."""
    rows = healthy_rows(count)
    if fault in DATA_FAULTS:
        rows = DATA_FAULTS[fault](rows)
    network = Network([rows.X.shape[1], units, 1], rng=0)
    if fault == "equal weights":
        network.theta[:] = 0.1
    objective = LostSign(network) if fault == "lost sign" else Objective(network)
    optimizer_class = Adam if optimizer == "Adam" else GradientDescent
    return _iterate_frames(objective, optimizer_class(learning_rate), rows)


def _iterate_frames(objective: Objective, optimizer: Optimizer, rows: Rows) -> Iterator[Frame]:
    run = train(objective, rows.X, rows.y, optimizer, EPOCH_COUNT)
    for scores in regression.track_scores(objective.network, run, EPOCH_COUNT, rows):
        yield _make_frame(objective.network, scores, rows)


def _make_frame(network: Network, scores: regression.Scores, rows: Rows) -> Frame:
    active_fractions = regression.compute_active_fractions(network, rows.X)
    dead_count = int(np.sum(active_fractions == 0))
    y_limits = [rows.y_valid.min(), rows.y_valid.max()]
    baselines = {"predicting the mean": float(rows.y_valid.std())}
    prediction_panel = Panel(
        [
            Line(y_limits, y_limits, color=GRAY, dashed=True, width=1.2),
            Points(rows.y_valid, network.predict(rows.X_valid), color=ORANGE, size=2, opacity=0.7),
        ],
        title="Validation rows",
        x_label="Observed y",
        y_label="Predicted y",
        # At most 4 ticks, so that an unscaled target's long labels do not overlap.
        x_ticks={y: format_number(y) for y in compute_tick_values(min(y_limits), max(y_limits), 4)},
        height=150,
    )
    activity_panel = Panel(
        [Bars(np.arange(1, len(active_fractions) + 1), active_fractions, color=BLUE)],
        title="First hidden layer",
        x_label="Unit",
        y_label="Share of rows active",
        x_range=(0, len(active_fractions) + 1),
        y_range=(0, 1),
        x_ticks={unit: str(unit) for unit in (1, len(active_fractions))},
        height=150,
    )
    curves_panel = regression.make_curves_panel(scores, EPOCH_COUNT, rows.floor, baselines)
    initial_rmse = float(scores.training[0])
    text = f"Before training the RMSE was {regression.format_rmse(initial_rmse)}.\n"
    numbers = {**scores.get_latest(), "first": initial_rmse, "dead": dead_count}
    panels = [replace(curves_panel, wide=True, height=160), prediction_panel, activity_panel]
    text += scores.format_summary()
    return Frame(panels, text, numbers, scores.format_warning(EPOCH_COUNT))
