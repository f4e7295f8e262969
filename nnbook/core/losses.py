"""The losses. Each returns the mean loss L, and its derivative for every output of every row.

Outputs have a column for each data row: their shape is (outputs, N). Targets have shape (N,).
``sample_weight`` multiplies each row's loss. It has shape (N,), and a mean of 1 over the data set.
"""

from collections.abc import Callable

import numpy as np

Loss = Callable[..., tuple[float, np.ndarray]]


def squared_error(
    outputs: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | float = 1.0
) -> tuple[float, np.ndarray]:
    """Half the mean squared residual, and its derivative -(y - f) / N."""
    error = outputs[0] - y
    delta = error * (sample_weight / len(y))
    return 0.5 * float(error.dot(delta)), delta[None]


def log_softmax(logits: np.ndarray) -> np.ndarray:
    """The logarithms of the class probabilities, for logits of shape (C, N)."""
    shifted = logits - logits.max(axis=0)  # the same probabilities, and exp cannot overflow
    return shifted - np.log(np.exp(shifted).sum(axis=0))


def softmax(logits: np.ndarray) -> np.ndarray:
    """The class probabilities, for logits of shape (C, N): each column sums to one."""
    return np.exp(log_softmax(logits))


def cross_entropy(
    logits: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | float = 1.0
) -> tuple[float, np.ndarray]:
    """Mean cross-entropy of classes 0, 1, ..., and its derivative (probability - indicator) / N."""
    indicator = (y == np.arange(len(logits))[:, None]).astype(logits.dtype)
    log_probability = log_softmax(logits)
    delta = (np.exp(log_probability) - indicator) * (sample_weight / len(y))
    return -float(np.vdot(indicator * sample_weight, log_probability)) / len(y), delta


def append_zero_logit(logits: np.ndarray) -> np.ndarray:
    """Complete C - 1 logits with the last class's, which is fixed at zero."""
    return np.concatenate([logits, np.zeros_like(logits[:1])])


def cross_entropy_last_fixed(
    logits: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | float = 1.0
) -> tuple[float, np.ndarray]:
    """Cross-entropy for a network with C - 1 outputs."""
    loss, delta = cross_entropy(append_zero_logit(logits), y, sample_weight)
    return loss, delta[:-1]


def evaluate_loss(
    loss: Loss, outputs: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None
) -> tuple[float, np.ndarray]:
    """Call ``loss``. A custom loss needs its third parameter only if the rows have weights."""
    return loss(outputs, y) if sample_weight is None else loss(outputs, y, sample_weight)
