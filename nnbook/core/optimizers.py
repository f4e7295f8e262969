"""The optimisers, and the learning-rate schedules."""

import math
from collections.abc import Callable

import numpy as np


class GradientDescent:
    """theta <- theta - rho * velocity, where velocity <- momentum * velocity + gradient."""

    def __init__(self, learning_rate: float, momentum: float = 0.0) -> None:
        self.learning_rate, self.momentum = float(learning_rate), float(momentum)
        self.velocity: np.ndarray | float = 0.0

    def step(self, theta: np.ndarray, gradient: np.ndarray, rho: float) -> None:
        """Update theta in place, at the scheduled learning rate rho."""
        if self.momentum:
            self.velocity = gradient = self.momentum * self.velocity + gradient
        theta -= rho * gradient


class Adam:
    """Momentum, with each parameter's step divided by the root mean square of its gradient."""

    def __init__(
        self, learning_rate: float, beta1: float = 0.9, beta2: float = 0.999, epsilon: float = 1e-8
    ) -> None:
        self.learning_rate = float(learning_rate)
        self.beta1, self.beta2, self.epsilon = beta1, beta2, epsilon
        self.steps = 0

    def step(self, theta: np.ndarray, gradient: np.ndarray, rho: float) -> None:
        """Update theta in place, at the scheduled learning rate rho."""
        if self.steps == 0:
            self.sum, self.sum_of_squares = np.zeros_like(theta), np.zeros_like(theta)
        self.steps += 1
        self.sum *= self.beta1
        self.sum += gradient
        self.sum_of_squares *= self.beta2
        self.sum_of_squares += np.square(gradient)
        # Each sum becomes an average on division by its total weight, 1 + beta + beta^2 + ...
        # That is Adam's bias correction, applied to two scalars and not to two vectors.
        weight = (1 - self.beta1**self.steps) / (1 - self.beta1)
        root_weight = math.sqrt((1 - self.beta2**self.steps) / (1 - self.beta2))
        denominator = np.sqrt(self.sum_of_squares)
        denominator += self.epsilon * root_weight
        theta -= rho * root_weight / weight * self.sum / denominator


Optimizer = GradientDescent | Adam

# The factor on the learning rate, given the fraction of the epochs completed.
SCHEDULES: dict[str, Callable[[float], float]] = {
    "constant": lambda progress: 1.0,
    "cosine": lambda progress: (1 + math.cos(math.pi * progress)) / 2,
}
