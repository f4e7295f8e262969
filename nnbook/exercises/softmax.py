"""Chapter 10: softmax and cross-entropy. Logits have a row for each data row."""

import numpy as np

from nnbook.core import losses
from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import make_fixed_inputs, make_normal_inputs


def _compute_softmax(F: np.ndarray) -> np.ndarray:
    return losses.softmax(F.T).T  # the core has a row for each class


def _compute_naive_softmax(F: np.ndarray) -> np.ndarray:
    return np.exp(F) / np.exp(F).sum(axis=1, keepdims=True)


tempered = Exercise(
    # The last row overflows a naive softmax.
    inputs=lambda rng: (rng.normal(size=(4, 3)) + [[0], [0], [0], [5000]], rng.uniform(1.5, 3)),
    solution=lambda F, tau: _compute_softmax(F / tau),
    boundary_cases={
        "one logit far above the others": make_fixed_inputs([[2000, 0, 0]], 1.0),
        "one logit far below the others": make_fixed_inputs([[0, 1, -2000]], 1.0),
        "logits that are all very negative": make_fixed_inputs([[-3000, -3001], [1, 2]], 1.0),
        "a temperature near 0": make_fixed_inputs([[2, 1, -1], [0.5, 0.501, 0]], 0.001),
        "a high temperature": make_fixed_inputs([[2000, 0, -1000]], 1000.0),
        "equal logits": make_fixed_inputs([[7, 7, 7, 7]], 0.5),
    },
    mistakes={
        "Divide the logits by the temperature: yours are multiplied by it.": (
            lambda F, tau: _compute_softmax(F * tau)
        ),
        "Your columns sum to 1, but each row should. Sum along `axis=1`.": (
            lambda F, tau: losses.softmax(F / tau)
        ),
        "The temperature has no effect on your answer.": lambda F, tau: _compute_softmax(F),
        "A row of large logits overflowed. Subtract each row's largest logit first.": (
            lambda F, tau: _compute_naive_softmax(F / tau)
        ),
        "Subtract each row's own largest logit, not the largest in the whole matrix.": (
            lambda F, tau: _compute_naive_softmax((F - F.max()) / tau)
        ),
        "Subtracting a row's mean can still overflow. Subtract its largest logit.": (
            lambda F, tau: _compute_naive_softmax((F - F.mean(axis=1, keepdims=True)) / tau)
        ),
    },
)

one_output_fewer = Exercise(
    inputs=lambda rng: (rng.normal(size=(4, 6)),),
    solution=lambda V: V[:-1] - V[-1],
    boundary_cases={
        "two classes": make_normal_inputs((2, 3)),
        "a square matrix": make_normal_inputs((3, 3)),
        "more classes than columns": make_normal_inputs((5, 2)),
    },
    mistakes={
        "Dropping the last row changes the probabilities. Subtract it from the others first.": (
            lambda V: V[:-1]
        ),
        "Nearly: now leave out the last row, which is all zeros.": lambda V: V - V[-1],
        "That fixes the first class's logit at zero. We want the last's.": lambda V: V[1:] - V[0],
        "The biases, in column 0, need the same subtraction as the weights.": (
            lambda V: V[:-1] - np.r_[0, V[-1, 1:]]
        ),
    },
)


def _evaluate_loss(F: np.ndarray, T: np.ndarray) -> tuple[float, np.ndarray]:
    return -np.sum(T * losses.log_softmax(F.T).T) / len(F), (_compute_softmax(F) - T) / len(F)


soft_targets = Exercise(
    inputs=lambda rng: (rng.normal(size=(5, 3)), rng.dirichlet(np.ones(3), size=5)),
    solution=_evaluate_loss,
    boundary_cases={
        "a single row": make_fixed_inputs([[1, 2, -1]], [[0.7, 0.3, 0]]),
        "targets of 0 and 1": make_fixed_inputs([[1, 2], [3, -1]], [[1, 0], [0, 1]]),
        "probabilities that equal the targets": make_fixed_inputs([[3, 3, 3, 3]], [[0.25] * 4]),
    },
    mistakes={
        "The loss is a mean over the rows, so its gradient is divided by N too.": (
            lambda F, T: (_evaluate_loss(F, T)[0], _compute_softmax(F) - T)
        ),
        "Sum over the classes and average over the rows: yours averages over both.": (
            lambda F, T: (_evaluate_loss(F, T)[0] / F.shape[1], _evaluate_loss(F, T)[1])
        ),
        "Use every entry of `T`, not only the largest in each row.": (
            lambda F, T: _evaluate_loss(F, np.eye(3)[T.argmax(axis=1)])
        ),
    },
)
