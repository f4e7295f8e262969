"""Run an optimiser from one initialisation, and report its losses and why it stopped."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.optimize import OptimizeResult, minimize

from nnbook.core import EarlyStopping, Network, Objective


@dataclass
class TrainingResult:
    network: Network
    losses: list[float]
    stop_reason: str
    early_stopping: EarlyStopping | None

    @property
    def selection_loss(self) -> float:
        """The loss by which initialisations are compared."""
        return self.early_stopping.best_loss if self.early_stopping else self.losses[-1]


def run_epochs(
    network: Network, epochs: Iterator[float], early_stopping: EarlyStopping | None
) -> TrainingResult:
    """Consume the generator that `train` returned."""
    losses = []
    for loss in epochs:
        losses.append(loss)
        if early_stopping and early_stopping.should_stop():
            break
    return _make_result(network, losses, _describe_epoch_limit(losses), early_stopping)


def run_lbfgs(
    objective: Objective, max_iterations: int, early_stopping: EarlyStopping | None
) -> TrainingResult:
    """Minimise a loaded objective with SciPy's L-BFGS."""
    network, losses = objective.network, []

    def evaluate_objective(theta: np.ndarray) -> tuple[float, np.ndarray]:
        network.theta[:] = theta
        value, gradient = objective.evaluate()
        return value, gradient.copy()

    def record_loss(intermediate_result: OptimizeResult) -> None:
        losses.append(float(intermediate_result.fun))
        if early_stopping and early_stopping.should_stop():
            raise StopIteration

    result = minimize(
        evaluate_objective,
        network.theta.copy(),
        method="L-BFGS-B",
        jac=True,
        callback=record_loss,
        options={"maxiter": max_iterations, "maxfun": 25 * max_iterations},
    )
    network.theta[:] = result.x
    if result.success:
        reason = f"Converged after {result.nit} iterations: the loss had stopped falling."
    elif result.nit == max_iterations:
        reason = _describe_epoch_limit(losses)
    else:
        reason = (
            f"Stopped after {result.nit} iterations: L-BFGS found no step that lowers the loss."
        )
    return _make_result(network, losses or [float(result.fun)], reason, early_stopping)


def _make_result(
    network: Network, losses: list[float], reason: str, early_stopping: EarlyStopping | None
) -> TrainingResult:
    if early_stopping:
        early_stopping.restore()
        if len(early_stopping.losses) - early_stopping.best_epoch >= early_stopping.patience:
            reason = (
                f"Stopped early after {len(losses)} epochs: the validation loss had not "
                f"improved for {early_stopping.patience}."
            )
        reason += f" The weights of epoch {early_stopping.best_epoch} were kept."
    return TrainingResult(network, losses, reason, early_stopping)


def _describe_epoch_limit(losses: list[float]) -> str:
    prefix = f"Reached the epoch limit of {len(losses)}"
    if len(losses) < 2:
        return f"{prefix}."
    # Means over the last two tenths of the run, since a single epoch's loss is noisy.
    window = max(1, len(losses) // 10)
    before, after = np.mean(losses[-2 * window : -window]), np.mean(losses[-window:])
    if after < 0.99 * before:
        return (
            f"{prefix} while the loss was still falling, by {1 - after / before:.0%} in the last "
            f"{window}: more epochs would fit the training rows better."
        )
    return f"{prefix}, with the loss no longer falling much."
