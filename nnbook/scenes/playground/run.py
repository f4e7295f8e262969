"""One run of the playground: a network that trains an epoch at a time and accepts changes."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nnbook import core
from nnbook.scenes.playground.data import make_data, make_features
from nnbook.scenes.playground.state import (
    MAX_EPOCHS,
    POINT_CHANGE_KINDS,
    Change,
    Point,
    Settings,
    State,
    collect_points,
)

MOMENTUM = 0.9


class Run:
    """A run at epoch 0. The changes in ``state`` are applied as their epochs are reached.

    Attributes
    ----------
    network : Network
    epoch : int
    rows : dict
        The coordinates X and the targets y of the ``"training"`` set and the ``"test"`` set.
        Drawn points come last in the training set.
    curves : dict
        Their losses, without penalty or dropout, at the start and after each epoch.
    diverged : bool
    """

    def __init__(self, state: State) -> None:
        settings = self.settings = state.settings
        X, y = make_data(
            settings.dataset, settings.rows, settings.noise, settings.classes, settings.data_seed
        )
        end = settings.train_rows
        self.rows = {"training": (X[:end], y[:end]), "test": (X[end:], y[end:])}
        self._generated_training_rows = self.rows["training"]
        self.network = core.Network(settings.sizes, settings.activation, rng=settings.seed)
        self.loss = core.cross_entropy if settings.classifies else core.squared_error
        rate, momentum = settings.learning_rate, MOMENTUM * (settings.optimizer == "momentum")
        is_adam = settings.optimizer == "adam"
        self.optimizer = core.Adam(rate) if is_adam else core.GradientDescent(rate, momentum)
        self.epoch, self.diverged = 0, False
        self.changes: list[Change] = []
        self.curves: dict[str, list[float]] = {split: [] for split in self.rows}
        self._pending_changes = deque(state.changes)
        self._trainer: Iterator[float] | None = None
        self._apply_due_changes()

    @property
    def state(self) -> State:
        """The state up to the current epoch."""
        return State(self.settings, tuple(self.changes), self.epoch)

    @property
    def points(self) -> list[Point]:
        """The drawn points, including those of changes whose epoch has not been reached."""
        return collect_points([*self.changes, *self._pending_changes])

    @property
    def can_train(self) -> bool:
        """False with no training rows, after divergence, and at ``MAX_EPOCHS``."""
        return len(self.rows["training"][1]) > 0 and not self.diverged and self.epoch < MAX_EPOCHS

    def step(self) -> None:
        """Train for one epoch."""
        try:
            if self._trainer is None or (self.changes and self.changes[-1].epoch == self.epoch):
                self._trainer = self._start_training()
            next(self._trainer)
        except core.Diverged:
            self.diverged = True
        self.epoch += 1
        self._apply_due_changes()

    def change(self, kind: str, *values: float) -> None:
        """Apply a :class:`Change` now, or raise ``Refused``.

        Pending points are added now too. The other pending changes are discarded.
        """
        change = Change(self.epoch, kind, values)
        change.check(self.settings)
        if kind in POINT_CHANGE_KINDS:
            self.set_points(collect_points([*self.changes, *self._pending_changes, change]))
            return
        # Setting the rate or a weight again, before any training, overrides the earlier setting.
        key = self.epoch, kind, values[:-1]
        changes = self._make_changes(self.points)
        self._replace_changes([*(c for c in changes if (*c[:2], c.values[:-1]) != key), change])
        self._apply_change(change)
        self._record_losses()

    def set_points(self, points: Sequence[Point]) -> None:
        """Replace the drawn points and discard the pending changes, or raise ``Refused``.

        The epoch, the weights and the optimiser's state are preserved.
        """
        self._replace_changes(self._make_changes(points))
        self._record_losses()

    def activations(self, X: np.ndarray) -> list[np.ndarray]:
        """Each hidden layer's values and then the outputs, each (units, N), at points X."""
        batch = core.Batch(self.network, len(X))
        batch.load(make_features(X, self.settings.features))
        with np.errstate(all="ignore"):  # a run that diverged is still rendered
            outputs = self.network.forward(batch)
        return [*batch.units[1:], outputs]

    def dead_units(self) -> list[tuple[int, int]]:
        """The (hidden layer, unit) of each ReLU that outputs zero for every training row."""
        X, _ = self.rows["training"]
        if self.settings.activation != "relu" or not len(X):
            return []
        layers = enumerate(self.activations(X)[:-1])
        return [
            (index, int(unit)) for index, h in layers for unit in np.flatnonzero(~h.any(axis=1))
        ]

    def score(self, X: np.ndarray, y: np.ndarray) -> dict[str, float]:
        """The loss on these rows, and the accuracy or the RMSE. With no rows, both are NaN."""
        metric = "accuracy" if self.settings.classifies else "rmse"
        if not len(y):
            return {"loss": math.nan, metric: math.nan}
        outputs = self.activations(X)[-1]
        with np.errstate(all="ignore"):
            loss = float(self.loss(outputs, y)[0])
        if metric == "rmse":
            return {"loss": loss, metric: math.sqrt(2 * loss)}
        accuracy = float(np.mean(outputs.argmax(axis=0) == y))
        return {"loss": loss, metric: accuracy if math.isfinite(loss) else math.nan}

    def scores(self) -> dict[str, float]:
        """``training_loss``, ``test_loss``, and likewise ``_accuracy`` or ``_rmse``."""
        return {
            f"{split}_{name}": value
            for split, rows in self.rows.items()
            for name, value in self.score(*rows).items()
        }

    def _make_changes(self, points: Sequence[Point]) -> list[Change]:
        """Return ``self.changes``, with the fewest changes at this epoch that leave ``points``."""
        if list(points) == collect_points(self.changes):
            return self.changes
        changes = [
            c for c in self.changes if c.epoch < self.epoch or c.kind not in POINT_CHANGE_KINDS
        ]
        old_points = collect_points(changes)
        prefix_length = 0
        for old_point, point in zip(old_points, points, strict=False):
            if old_point != point:
                break
            prefix_length += 1
        if removal_count := len(old_points) - prefix_length:
            changes.append(Change(self.epoch, "remove", (removal_count,)))
        return changes + [Change(self.epoch, "point", point) for point in points[prefix_length:]]

    def _replace_changes(self, changes: list[Change]) -> None:
        replace(self.state, changes=tuple(changes))  # validates them
        self.changes = changes
        self._pending_changes.clear()
        self._update_training_rows()

    def _update_training_rows(self) -> None:
        X, y = self._generated_training_rows
        points = np.reshape(collect_points(self.changes), (-1, 3))
        targets = points[:, 2].astype(int)
        self.rows["training"] = np.vstack([X, points[:, :2]]), np.append(y, targets)

    def _apply_due_changes(self) -> None:
        change_count = len(self.changes)
        while self._pending_changes and self._pending_changes[0].epoch == self.epoch:
            self.changes.append(self._pending_changes.popleft())
            self._apply_change(self.changes[-1])
        if len(self.changes) > change_count:
            self._update_training_rows()
        self._record_losses()

    def _record_losses(self) -> None:
        for split, rows in self.rows.items():
            self.curves[split][self.epoch :] = [self.score(*rows)["loss"]]

    def _apply_change(self, change: Change) -> None:
        """Set the learning rate or a weight. ``_update_training_rows`` handles the points."""
        *location, value = change.values
        if change.kind == "rate":
            self.optimizer.learning_rate = float(value)
        elif change.kind == "weight":
            layer, unit, column = map(int, location)
            self.network.weights[layer][unit, column] = value

    def _start_training(self) -> Iterator[float]:
        # Each segment between changes has its own generator, so its random numbers do not depend
        # on its length, which the exported script knows in advance and this run does not.
        rng = np.random.default_rng([self.settings.seed, 1 + self.epoch])
        regularizers = get_regularizers(self.settings)
        objective = core.Objective(self.network, self.loss, rng=rng, **regularizers)
        X, y = self.rows["training"]
        X, size = make_features(X, self.settings.features), self.settings.batch_size or None
        return core.train(objective, X, y, self.optimizer, MAX_EPOCHS, batch_size=size, rng=rng)


def get_regularizers(settings: Settings) -> dict[str, float]:
    """Return the nonzero regularisation arguments of ``Objective``."""
    penalty = {} if settings.penalty == "none" else {settings.penalty: settings.strength}
    return penalty | ({"dropout": settings.dropout} if settings.dropout else {})


def replay(state: State) -> Run:
    """Train a run up to ``state.epoch``, or until it diverges."""
    run = Run(state)
    while run.epoch < state.epoch and run.can_train:
        run.step()
    return run
