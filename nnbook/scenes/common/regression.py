"""Track and plot the training and validation RMSE of a regression network."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from nnbook.core import Network
from nnbook.scenes.marks import BLUE, GRAY, GREEN, ORANGE, Line, Mark, Panel, Points, Range, Rule
from nnbook.scenes.rendering.axis import format_count, format_number
from nnbook.scenes.scoring import Rows
from nnbook.scenes.shallow import compute_active_mask, rmse

MAX_EPOCH_INTERVAL = 40  # a control change can interrupt a run only at a scored epoch
MAX_MARKED_EPOCHS = 5  # a curve this short gets markers, since a line needs two points


class Scores(NamedTuple):
    """The RMSE at each recorded epoch."""

    epochs: np.ndarray
    training: np.ndarray
    validation: np.ndarray

    def get_latest(self) -> dict[str, float]:
        return {"training": float(self.training[-1]), "validation": float(self.validation[-1])}

    def format_summary(self) -> str:
        duration = format_count(int(self.epochs[-1]), "epoch")
        return (
            f"After {duration} the RMSE is {format_rmse(self.training[-1])} "
            f"on the training rows and {format_rmse(self.validation[-1])} on the validation rows."
        )

    def format_warning(self, epoch_count: int) -> str:
        """Return a message if all ``epoch_count`` epochs have run and the training RMSE rose."""
        if self.epochs[-1] < epoch_count or self.training[-1] <= self.training[0]:
            return ""
        return (
            "This run ended worse than it began: the training RMSE rose from "
            f"{format_rmse(self.training[0])} to {format_rmse(self.training[-1])}."
        )


def format_rmse(value: float) -> str:
    """Format ``value`` with three decimals, with none from 1,000, and as a power from 10⁶."""
    if not value < 1e6:
        return format_number(value, 3)
    return f"{value:.3f}" if value < 1000 else f"{value:,.0f}"


def track_scores(
    network: Network, run: Iterable[float], epoch_count: int, rows: Rows, rmse_scale: float = 1.0
) -> Iterator[Scores]:
    """Yield the score history of ``run``, from before the first epoch to after the last.

    The epochs scored are evenly spaced on a logarithmic axis, but at most ``MAX_EPOCH_INTERVAL``
    apart. ``rmse_scale`` multiplies each RMSE.
    """

    def record_scores(epoch: int) -> Scores:
        datasets = (rows.X, rows.y), (rows.X_valid, rows.y_valid)
        errors = [rmse(y, network.predict(X)[:, 0]) for X, y in datasets]
        history.append([epoch, *(rmse_scale * error for error in errors)])
        return Scores(*np.array(history).T)

    history: list[list[float]] = []
    yield record_scores(0)
    for epoch, _ in enumerate(run, start=1):
        previous_epoch = history[-1][0]
        if epoch >= min(1.04 * previous_epoch, previous_epoch + MAX_EPOCH_INTERVAL, epoch_count):
            yield record_scores(epoch)


def make_curves_panel(
    scores: Scores,
    epoch_count: int,
    irreducible_error: float,
    baselines: Mapping[str, float] | None = None,
    y_range: Range | None = None,
) -> Panel:
    """Plot both learning curves on log axes, with the irreducible error and ``baselines``."""
    marks: list[Mark] = [
        Line(scores.epochs, scores.training, label="training", color=BLUE),
        Line(scores.epochs, scores.validation, label="validation", color=ORANGE, dashed=True),
        Rule(y=irreducible_error, label="noise floor", color=GRAY),
        *(Rule(y=error, label=name, color=GREEN) for name, error in (baselines or {}).items()),
    ]
    if scores.epochs[-1] <= MAX_MARKED_EPOCHS:
        marks.append(Points(scores.epochs, scores.training, color=BLUE, size=4))
        marks.append(Points(scores.epochs, scores.validation, color=ORANGE, size=6, hollow=True))
    if y_range and scores.epochs[-1] > 0:  # keep the end of each curve in view
        y_range = y_range[0], max(y_range[1], 1.2 * max(scores.get_latest().values()))
    return Panel(
        marks,
        title="Learning curves",
        x_label="Epoch",
        y_label="RMSE",
        x_range=(0.8, 1.2 * epoch_count),
        y_range=y_range,
        x_log=True,
        y_log=True,
    )


def compute_active_fractions(network: Network, X: np.ndarray) -> np.ndarray:
    """Return the fraction of rows with z > 0, for each unit of the first hidden layer."""
    return compute_active_mask(network.weights[0], X).mean(axis=0)
