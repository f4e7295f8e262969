"""The state that determines a run: its settings, the changes during training, and the epoch."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from nnbook.scenes.playground.data import COORDINATE_LIMIT, DATASETS, FEATURES, REGRESSION_DATASETS

MAX_LAYERS, MAX_UNITS = 6, 8
MAX_EPOCHS, MAX_CHANGES = 10_000, 400
MAX_WEIGHT = 100
POINT_CHANGE_KINDS = ("point", "remove")

Point = tuple[float, ...]  # x1, x2 and target

# Stored links hold these values, so never remove one.
CHOICES: dict[str, Any] = {
    "dataset": DATASETS,
    "classes": (2, 3, 4),
    "rows": (50, 100, 200, 300, 400, 500),
    "noise": (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5),
    "train_percent": (10, 20, 30, 40, 50, 60, 70, 80, 90),
    "data_seed": range(1000),
    "activation": ("relu", "tanh", "logistic", "identity"),
    "seed": range(1000),
    "optimizer": ("sgd", "momentum", "adam"),
    "learning_rate": (0.00001, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0),
    "batch_size": (1, 2, 5, 10, 20, 30, 50, 100, 0),  # 0: all rows
    "penalty": ("none", "l1", "l2"),
    "strength": (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0),
    "dropout": (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5),
}


class Refused(ValueError):
    """Raised for an invalid setting, change or link. The playground displays the message."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The values of the playground's controls at the start of a run.

    Each takes only the values that its control offers. A ``batch_size`` of 0 means all rows, and
    ``seed`` seeds the initial weights, the batches and the dropout masks.
    """

    dataset: str = "rings"
    classes: int = 2
    rows: int = 300
    noise: float = 0.1
    train_percent: int = 50
    data_seed: int = 0
    features: tuple[str, ...] = ("x1", "x2")
    hidden: tuple[int, ...] = (4, 2)
    activation: str = "tanh"
    seed: int = 0
    optimizer: str = "sgd"
    learning_rate: float = 0.03
    batch_size: int = 10
    penalty: str = "none"
    strength: float = 0.01
    dropout: float = 0.0

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            value = getattr(self, name)
            if value not in choices:
                raise Refused(f"{name} must be in {choices}, not {value!r:.40}.")
            # JavaScript and links do not distinguish int from float: use the choice's type.
            object.__setattr__(self, name, choices[choices.index(value)])
        if not self.features:
            raise Refused("The network needs at least one input.")
        if not set(self.features) <= set(FEATURES):
            raise Refused(f"features must be among {list(FEATURES)}, not {self.features!r:.80}.")
        if len(self.hidden) > MAX_LAYERS or not set(self.hidden) <= set(range(1, MAX_UNITS + 1)):
            limits = f"0 to {MAX_LAYERS} layers of 1 to {MAX_UNITS} units"
            raise Refused(f"hidden must have {limits}, not {self.hidden!r:.40}.")
        object.__setattr__(self, "features", tuple(f for f in FEATURES if f in self.features))
        object.__setattr__(self, "hidden", tuple(map(int, self.hidden)))

    @property
    def classifies(self) -> bool:
        """Whether the task is classification."""
        return self.dataset not in REGRESSION_DATASETS

    @property
    def sizes(self) -> tuple[int, ...]:
        """The number of features, of units in each hidden layer, and of outputs."""
        return len(self.features), *self.hidden, self.classes if self.classifies else 1

    @property
    def train_rows(self) -> int:
        """The number of leading rows of the data set that form the training set."""
        return self.rows * self.train_percent // 100


class Change(NamedTuple):
    """An edit to a run, applied after ``epoch`` epochs.

    The ``values`` of a ``"rate"`` are the new learning rate; of a ``"weight"``, its layer, unit,
    column and value; of a ``"point"``, its x1, x2 and target; of a ``"remove"``, the number of
    drawn points to remove, latest first.
    """

    epoch: int
    kind: str
    values: tuple[float, ...]

    def check(self, settings: Settings) -> None:
        """Raise :class:`Refused` unless this change is valid for a run with ``settings``."""
        match self.kind, self.values:
            case "rate", (rate,) if rate in CHOICES["learning_rate"]:
                return
            case "weight", (layer, unit, column, value):
                sizes = settings.sizes
                if not (
                    layer in range(len(sizes) - 1)
                    and unit in range(sizes[int(layer) + 1])
                    and column in range(sizes[int(layer)] + 1)
                ):
                    raise Refused(f"The network has no such weight: {layer=}, {unit=}, {column=}.")
                if not abs(value) <= MAX_WEIGHT:
                    raise Refused(f"A weight must be between −{MAX_WEIGHT} and {MAX_WEIGHT}.")
            case "point", (x1, x2, target):
                if not (abs(x1) <= COORDINATE_LIMIT and abs(x2) <= COORDINATE_LIMIT):
                    raise Refused(f"A drawn point must lie on the map, not at {x1=}, {x2=}.")
                targets = range(settings.classes) if settings.classifies else (-1, 0, 1)
                if target not in targets:
                    raise Refused(f"A point's target must be one of {list(targets)}, not {target}.")
            case "remove", (count,) if count in range(1, MAX_CHANGES + 1):
                return
            case _:
                operations = "set a valid learning rate or a weight, or add or remove points"
                raise Refused(f"A change must {operations}, not {self!r:.80}.")


def collect_points(changes: Iterable[Change]) -> list[Point]:
    """Return the drawn points that remain after ``changes``, in the order of drawing."""
    points = []
    for change in changes:
        if change.kind == "point":
            points.append(change.values)
        elif change.kind == "remove":
            count = int(change.values[0])
            if count > len(points):
                raise Refused(f"Cannot remove {count} of {len(points)} drawn points.")
            del points[-count:]
    return points


@dataclass(frozen=True)
class State:
    """The contents of a link: everything needed to train a run again, up to rounding error."""

    settings: Settings = Settings()
    changes: tuple[Change, ...] = ()
    epoch: int = 0

    def __post_init__(self) -> None:
        if self.epoch not in range(MAX_EPOCHS + 1):
            raise Refused(f"epoch must be from 0 to {MAX_EPOCHS:,}, not {self.epoch!r:.40}.")
        # Removals are exempt, so that a run at the limit can be cleared. The points bound them.
        if sum(change.kind != "remove" for change in self.changes) > MAX_CHANGES:
            raise Refused(f"A run holds at most {MAX_CHANGES} drawn points and other changes.")
        epochs = [0, *(change.epoch for change in self.changes), self.epoch]
        if epochs != sorted(epochs):
            raise Refused(f"changes and epoch must be in ascending order, not {epochs[1:]!r:.80}.")
        for change in self.changes:
            change.check(self.settings)
        collect_points(self.changes)  # validates the removals
