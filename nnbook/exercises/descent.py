"""Chapter 2: gradients, stopping criteria and backtracking line search."""

import operator
from collections.abc import Callable
from functools import partial

import numpy as np

from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import Inputs, make_fixed_inputs, make_normal_inputs

Gradient = Callable[[np.ndarray], np.ndarray]
Loss = Callable[[np.ndarray], float]


def _differentiate_line(beta: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    r = y - beta[0] - beta[1] * x
    return -np.array([r.mean(), (r * x).mean()])


line = Exercise(
    inputs=lambda rng: (rng.normal(size=2), rng.normal(size=9), rng.normal(size=9)),
    solution=_differentiate_line,
    boundary_cases={
        "a single row": make_normal_inputs(2, 1, 1),
        "two rows": make_normal_inputs(2, 2, 2),
        "a line that fits exactly": make_fixed_inputs([1, 2], [0, 1, 3], [1, 3, 7]),
    },
    mistakes={
        "A minus sign is lost: raising the prediction *lowers* the residual.": (
            lambda *args: -_differentiate_line(*args)
        ),
        "That is the gradient of the sum. The loss is a mean.": lambda beta, x, y: (
            len(y) * _differentiate_line(beta, x, y)
        ),
        "The 2 from the square cancels the half in the loss.": (
            lambda *args: 2 * _differentiate_line(*args)
        ),
        "The intercept is missing from the residual.": lambda beta, x, y: _differentiate_line(
            beta * [0, 1], x, y
        ),
        "The intercept's derivative comes first.": lambda *args: _differentiate_line(*args)[::-1],
    },
)


def _minimize(
    gradient: Gradient, theta: np.ndarray, rho: float, tolerance: float, max_steps: int
) -> tuple[np.ndarray, int]:
    step_count = 0
    while step_count < max_steps and np.linalg.norm(gradient(theta)) >= tolerance:
        theta, step_count = theta - rho * gradient(theta), step_count + 1
    return theta, step_count


def _sample_descent(rng: np.random.Generator) -> tuple[Gradient, np.ndarray, float, float, int]:
    curvature, theta0 = rng.uniform(1, 3, 3), rng.uniform(-5, -2, 3)
    rho, tolerance = rng.uniform(0.25, 0.4), rng.uniform(0.01, 0.05)
    return lambda theta: curvature * (theta - 1), theta0, rho, tolerance, 40


stop = Exercise(
    inputs=_sample_descent,
    solution=_minimize,
    # `np.copy` is the gradient of |theta|^2 / 2. From (3, 4), its length is 5, 2.5, 1.25, ...
    boundary_cases={
        "a run that reaches `most_steps`": make_fixed_inputs(np.copy, [3, 4], 0.5, 0.01, 3),
        "a limit of one step": make_fixed_inputs(np.copy, [3, 4], 0.5, 0.01, 1),
        "a start at the minimum": make_fixed_inputs(np.copy, [0, 0], 0.5, 0.01, 9),
        "a start that is within the tolerance": make_fixed_inputs(np.copy, [3, 4], 0.5, 6.0, 9),
        "a gradient whose length equals the tolerance": make_fixed_inputs(
            np.copy, [3, 4], 0.5, 2.5, 9
        ),
        "a run that converges on its last step": make_fixed_inputs(np.copy, [3, 4], 0.5, 2.0, 2),
        "a run that zigzags for ever": make_fixed_inputs(np.copy, [3, 4], 2.0, 0.01, 25),
    },
    mistakes={
        "That walks uphill. Subtract the gradient.": lambda gradient, theta, rho, *limits: (
            _minimize(gradient, theta, -rho, *limits)
        ),
        "It must give up after `most_steps`.": lambda gradient, theta, rho, tolerance, _: _minimize(
            gradient, theta, rho, tolerance, 1000
        ),
        "Test the length of the gradient, not of the step.": (
            lambda grad, theta, rho, tol, limit: _minimize(grad, theta, rho, tol / rho, limit)
        ),
        "A length that equals `tolerance` is not below it: take another step.": (
            lambda grad, theta, rho, tol, limit: _minimize(grad, theta, rho, tol + 1e-12, limit)
        ),
    },
)


def _backtrack(
    loss: Loss,
    gradient: Gradient,
    theta: np.ndarray,
    rho: float,
    max_halvings: int = 30,
    is_accepted: Callable[[float, float], bool] = operator.lt,
) -> tuple[np.ndarray, float]:
    for _ in range(max_halvings):
        if is_accepted(loss(theta - rho * gradient(theta)), loss(theta)):
            break
        rho /= 2
    return theta - rho * gradient(theta), rho


def _sample_quadratic(rng: np.random.Generator) -> tuple[Loss, Gradient, np.ndarray, float]:
    curvature = rng.uniform(0.5, 1, 2) * 10 ** rng.uniform(-1, 3)
    minimizer, theta0 = rng.normal(size=(2, 2))
    return (
        lambda w: float(curvature @ (w - minimizer) ** 2 / 2),
        lambda w: curvature * (w - minimizer),
        theta0,
        rng.uniform(1, 2),
    )


def _make_quadratic_inputs(rho: float, min_loss: float = 0.0) -> Inputs:
    """Return inputs for |w|^2 + `min_loss`, on which `rho=1` leaves the loss unchanged."""
    return make_fixed_inputs(lambda w: float(w @ w) + min_loss, lambda w: 2 * w, [3, 4], rho)


safe_step = Exercise(
    inputs=_sample_quadratic,
    solution=_backtrack,
    boundary_cases={
        "a step that leaves the loss unchanged": _make_quadratic_inputs(1.0),
        "a halved step that leaves the loss unchanged": _make_quadratic_inputs(4.0),
        "a step that barely lowers the loss": _make_quadratic_inputs(1 - 1e-7),
        "a small step that needs no halving": _make_quadratic_inputs(0.01),
        "a step that needs 16 halvings": _make_quadratic_inputs(50_000.0),
        "a negative loss": _make_quadratic_inputs(3.0, min_loss=-100),
    },
    mistakes={
        "That takes the step even when the loss rises.": partial(_backtrack, max_halvings=0),
        "One halving may not be enough: use a loop.": partial(_backtrack, max_halvings=1),
        "Try the full learning rate first.": lambda loss, gradient, theta, rho: _backtrack(
            loss, gradient, theta, rho / 2
        ),
        "An equal loss is not a lower loss: halve `rho` again.": partial(
            _backtrack, is_accepted=operator.le
        ),
    },
)
