"""The activation functions g, each beside its derivative."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Activation(NamedTuple):
    """An activation: ``apply(z)`` overwrites z with h = g(z); ``derivative(h)`` gives g'(z).

    Each derivative can be written in terms of h, so z need not be kept.
    """

    apply: Callable[[np.ndarray], np.ndarray]
    derivative: Callable[[np.ndarray], np.ndarray]


def relu(z: np.ndarray) -> np.ndarray:
    return z.clip(0.0, np.inf, out=z)  # max(0, z), in half the time of np.maximum


def relu_derivative(h: np.ndarray) -> np.ndarray:
    return (h > 0.0).astype(h.dtype)  # multiplying by booleans is slower


def tanh(z: np.ndarray) -> np.ndarray:
    return np.tanh(z, out=z)


def tanh_derivative(h: np.ndarray) -> np.ndarray:
    return 1.0 - h * h


def logistic(z: np.ndarray) -> np.ndarray:
    # Equal to 1 / (1 + exp(-z)), and cannot overflow.
    return np.add(0.5, 0.5 * np.tanh(0.5 * z), out=z)


def logistic_derivative(h: np.ndarray) -> np.ndarray:
    return h * (1.0 - h)


def identity(z: np.ndarray) -> np.ndarray:
    return z


ACTIVATIONS = {
    "relu": Activation(relu, relu_derivative),
    "tanh": Activation(tanh, tanh_derivative),
    "logistic": Activation(logistic, logistic_derivative),
    "identity": Activation(identity, np.ones_like),
}
