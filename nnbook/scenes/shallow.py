"""Shared by several chapters: the network of chapters 1 to 3, with one hidden layer of ReLUs.

X is (N, K), W is (P, K + 1) and v is (P + 1,), with the biases first.
"""

import numpy as np


def with_ones(A: np.ndarray) -> np.ndarray:
    """Prepend a column of ones to ``A``, for the bias terms."""
    return np.column_stack([np.ones(len(A)), A])


def relu(z: np.ndarray) -> np.ndarray:
    """max(0, z), element-wise."""
    return np.maximum(0, z)


def forward(X: np.ndarray, W: np.ndarray, v: np.ndarray) -> tuple[np.ndarray, ...]:
    """The pre-activations Z, the activations H and the predictions f."""
    Z = with_ones(X) @ W.T
    H = relu(Z)
    return Z, H, with_ones(H) @ v


def loss(y: np.ndarray, f: np.ndarray) -> float:
    """Half the mean squared residual."""
    return 0.5 * float(np.mean((y - f) ** 2))


def rmse(y: np.ndarray, f: np.ndarray | float) -> float:
    """The root mean squared error."""
    return float(np.sqrt(np.mean((y - f) ** 2)))


def compute_active_mask(W: np.ndarray, X: np.ndarray) -> np.ndarray:
    """Whether each unit's z is positive on each row, as an array of shape (N, P)."""
    return W[:, 0] + X @ W[:, 1:].T > 0


def backward(
    X: np.ndarray, y: np.ndarray, v: np.ndarray, Z: np.ndarray, H: np.ndarray, f: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The gradients of the mean loss, shaped like W and v."""
    r = y - f
    Delta = -np.outer(r, v[1:]) * (Z > 0)
    return Delta.T @ with_ones(X) / len(y), -with_ones(H).T @ r / len(y)
