"""Chapter 16: a convolution along a sequence, and gradient clipping."""

import numpy as np

from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import make_fixed_inputs


def _apply_filter(x: np.ndarray, w: np.ndarray) -> np.ndarray:
    return np.maximum(0, w[0] + np.correlate(x, w[1:]))


feature_map = Exercise(
    inputs=lambda rng: (rng.normal(size=12), rng.normal(size=rng.integers(3, 6))),
    solution=_apply_filter,
    boundary_cases={
        "a filter of length 1": make_fixed_inputs([1, -2, 3], [1, 2]),
        "a filter as long as the sequence": make_fixed_inputs([1, -2, 3], [1, 2, -1, 4]),
        "a sequence that never activates the unit": make_fixed_inputs([5, 3, 3, 1], [0, -1, 1]),
    },
    mistakes={
        "The bias `w[0]` is missing.": lambda x, w: _apply_filter(x, np.r_[0, w[1:]]),
        "That is $z$. Apply the ReLU to it.": lambda x, w: w[0] + np.correlate(x, w[1:]),
        "The weights are back to front. `np.convolve` flips them, and a network does not.": (
            lambda x, w: _apply_filter(x, np.r_[w[0], w[:0:-1]])
        ),
    },
)

clip_gradient = Exercise(
    # `max_norm` falls on both sides of the gradient's norm, which is about 2.
    inputs=lambda rng: (rng.normal(size=(2, 3)), rng.uniform(0.1, 4)),
    solution=lambda gradient, max_norm: gradient * min(1, max_norm / np.linalg.norm(gradient)),
    boundary_cases={
        "a gradient of zero": make_fixed_inputs([0, 0, 0], 1.0),
        "a length that equals the limit": make_fixed_inputs([3, -4], 5.0),
        "a length just above the limit": make_fixed_inputs([3, -4], 4.99),
        "a length just below the limit": make_fixed_inputs([3, -4], 5.01),
        "a very long gradient": make_fixed_inputs([3e9, -4e9], 0.5),
        "a short gradient and a shorter limit": make_fixed_inputs([0.03, -0.04], 0.01),
    },
    mistakes={
        "Clipping each entry by itself changes the direction. Scale them all by one factor.": (
            lambda gradient, max_norm: gradient.clip(-max_norm, max_norm)
        ),
        "A gradient that is already short enough should be left as it is.": (
            lambda gradient, max_norm: gradient * max_norm / np.linalg.norm(gradient)
        ),
    },
)
