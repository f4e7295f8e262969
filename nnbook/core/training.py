"""The training loop, with divergence detection and early stopping."""

import math
from collections.abc import Iterator

import numpy as np

from nnbook.core.losses import evaluate_loss
from nnbook.core.network import Seed
from nnbook.core.objective import Objective
from nnbook.core.optimizers import SCHEDULES, Optimizer


class Diverged(ValueError):
    """Raised when the loss is not finite or exceeds the divergence threshold."""


def train(
    objective: Objective,
    X: np.ndarray,
    y: np.ndarray,
    optimizer: Optimizer,
    epochs: int,
    batch_size: int | None = None,
    schedule: str = "constant",
    weight_decay: float = 0.0,
    rng: Seed = None,
    sample_weight: np.ndarray | None = None,
) -> Iterator[float]:
    """Train the objective's network in place, yielding after each epoch.

    This is a generator: nothing happens until it is looped over, as in ``list(train(...))``.

    Parameters
    ----------
    objective : Objective
    X, y : ndarray
        Features of shape (N, K), and targets of shape (N,): numbers, or classes counted from 0.
    optimizer : GradientDescent or Adam
    epochs : int
    batch_size : int, optional
        Rows in each step. By default, all of them.
    schedule : {"constant", "cosine"}
    weight_decay : float
        Each step first multiplies the weights by 1 - rho * weight_decay.
    rng : int or numpy.random.Generator, optional
        Shuffles the rows into batches.
    sample_weight : ndarray, optional
        A factor on each row's loss, of shape (N,) and with a mean of 1.

    Yields
    ------
    float
        The epoch's mean objective, each batch's being taken just before its step.

    Raises
    ------
    Diverged
        If the loss is not finite or exceeds the divergence threshold.
    """
    if len(X) != len(y) or len(X) == 0:
        raise ValueError(f"X and y need the same rows, at least one: not {len(X)} and {len(y)}.")
    N, rng = len(X), np.random.default_rng(rng)
    step_rows = min(batch_size or N, N)

    def load_batch(rows: np.ndarray) -> None:
        batch_weight = None if sample_weight is None else sample_weight[rows]
        objective.load(X.take(rows, axis=0), y[rows], batch_weight)

    load_batch(np.arange(step_rows))
    guard = DivergenceGuard(objective.evaluate()[0], optimizer.learning_rate)

    @np.errstate(over="ignore", invalid="ignore")  # the guard reports an overflow
    def run_epoch(epoch: int, theta: np.ndarray) -> float:
        rho = optimizer.learning_rate * SCHEDULES[schedule]((epoch - 1) / epochs)
        decay_factor = 1 - rho * float(weight_decay) * objective.is_weight if weight_decay else None
        order = rng.permutation(N) if step_rows < N else None
        mean_loss = 0.0
        for start in range(0, N, step_rows):
            if order is not None:
                load_batch(order[start : start + step_rows])
            value, gradient = objective.evaluate()
            if decay_factor is not None:
                theta *= decay_factor
            optimizer.step(theta, gradient, rho)
            mean_loss += value * len(objective.y) / N
            if not math.isfinite(value):
                break
        guard.check_loss(mean_loss, epoch)
        if epoch == epochs:  # no later epoch checks the last step
            guard.check_loss(objective.evaluate()[0], epoch, is_final=True)
        return mean_loss

    for epoch in range(1, epochs + 1):
        yield run_epoch(epoch, objective.network.theta)


class DivergenceGuard:
    """Distinguishes divergence from a loss spike, from which Adam often recovers."""

    SPIKE_FACTOR, DIVERGENCE_FACTOR, MAX_SPIKE_EPOCHS = 1e3, 1e9, 5

    def __init__(self, initial_loss: float, learning_rate: float) -> None:
        if not math.isfinite(initial_loss):
            raise ValueError(
                f"The loss before training is {initial_loss}: check for NaN or infinity."
            )
        self.scale, self.learning_rate = max(initial_loss, 1.0), learning_rate
        self.spike_epochs = 0

    def check_loss(self, loss: float, epoch: int, is_final: bool = False) -> None:
        if loss < self.SPIKE_FACTOR * self.scale:
            self.spike_epochs = 0
            return
        self.spike_epochs += 1
        if (
            is_final
            or self.spike_epochs == self.MAX_SPIKE_EPOCHS
            or not loss < self.DIVERGENCE_FACTOR * self.scale
        ):
            raise Diverged(
                f"Training diverged in epoch {epoch}: with a learning rate of "
                f"{self.learning_rate:g} the steps overshoot, and the loss blew up. "
                "Lower the learning rate, and see that the data are standardised."
            )


class EarlyStopping:
    """Monitors the validation loss, and stores the weights at its minimum.

    Call ``should_stop()`` after each epoch, and ``restore()`` at the end.
    """

    def __init__(
        self,
        objective: Objective,
        X: np.ndarray,
        y: np.ndarray,
        patience: int,
        sample_weight: np.ndarray | None = None,
    ) -> None:
        self.network, self.loss = objective.network, objective.loss
        self.X, self.y, self.patience = X, y.ravel(), patience
        self.sample_weight = sample_weight
        self.losses: list[float] = []
        self.best_loss, self.best_epoch = math.inf, 0
        self.best_theta = self.network.theta.copy()

    def should_stop(self) -> bool:
        """Score the current weights; true once ``patience`` epochs have not improved the loss."""
        loss, _ = evaluate_loss(
            self.loss, self.network.predict(self.X).T, self.y, self.sample_weight
        )
        self.losses.append(loss)
        if loss < self.best_loss:
            self.best_loss, self.best_epoch = loss, len(self.losses)
            self.best_theta[:] = self.network.theta
        return len(self.losses) - self.best_epoch >= self.patience

    def restore(self) -> None:
        """Restore the best epoch's weights."""
        self.network.theta[:] = self.best_theta
