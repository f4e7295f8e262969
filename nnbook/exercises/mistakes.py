"""Chapter 12: metrics from a confusion matrix, and cost-sensitive decisions."""

import numpy as np

from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import make_fixed_inputs


def _sample_confusion_matrix(rng: np.random.Generator) -> tuple[np.ndarray]:
    counts = rng.integers(1, 20, (4, 4)) + 40 * np.eye(4, dtype=int)
    counts[rng.integers(4)] = 0  # one class is never predicted
    return (counts,)


def _compute_f1(counts: np.ndarray) -> np.ndarray:
    return 2 * counts.diagonal() / (counts.sum(axis=0) + counts.sum(axis=1))


macro_f1 = Exercise(
    inputs=_sample_confusion_matrix,
    solution=lambda counts: _compute_f1(counts).mean(),
    boundary_cases={
        "two classes that are both predicted": lambda rng: (np.array([[50, 3], [7, 2]]),),
        "predictions that are all correct": lambda rng: (np.diag([5, 1, 9]),),
        "a class that is predicted, but never correctly": lambda rng: (
            np.array([[5, 2, 1], [3, 0, 1], [0, 4, 6]]),
        ),
    },
    mistakes={
        "The class that is never predicted must count as 0, and not be skipped.": (
            lambda counts: _compute_f1(counts)[counts.any(axis=1)].mean()
        ),
        "One class is never predicted, so its precision is 0/0. Use the form of F1 in counts.": (
            lambda counts: np.nan
        ),
        "That is the accuracy. Find each class's F1, and then their mean.": (
            lambda counts: counts.trace() / counts.sum()
        ),
    },
)

cheapest = Exercise(
    inputs=lambda rng: (rng.dirichlet(np.ones(3), 30), rng.uniform(1, 9, (3, 3)) * (1 - np.eye(3))),
    solution=lambda Q, M: (Q @ M.T).argmin(axis=1),
    boundary_cases={
        "a single row": make_fixed_inputs([[0.5, 0, 0.5]], [[0, 1, 4], [1, 0, 1], [4, 1, 0]]),
        "two classes": make_fixed_inputs([[0.8, 0.2], [0.95, 0.05]], [[0, 9], [1, 0]]),
        "a price for a correct decision": make_fixed_inputs(
            [[0.9, 0.1], [0.1, 0.9]], [[5, 2], [1, 3]]
        ),
        "five classes": lambda rng: (rng.dirichlet(np.ones(5), 12), 1 - np.eye(5)),
    },
    mistakes={
        "`M` has a row for each decision and a column for each actual class: transpose it.": (
            lambda Q, M: (Q @ M).argmin(axis=1)
        ),
        "That is the dearest decision. We want the cheapest.": (
            lambda Q, M: (Q @ M.T).argmax(axis=1)
        ),
        "That is the most probable class, which ignores the prices.": lambda Q, M: Q.argmax(axis=1),
    },
)


def _compute_squared_errors(Q: np.ndarray, y: np.ndarray) -> np.ndarray:
    return (Q - np.eye(Q.shape[1])[y]) ** 2


brier = Exercise(
    inputs=lambda rng: (rng.dirichlet(np.ones(3), 8), rng.integers(0, 3, 8)),
    solution=lambda Q, y: _compute_squared_errors(Q, y).sum(axis=1).mean(),
    boundary_cases={
        "a single row that is certain and wrong": lambda rng: (np.eye(3)[:1], np.array([2])),
        "two classes": lambda rng: (rng.dirichlet(np.ones(2), 3), np.array([0, 1, 1])),
        "classes that are absent from `y`": lambda rng: (
            rng.dirichlet(np.ones(4), 4),
            np.array([0, 2, 2, 0]),
        ),
    },
    mistakes={
        "Sum over the classes, and average over the rows only.": (
            lambda Q, y: _compute_squared_errors(Q, y).mean()
        ),
        "Every class counts, not only the true one.": (
            lambda Q, y: np.mean((1 - Q[np.arange(len(y)), y]) ** 2)
        ),
    },
)
