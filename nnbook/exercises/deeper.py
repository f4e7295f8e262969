"""Chapter 5: batches, momentum, and the backward pass at any depth."""

from collections.abc import Callable

import numpy as np

from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import make_fixed_inputs

momentum_step: Exercise = Exercise(
    inputs=lambda rng: (*rng.normal(size=(3, 4)), rng.uniform(0.05, 0.2), rng.uniform(0.6, 0.9)),
    solution=lambda theta, u, d, rho, mu: (theta - rho * (mu * u + d), mu * u + d),
    boundary_cases={
        "a velocity of zero": make_fixed_inputs([1, 2], [0, 0], [3, -4], 0.1, 0.9),
        "a gradient of zero": make_fixed_inputs([1, 2], [3, -4], [0, 0], 0.1, 0.9),
        "a momentum of zero": make_fixed_inputs([1, 2], [5, 6], [3, -4], 0.1, 0.0),
    },
    mistakes={
        "Update the velocity first, and step along the new one.": (
            lambda theta, u, d, rho, mu: (theta - rho * u, mu * u + d)
        ),
        "That step goes uphill: subtract it.": (
            lambda theta, u, d, rho, mu: (theta + rho * (mu * u + d), mu * u + d)
        ),
        "The step follows the velocity, not the latest gradient.": (
            lambda theta, u, d, rho, mu: (theta - rho * d, mu * u + d)
        ),
        "Adam weights the new gradient by 1 - beta. Momentum adds all of it.": (
            lambda theta, u, d, rho, mu: momentum_step.solution(theta, u, (1 - mu) * d, rho, mu)
        ),
    },
)

cosine_rate = Exercise(
    inputs=lambda rng: (rng.uniform(0.1, 1), int(rng.integers(1, 40)), int(rng.integers(50, 99))),
    solution=lambda rho, epoch, epoch_count: rho * (1 + np.cos(np.pi * epoch / epoch_count)) / 2,
    boundary_cases={
        "the start of training": make_fixed_inputs(0.3, 0, 10),
        "half time": make_fixed_inputs(2.0, 5, 10),
        "the last epoch": make_fixed_inputs(0.3, 9, 10),
        "the end of training": make_fixed_inputs(0.3, 10, 10),
        "a run of one epoch": make_fixed_inputs(0.3, 0, 1),
    },
    mistakes={
        "That starts at twice rho. Halve it.": (
            lambda rho, epoch, epoch_count: rho * (1 + np.cos(np.pi * epoch / epoch_count))
        ),
        "The cosine's argument should run from 0 to pi, not from 0 to 1.": (
            lambda rho, epoch, epoch_count: rho * (1 + np.cos(epoch / epoch_count)) / 2
        ),
        "That turns negative half way through. Shift the cosine up.": (
            lambda rho, epoch, epoch_count: rho * np.cos(np.pi * epoch / epoch_count)
        ),
    },
)


def _sample_layer(rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    return rng.normal(size=(6, 3)), rng.normal(size=(3, 5)), np.tanh(rng.normal(size=(6, 4)))


def _make_backward(derivative: Callable[[np.ndarray], np.ndarray]) -> Callable[..., np.ndarray]:
    return lambda Delta, W, H: (Delta @ W[:, 1:]) * derivative(H)


tanh_step_back = Exercise(
    inputs=_sample_layer,
    solution=_make_backward(lambda H: 1 - H**2),
    boundary_cases={
        "a single row": make_fixed_inputs([[1, 2]], [[1, 2, 3], [4, 5, 6]], [[0.5, -0.2]]),
        "one unit in each layer": make_fixed_inputs([[1], [2]], [[3, 4]], [[0.5], [-0.2]]),
        "outputs of 0, 1 and -1": make_fixed_inputs([[2]], [[1, 2, 3, 4]], [[0, 1, -1]]),
    },
    mistakes={
        "The slope of the activation is missing.": _make_backward(np.ones_like),
        "That is the ReLU's slope.": _make_backward(lambda H: H > 0),
        "That is the logistic function's slope.": _make_backward(lambda H: H * (1 - H)),
        "H is already tanh(Z): do not apply tanh again.": _make_backward(
            lambda H: 1 - np.tanh(H) ** 2
        ),
        "The biases are in the first column of W, not the last.": (
            lambda Delta, W, H: (Delta @ W[:, :-1]) * (1 - H**2)
        ),
    },
)
