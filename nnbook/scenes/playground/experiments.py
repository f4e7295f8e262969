"""The guided experiments, each with a question and the runs that answer it."""

from dataclasses import dataclass, replace
from typing import Any

from nnbook.scenes.playground.data import FEATURES
from nnbook.scenes.playground.state import Settings, State


@dataclass(frozen=True)
class Experiment:
    """A ``question``, the named ``trials`` that answer it, and the resulting ``finding``."""

    title: str
    question: str
    trials: dict[str, State]
    finding: str


def _make_experiment(
    title: str, question: str, epochs: int, base: Settings, overrides: dict[str, Any], finding: str
) -> Experiment:
    """Each item of ``overrides`` is a trial's name and the fields that it replaces in ``base``."""
    trials = {name: State(replace(base, **diff), epoch=epochs) for name, diff in overrides.items()}
    return Experiment(title, question, trials, finding)


EXPERIMENTS = {
    "line": _make_experiment(
        "Where a line fails",
        "Opposite quarters share a class. Which of these three models can tell the classes apart?",
        100,
        Settings(dataset="wedges", noise=0.05, hidden=(), learning_rate=0.1),
        {
            "No hidden layer": {},
            "Add the input x₁x₂": {"features": ("x1", "x2", "x1x2")},
            "Add a hidden layer": {"hidden": (4,)},
        },
        "A straight boundary cannot. The right input mends that, and so does a hidden layer, "
        "which finds its own features.",
    ),
    "width": _make_experiment(
        "Fence in a class",
        "Each hidden unit draws one soft, straight edge. How many does it take to enclose the "
        "inner class?",
        150,
        Settings(learning_rate=0.1),
        {
            "2 units": {"hidden": (2,)},
            "3 units": {"hidden": (3,)},
            "8 units, no activation": {"hidden": (8,), "activation": "identity"},
        },
        "Two edges leave a side open, and three close a triangle. With no activation, eight units "
        "still make one straight line.",
    ),
    "rate": _make_experiment(
        "Crawl, converge, blow up",
        "The same network from the same start, at three learning rates. What will each loss curve "
        "look like?",
        150,
        Settings(dataset="saddle", hidden=(8,)),
        {
            "Rate 0.0001": {"learning_rate": 0.0001},
            "Rate 0.1": {"learning_rate": 0.1},
            "Rate 3": {"learning_rate": 3.0},
        },
        "The smallest rate has hardly begun, the middle one fits the saddle, and the largest "
        "diverges at once.",
    ),
    "optimizer": _make_experiment(
        "Race up the spiral",
        "Three classes, one learning rate, 200 epochs each. Which optimiser untangles the arms in "
        "time?",
        200,
        Settings(
            dataset="spiral",
            classes=3,
            noise=0.05,
            train_percent=70,
            hidden=(8, 8),
            learning_rate=0.01,
            batch_size=30,
        ),
        {
            "Gradient descent": {},
            "Momentum": {"optimizer": "momentum"},
            "Adam": {"optimizer": "adam"},
        },
        "Plain gradient descent is still on the first plateau, momentum is on its way, and Adam "
        "has followed the arms all the way round.",
    ),
    "depth": _make_experiment(
        "The gradient vanishes",
        "Six hidden layers, on rings that three units can learn. Does the activation matter?",
        100,
        Settings(hidden=(6,) * 6),
        {"Logistic": {"activation": "logistic"}, "Tanh": {}},
        "Each logistic layer shrinks the gradient, so the first layer barely moves and the "
        "network only guesses. With tanh it learns the rings.",
    ),
    "dead": _make_experiment(
        "Kill some units",
        "16 ReLU units under Adam. What do very long steps do to them?",
        60,
        Settings(dataset="hills", hidden=(8, 8), activation="relu", optimizer="adam"),
        {"Rate 0.01": {"learning_rate": 0.01}, "Rate 1": {"learning_rate": 1.0}},
        "Long steps push many units below zero on every row. They are crossed out: no gradient "
        "reaches their weights, and the fit is far worse.",
    ),
    "overfit": _make_experiment(
        "Learn the noise",
        "A large network, and 40 noisy training rows. Which run will have the lowest training "
        "loss, and which the highest test loss?",
        600,
        Settings(
            dataset="moons",
            rows=400,
            noise=0.45,
            train_percent=10,
            hidden=(8, 8),
            optimizer="adam",
            learning_rate=0.01,
            batch_size=0,
        ),
        {"Unchecked": {}, "L2 penalty": {"penalty": "l2"}, "Dropout": {"dropout": 0.3}},
        "The unchecked run has both: it bends round single rows. A penalty or dropout gives up "
        "some training loss for a much lower test loss.",
    ),
    "lasso": _make_experiment(
        "Let the lasso choose",
        "All seven inputs, and no hidden layer. Which inputs will keep their edges under an L1 "
        "penalty?",
        150,
        Settings(features=tuple(FEATURES), hidden=()),
        {"No penalty": {}, "L1 penalty": {"penalty": "l1", "strength": 0.03}},
        "Only x₁² and x₂², which are all that a circle needs. The other weights end close to zero.",
    ),
}
