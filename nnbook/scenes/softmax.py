"""Chapter 10: from logits to probabilities, and from probabilities to decision regions."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nnbook.core import Adam, Network, Objective, cross_entropy, softmax
from nnbook.scenes.common import classification
from nnbook.scenes.common.classification import COLORS, HEIGHT
from nnbook.scenes.common.grids import make_grid
from nnbook.scenes.marks import Bars, Frame, Image, Labels, Panel, Points, Rule, Shape

CLASS_NAMES = ("class 1", "class 2", "class 3")
MARKER_SHAPES: tuple[Shape, ...] = ("circle", "square", "triangle")
AXIS_LIMIT = 2.3


def logits_to_probabilities(f1: float, f2: float, f3: float, shift: float) -> Frame:
    """Three logits, each offset by `shift`, beside their softmax."""
    logits = np.array([f1, f2, f3]) + shift
    q = softmax(logits[:, None])[:, 0]
    x = np.arange(3)
    texts = [f"{logit:z.1f}".replace("-", "−") for logit in logits]
    logit_panel = Panel(
        [
            Bars(x, logits, color=COLORS, width=0.6),
            Rule(y=0, dashed=False),
            Labels(x, np.maximum(logits, 0), texts, dy=10),
        ],
        title="Logits",
        y_label="Logit f",
        x_range=(-0.5, 2.5),
        y_range=(-8.5, 10),
        x_ticks=dict(enumerate(CLASS_NAMES)),
        height=HEIGHT,
    )
    return Frame(
        [logit_panel, classification.make_probability_panel(q, CLASS_NAMES, "Their softmax")],
        text=f"Class 1 is {q[0] / q[1]:,.4g} times as probable as class 2.",
        numbers={f"q{c + 1}": float(q[c]) for c in range(3)},
    )


def pinwheel(twist: float, rows: int = 180, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Sample three noisy spiral arms, each rotated through `twist` turns.

    Returns
    -------
    X : ndarray of shape (rows, 2)
    y : ndarray of shape (rows,)
        The class of each row: 0, 1 or 2.
    """
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % 3
    radii = rng.uniform(0.1, 1, rows)
    angle = 2 * np.pi * (y / 3 + twist * radii)
    X = 2 * radii[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return X + rng.normal(0, 0.12, X.shape), y


def decision_regions(units: int, twist: float) -> Iterator[Frame]:
    """Train a tanh network on the pinwheel. With no units, it is multinomial regression."""
    X, y = pinwheel(twist)
    validation_set = pinwheel(twist, rows=600, seed=1)
    network = Network([2, units, 3] if units else [2, 3], "tanh", rng=0)
    objective = Objective(network, cross_entropy, l2=1e-4)
    axis = np.linspace(-AXIS_LIMIT, AXIS_LIMIT, 50)
    grid = make_grid(axis, axis)
    limits = (-AXIS_LIMIT, AXIS_LIMIT)
    class_points = [
        Points(*X[y == c].T, label=CLASS_NAMES[c], color=COLORS[c], shape=MARKER_SHAPES[c])
        for c in range(3)
    ]
    for frame in classification.train_with_curves(
        objective, (X, y), validation_set, Adam(0.05), 500
    ):
        q = softmax(network.predict(grid).T).T.reshape(len(axis), len(axis), 3)
        regions_panel = Panel(
            [Image(q, limits, limits, kind="classes"), *class_points],
            title="The most probable class",
            x_label="x₁",
            y_label="x₂",
            x_range=limits,
            y_range=limits,
            height=HEIGHT,
        )
        yield replace(frame, panels=[regions_panel, *frame.panels])
