"""Check an analytic gradient against finite differences."""

from collections.abc import Callable

import numpy as np

from nnbook.core.objective import Objective


def numerical_gradient(
    loss: Callable[[], float], theta: np.ndarray, step: float = 1e-6
) -> np.ndarray:
    """Central differences of ``loss()``, perturbing each entry of theta in place."""
    if theta.dtype != np.float64:
        raise ValueError(f"Finite differences need float64 parameters, not {theta.dtype}.")
    gradient = np.empty_like(theta)
    for index, value in np.ndenumerate(theta):
        theta[index] = value + step
        loss_plus = loss()
        theta[index] = value - step
        loss_minus = loss()
        theta[index] = value
        gradient[index] = (loss_plus - loss_minus) / (2 * step)
    return gradient


def gradient_error(objective: Objective, X: np.ndarray, y: np.ndarray) -> float:
    """The relative error between backpropagation and finite differences: about 1e-9 when correct.

    The two differ where a ReLU, or the lasso penalty, is at its non-differentiable point.
    """
    objective.load(X, y)
    state = objective.rng.bit_generator.state

    def evaluate_objective() -> tuple[float, np.ndarray]:
        objective.rng.bit_generator.state = state  # dropout must drop the same units each time
        return objective.evaluate()

    analytic = evaluate_objective()[1].copy()
    numerical = numerical_gradient(lambda: evaluate_objective()[0], objective.network.theta)
    norm = np.linalg.norm(analytic) + np.linalg.norm(numerical)
    return float(np.linalg.norm(analytic - numerical) / norm) if norm else 0.0
