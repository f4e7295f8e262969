"""Chapter 15: debugging a network."""

import numpy as np

from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import make_fixed_inputs, make_normal_inputs
from nnbook.scenes.shallow import with_ones


def _sample_duplicate_units(rng: np.random.Generator) -> tuple[np.ndarray]:
    units = rng.normal(size=(rng.integers(5, 9), 3))
    units[1, 1:] = units[0, 1:]  # units 0 and 1 differ only in their biases
    return (rng.permutation(units[np.arange(20) % len(units)]),)


count_different = Exercise(
    inputs=_sample_duplicate_units,
    solution=lambda W: len(np.unique(W, axis=0)),
    boundary_cases={
        "units with equal biases and different weights": make_fixed_inputs(
            [[0, 1, 2], [0, 3, 4], [0, 1, 2]]
        ),
        "units that differ in one parameter": lambda rng: (
            np.vstack([np.ones(4), 1 + 0.001 * np.eye(4)]),
        ),
        "units with the same numbers in another order or sign": make_fixed_inputs(
            [[1, 2], [2, 1], [-1, -2]]
        ),
        "units that are all equal": make_fixed_inputs([[0, 0, 0]] * 4),
        "a single unit": make_fixed_inputs([[1, 2, 3]]),
    },
    mistakes={
        "That counts different numbers. A unit is a whole row.": lambda W: len(np.unique(W)),
        "That compares the columns. A unit is a row.": lambda W: np.unique(W, axis=1).shape[1],
        "Two units with different biases are different units.": (
            lambda W: len(np.unique(W[:, 1:], axis=0))
        ),
        "That compares the biases alone. A unit is a whole row.": lambda W: len(np.unique(W[:, 0])),
    },
)


def _backprop_hidden(X: np.ndarray, r: np.ndarray, v: np.ndarray, dH_dZ: np.ndarray) -> np.ndarray:
    return (-np.outer(r, v) * dH_dZ).T @ with_ones(X) / len(X)


hidden_gradient = Exercise(
    inputs=make_normal_inputs((7, 2), 7, 5, (7, 4)),
    solution=lambda X, r, v, Z: _backprop_hidden(X, r, v[1:], Z > 0),
    boundary_cases={
        "a single row": make_fixed_inputs([[1, 2]], [3], [1, 2, 3], [[0.5, -1]]),
        "one input and one unit": make_fixed_inputs([[1], [2]], [3, -1], [1, 2], [[0.001], [4]]),
        "a pre-activation of exactly 0, where the slope is 0": make_fixed_inputs(
            [[1], [2]], [3, -1], [1, 2, 3], [[0, 1], [2, 0]]
        ),
    },
    mistakes={
        "Both faults are still there. Compare each factor with chapter 3's equation.": (
            lambda X, r, v, Z: _backprop_hidden(X, r, v[:-1], np.maximum(Z, 0))
        ),
        "One fault is mended. Now, which entry of v is the bias?": (
            lambda X, r, v, Z: _backprop_hidden(X, r, v[:-1], Z > 0)
        ),
        "One fault is mended. Now, does the chain rule call for g, or for its slope?": (
            lambda X, r, v, Z: _backprop_hidden(X, r, v[1:], np.maximum(Z, 0))
        ),
    },
)
