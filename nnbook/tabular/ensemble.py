"""Train several networks side by side, each validated on a different fold, and average them."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, cast

import numpy as np

from nnbook.core import Adam, squared_error, train
from nnbook.core.losses import Loss
from nnbook.tabular.config import Config
from nnbook.tabular.inputs import InputLayout, make_layout
from nnbook.tabular.network import TabularNetwork, TabularObjective


class Task(NamedTuple):
    """What to learn. The rows are sorted by target, and the weights have a mean of 1."""

    X: np.ndarray
    y: np.ndarray
    sample_weight: np.ndarray
    level_counts: list[int]
    loss: Loss = squared_error
    initial_outputs: np.ndarray = np.zeros(1)  # the best constant prediction


class AveragingAdam(Adam):
    """Adam, with a moving average of the weights over a fixed fraction of the steps so far."""

    def __init__(self, theta: np.ndarray, config: Config) -> None:
        super().__init__(config.learning_rate, beta2=0.98)
        self.average, self.fraction = theta.copy(), config.averaging_fraction

    def step(self, theta: np.ndarray, gradient: np.ndarray, rho: float) -> None:
        super().step(theta, gradient, rho)
        if self.steps % 2 == 0:  # consecutive steps differ little
            self.average += (theta - self.average) * (1 / (1 + self.fraction * self.steps / 2))


class RowSubset:
    """Some rows of X, with the two methods that `train` calls, and no copy of the table."""

    def __init__(self, X: np.ndarray, rows: np.ndarray) -> None:
        self.X, self.rows = X, rows

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, indices: np.ndarray, axis: int) -> np.ndarray:
        return self.X.take(self.rows[indices], axis)


def train_member(
    task: Task, layout: InputLayout, config: Config, is_valid: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """After each epoch, yield the averaged weights and their outputs on the validation fold."""
    network, averaged = (
        TabularNetwork(layout, len(task.initial_outputs), config, rng) for _ in "12"
    )
    network.weights[-1][:, 0] = task.initial_outputs
    optimizer, rows = AveragingAdam(network.theta, config), np.flatnonzero(~is_valid)
    # Batches of 128 rows, adjusted to give 8 to 256 steps in an epoch.
    step_count = np.clip(round(len(rows) / 128), 8, 256)
    for _ in train(
        TabularObjective(network, task.loss),
        cast(np.ndarray, RowSubset(task.X, rows)),
        task.y[rows],
        optimizer,
        config.max_epochs,
        batch_size=-(-len(rows) // step_count),
        weight_decay=config.weight_decay,
        rng=rng,
        sample_weight=task.sample_weight[rows],
    ):
        averaged.theta[:] = optimizer.average
        yield optimizer.average.copy(), averaged.predict(task.X[is_valid])


def fit_ensemble(
    task: Task, config: Config, rng: np.random.Generator, map_members: Callable = map
) -> tuple[dict[str, Any], np.ndarray]:
    """Return the ensemble as plain arrays and values, and each row's out-of-fold outputs.

    The members' pooled validation loss chooses one epoch for all. Each member has its own
    generator, so a parallel ``map_members`` gives the same result.
    """
    row_count = len(task.y)
    config = config.scale_to_rows(row_count)
    fold_count = min(config.member_count, row_count)
    # Each run of consecutive rows has one row of each fold, which stratifies them by target.
    folds = np.tile(np.arange(fold_count), (row_count // fold_count + 1, 1))
    masks = rng.permuted(folds, axis=1).ravel()[:row_count] == np.arange(fold_count)[:, None]
    layout = make_layout(task.X, task.level_counts, config)
    members = [
        train_member(task, layout, config, mask, member_rng)
        for mask, member_rng in zip(masks, rng.spawn(fold_count), strict=True)
    ]
    losses: list[float] = []
    for epoch in range(config.max_epochs):
        thetas, fold_outputs = zip(*map_members(next, members), strict=True)
        outputs = np.empty((row_count, len(task.initial_outputs)), task.X.dtype)
        for mask, values in zip(masks, fold_outputs, strict=True):
            outputs[mask] = values
        losses.append(task.loss(outputs.T, task.y, task.sample_weight)[0])
        if np.argmin(losses) == epoch:
            best_thetas, best_outputs = np.array(thetas), outputs
        elif epoch - np.argmin(losses) >= config.patience:
            break
    ensemble = {
        "config": config._asdict(),
        "layout": layout._asdict(),
        "output_count": len(task.initial_outputs),
        "thetas": best_thetas,
        "validation_curve": losses,
    }
    return ensemble, best_outputs


def predict_ensemble(ensemble: dict[str, Any], X: np.ndarray) -> np.ndarray:
    """Return the mean of the members' outputs, of shape (N, outputs)."""
    layout = InputLayout(**ensemble["layout"])
    # In float64, a row's prediction does not depend on the rounding in its block of rows.
    layout = layout._replace(means=layout.means.astype(np.float64))
    network = TabularNetwork(layout, ensemble["output_count"], Config(**ensemble["config"]), rng=0)
    total = np.zeros((len(X), ensemble["output_count"]))
    for theta in ensemble["thetas"]:
        network.theta[:] = theta
        total += network.predict(X)
    return total / len(ensemble["thetas"])
