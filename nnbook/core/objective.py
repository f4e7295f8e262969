"""The training objective: the mean loss plus the penalties."""

import numpy as np

from nnbook.core.losses import Loss, evaluate_loss, squared_error
from nnbook.core.network import Network, Seed


class Objective:
    """J = L + l1 * sum(abs(w)) + (l2 / 2) * sum(w ** 2), and its gradient. Biases are exempt.

    Call ``load(X, y)`` to choose the rows, then ``evaluate()`` as often as the weights change.

    Parameters
    ----------
    network : Network
    loss : {squared_error, cross_entropy, cross_entropy_last_fixed}
    l1, l2 : float
        The strengths of the lasso and ridge penalties.
    dropout : float
        The probability that a hidden unit is dropped, for one row in one step.
    rng : int or numpy.random.Generator, optional
        Draws dropout's masks.
    """

    def __init__(
        self,
        network: Network,
        loss: Loss = squared_error,
        l1: float = 0.0,
        l2: float = 0.0,
        dropout: float = 0.0,
        rng: Seed = None,
    ) -> None:
        if not 0 <= dropout < 1:
            raise ValueError(f"dropout must be at least 0 and less than 1, not {dropout}.")
        self.network, self.loss = network, loss
        self.l1, self.l2, self.dropout = float(l1), float(l2), float(dropout)
        self.rng = np.random.default_rng(rng)

        self.gradient = np.zeros_like(network.theta)
        self.gradients = network.as_layers(self.gradient)
        self.is_weight = np.ones_like(network.theta)
        for layer in network.as_layers(self.is_weight):
            layer[:, 0] = 0
        self.batch, self.y = network.make_batch(0), np.empty(0)
        self.sample_weight: np.ndarray | None = None

    def load(self, X: np.ndarray, y: np.ndarray, sample_weight: np.ndarray | None = None) -> None:
        """Use these rows: features of shape (N, K), and targets and weights of shape (N,)."""
        if X.shape != (y.size, self.network.feature_count):
            raise ValueError(
                f"X must have shape (N, {self.network.feature_count}) and y shape (N,), "
                f"not {X.shape} and {y.shape}."
            )
        if len(X) != len(self.y):
            self.batch = self.network.make_batch(len(X))
        self.batch.load(X)
        self.y, self.sample_weight = y.ravel(), sample_weight

    def evaluate(self) -> tuple[float, np.ndarray]:
        """J and its gradient at the network's weights. The next call overwrites the gradient."""
        masks = [self.draw_mask(h) for h in self.batch.units[1:]] if self.dropout else ()
        outputs = self.network.forward(self.batch, True, masks)
        value, delta = evaluate_loss(self.loss, outputs, self.y, self.sample_weight)
        self.network.backward(self.batch, delta.astype(outputs.dtype, copy=False), self.gradients)

        if self.l1 or self.l2:
            w = self.network.theta * self.is_weight
            if self.l1:
                value += self.l1 * float(np.abs(w).sum())
                self.gradient += self.l1 * np.sign(w)
            if self.l2:
                value += self.l2 / 2 * float(w.dot(w))
                self.gradient += self.l2 * w
        return value, self.gradient

    def draw_mask(self, h: np.ndarray) -> np.ndarray:
        """Zero for a dropped unit; the others are scaled up, so that the mean is unchanged."""
        keep_mask = self.rng.random(h.shape, np.float32) >= self.dropout
        return keep_mask * h.dtype.type(1 / (1 - self.dropout))
