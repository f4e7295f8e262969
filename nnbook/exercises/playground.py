"""Chapter 13: features and dead units."""

import numpy as np

from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import make_fixed_inputs
from nnbook.scenes.shallow import compute_active_mask


def _sample_layer(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Sample 8 units and 30 rows. The biases range from always active to never active."""
    W = rng.normal(size=(8, 3))
    W[:, 0] = rng.permutation([-20, -20, -1, -0.5, 0, 0.5, 20, 20])
    return W, rng.uniform(-2, 2, size=(30, 2))


dead = Exercise(
    inputs=_sample_layer,
    solution=lambda W, X: ~compute_active_mask(W, X).any(axis=0),
    boundary_cases={
        "a unit whose highest pre-activation is exactly 0": make_fixed_inputs(
            [[-2, 1], [0, 0], [0, 1]], [[1], [2]]
        ),
        "a unit that is barely active, on one row": make_fixed_inputs(
            [[-1.9999, 1], [1.0001, -1]], [[1], [2], [1.5]]
        ),
        "a single row": make_fixed_inputs([[1, 1, 1], [1, -1, -1]], [[1, 2]]),
        "a single unit": make_fixed_inputs([[-9, 1, 1, 1]], [[1, 2, 3], [0, 1, 0]]),
    },
    mistakes={
        "That marks a unit that is inactive on *some* row. A dead one is inactive on them all.": (
            lambda W, X: ~compute_active_mask(W, X).all(axis=0)
        ),
        "That marks the living units.": lambda W, X: compute_active_mask(W, X).any(axis=0),
        "That leaves out the biases, in column 0.": lambda W, X: (X @ W[:, 1:].T <= 0).all(axis=0),
        "A ReLU's output and slope are 0 at a pre-activation of exactly 0 too.": (
            lambda W, X: (W[:, 0] + X @ W[:, 1:].T < 0).all(axis=0)
        ),
    },
)


def _encode_spiral(X: np.ndarray, direction: float = 1.0) -> np.ndarray:
    phase = np.arctan2(X[:, 1], X[:, 0]) - direction * 5.9 * np.hypot(X[:, 0], X[:, 1])
    return np.column_stack([np.cos(phase), np.sin(phase)])


spiral = Exercise(
    inputs=lambda rng: (rng.uniform(-2, 2, size=(6, 2)),),
    solution=_encode_spiral,
    boundary_cases={
        "points on the axes": make_fixed_inputs([[1, 0], [0, 1], [-1, 0], [0, -1]]),
        "a single point": make_fixed_inputs([[-0.3, 0.4]]),
        "two points": make_fixed_inputs([[-0.3, -0.4], [1, 2]]),
    },
    mistakes={
        "That winds the spiral further. Subtract the turn.": lambda X: _encode_spiral(X, -1),
        "`np.arctan2` takes $x_2$ first.": lambda X: _encode_spiral(X[:, ::-1]),
    },
)
