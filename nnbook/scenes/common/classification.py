"""Colors, probability bars and learning curves for scenes with three classes."""

from collections.abc import Iterator, Sequence

import numpy as np

from nnbook.core import Adam, Objective, train
from nnbook.scenes.common.checkpoints import iterate_checkpoints
from nnbook.scenes.marks import FOREGROUND, PALETTE, PINK, Bars, Frame, Labels, Line, Panel, Rule

Dataset = tuple[np.ndarray, np.ndarray]

COLORS = PALETTE[:3]
HEIGHT = 250


def make_probability_panel(probabilities: np.ndarray, labels: Sequence[str], title: str) -> Panel:
    """Return a bar chart with a labeled bar for each class."""
    x = np.arange(len(labels))
    return Panel(
        [
            Bars(x, probabilities, color=COLORS, width=0.6),
            Labels(x, probabilities, [f"{q:.3f}" for q in probabilities], dy=10),
        ],
        title=title,
        y_label="Probability",
        x_range=(-0.5, len(labels) - 0.5),
        y_range=(0, 1.12),
        x_ticks=dict(enumerate(labels)),
        height=HEIGHT,
    )


def train_with_curves(
    objective: Objective, training: Dataset, validation: Dataset, optimizer: Adam, epoch_count: int
) -> Iterator[Frame]:
    """Train a network with three outputs in place, and periodically yield its learning curves."""
    (X, y), (X_valid, y_valid), history = training, validation, []
    run = train(objective, X, y, optimizer, epoch_count)
    for losses in iterate_checkpoints(run, epoch_count // 25):
        logits = objective.network.predict(X_valid).T
        validation_loss = objective.loss(logits, y_valid)[0]
        training_loss = objective.loss(objective.network.predict(X).T, y)[0]
        accuracy = float(np.mean(logits.argmax(axis=0) == y_valid))
        history.append((len(losses), training_loss, validation_loss))
        epochs, training_curve, validation_curve = np.transpose(history)
        panel = Panel(
            [
                Rule(y=float(np.log(3)), label="log 3"),
                Line(epochs, training_curve, label="training", color=PINK),
                Line(epochs, validation_curve, label="held out", color=FOREGROUND, dashed=True),
            ],
            title="Learning curves",
            x_label="Epoch",
            y_label="Cross-entropy",
            x_range=(0, epoch_count),
            y_range=(0, 1.4),
            height=HEIGHT,
        )
        yield Frame(
            [panel],
            text=f"Epoch {len(losses)}. Cross-entropy: {training_loss:.2f} in training, "
            f"{validation_loss:.2f} held out. Held-out accuracy: {accuracy:.0%}.",
            numbers={"training": training_loss, "held_out": validation_loss, "accuracy": accuracy},
        )
