"""The network: its weights, the forward pass and the backward pass."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from nnbook.core.activations import ACTIVATIONS

Seed = int | np.random.Generator | None

# The variance of a layer's initial weights.
INITIALIZERS = {
    "he": lambda fan_in, fan_out: 2 / fan_in,
    "xavier": lambda fan_in, fan_out: 2 / (fan_in + fan_out),
}

PREDICTION_BLOCK_ROWS = 1024  # a block of this size fits in the CPU cache


class Batch:
    """Buffers for the forward and backward passes, allocated once and reused at every step.

    Each matrix has a row for each unit and a column for each data row. Row 0 of ``h[l]`` is the
    constant 1 that the biases multiply, and layer 0 holds the inputs.
    """

    def __init__(self, network: Network, rows: int) -> None:
        dtype = network.theta.dtype
        self.h = [np.ones((1 + size, rows), dtype) for size in network.sizes[:-1]]
        self.units = [h[1:] for h in self.h]  # views without the constant
        self.slope: dict[int, np.ndarray] = {}  # dh/dz of each hidden layer

    def load(self, X: np.ndarray) -> None:
        """Copy in the features X, of shape (rows, K)."""
        self.units[0][...] = X.T


class Network:
    """A fully connected network, with no activation on its outputs.

    Parameters
    ----------
    sizes : sequence of int
        The number of inputs, of units in each hidden layer, and of outputs.
    activation : {"relu", "tanh", "logistic", "identity"}
    rng : int or numpy.random.Generator, optional
        Draws the initial weights, layer by layer. Biases start at zero.
    start : {"he", "xavier"}, optional
        By default He initialisation for ReLU, and Xavier initialisation for the others.
    dtype : float64 or float32

    Attributes
    ----------
    theta : ndarray
        Every parameter in one vector, so that an optimiser updates them all at once.
    weights : list of ndarray
        Views of ``theta``, as a (units, 1 + inputs) matrix for each layer. Column 0
        holds the biases.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        activation: str = "relu",
        rng: Seed = None,
        start: str | None = None,
        dtype: DTypeLike = np.float64,
    ) -> None:
        if activation not in ACTIVATIONS:
            raise ValueError(f"activation must be one of {list(ACTIVATIONS)}, not {activation!r}.")
        self.sizes, self.feature_count = tuple(sizes), sizes[0]
        self.activation = activation
        self.theta = np.zeros(sum(units * (1 + inputs) for inputs, units in pairwise(sizes)), dtype)
        self.weights = self.as_layers(self.theta)

        rng = np.random.default_rng(rng)
        variance = INITIALIZERS[start or ("he" if activation == "relu" else "xavier")]
        for W, (inputs, units) in zip(self.weights, pairwise(sizes), strict=True):
            W[:, 1:] = rng.normal(0, np.sqrt(variance(inputs, units)), (units, inputs))

    @classmethod
    def from_weights(cls, weights: Sequence[np.ndarray], activation: str = "relu") -> Network:
        """A network with a copy of these (units, 1 + inputs) matrices as its weights."""
        sizes = [weights[0].shape[1] - 1, *(len(W) for W in weights)]
        network = cls(sizes, activation, dtype=np.result_type(*weights, np.float32))
        if [W.shape for W in weights] != [W.shape for W in network.weights]:
            raise ValueError(
                f"weights has the shapes {[W.shape for W in weights]}. Each layer needs a bias "
                "column, and a column for each unit below it."
            )
        network.theta[:] = np.concatenate([W.ravel() for W in weights])
        return network

    def as_layers(self, vector: np.ndarray) -> list[np.ndarray]:
        """View a vector that is laid out like theta as one matrix for each layer."""
        layers, start = [], 0
        for inputs, units in pairwise(self.sizes):
            end = start + units * (1 + inputs)
            layers.append(vector[start:end].reshape(units, 1 + inputs))
            start = end
        return layers

    def make_batch(self, row_count: int) -> Batch:
        """Allocate the buffers for this many rows."""
        return Batch(self, row_count)

    def forward(
        self, batch: Batch, training: bool = False, masks: Sequence[np.ndarray] = ()
    ) -> np.ndarray:
        """The outputs for a loaded batch, of shape (outputs, rows).

        In training it stores the derivatives that ``backward`` needs, and applies dropout's masks.
        """
        g = ACTIVATIONS[self.activation]
        for layer, W in enumerate(self.weights[:-1], start=1):
            z = np.matmul(W, batch.h[layer - 1], out=batch.units[layer])
            h = g.apply(z)
            if training:
                batch.slope[layer] = g.derivative(h)
            if masks:
                h *= masks[layer - 1]
                batch.slope[layer] = batch.slope[layer] * masks[layer - 1]
        return self.weights[-1].dot(batch.h[-1])

    def backward(self, batch: Batch, delta: np.ndarray, gradients: list[np.ndarray]) -> np.ndarray:
        """Propagate delta = dL/dz back from the outputs, and fill in each layer's dL/dW."""
        for layer in reversed(range(len(self.weights))):
            delta.dot(batch.h[layer].T, out=gradients[layer])
            if layer > 0:
                delta = self.weights[layer].T.dot(delta)[1:]  # the constant 1 has no gradient
                delta *= batch.slope[layer]
        return delta  # of the first layer, for a subclass that learns its inputs too

    def predict(self, X: np.ndarray) -> np.ndarray:
        """The outputs for inputs of shape (N, K), as an array of shape (N, outputs)."""
        if X.ndim != 2 or X.shape[1] != self.feature_count:
            raise ValueError(f"X must have shape (N, {self.feature_count}), not {X.shape}.")
        outputs = np.empty((self.sizes[-1], len(X)), self.theta.dtype)
        for start in range(0, len(X), PREDICTION_BLOCK_ROWS):
            rows = X[start : start + PREDICTION_BLOCK_ROWS]
            if start == 0 or len(rows) < PREDICTION_BLOCK_ROWS:
                batch = self.make_batch(len(rows))
            batch.load(rows)
            outputs[:, start : start + PREDICTION_BLOCK_ROWS] = self.forward(batch)
        return outputs.T

    # Saved models hold this state. Rebuilding from it makes theta and weights share memory again.
    def __getstate__(self) -> dict[str, Any]:
        return {"weights": self.weights, "activation": self.activation}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ = Network.from_weights(**state).__dict__
