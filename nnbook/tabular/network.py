"""The core's network, with entity embeddings, a learned scale per feature and a linear path."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnbook.core import Network, Objective
from nnbook.core.losses import Loss
from nnbook.core.network import Seed
from nnbook.tabular.config import Config
from nnbook.tabular.inputs import InputLayout, TabularBatch


class TabularNetwork(Network):
    """f = network(s * inputs) + linear(s * inputs), where s is the scale of each input's feature.

    ``theta`` holds the layers, then the linear path, the scales and the embedding table. All but
    the hidden layers start at zero, so that the first predictions are constant.
    """

    def __init__(
        self, layout: InputLayout, output_count: int, config: Config, rng: Seed = None
    ) -> None:
        self.layout, self.config = layout, config
        embedded = layout.embedded_features.repeat(config.embedding_size)
        self.input_features = np.r_[layout.component_features, layout.indicator_features, embedded]
        input_count = len(self.input_features)
        super().__init__(
            [input_count, *config.hidden, output_count], rng=rng, dtype=layout.means.dtype
        )
        self.feature_count = 1 + int(self.input_features.max())
        self.first_embedded_column = 1 + input_count - len(embedded)
        self.extra_shapes = [
            (output_count, 1 + input_count),
            (self.feature_count,),
            (layout.embedding_offsets[-1], config.embedding_size),
        ]
        self.extra_offsets = np.cumsum([self.theta.size, *map(np.prod, self.extra_shapes)])
        self.theta = np.pad(self.theta, (0, self.extra_offsets[-1] - self.theta.size))
        self.first_layer, *other_layers = self.as_layers(self.theta)
        self.linear_path, self.raw_scales, self.embedding_table = self.as_extras(self.theta)
        # Scaling a weight's column equals scaling its input, and saves a matrix product in the
        # backward pass. So the core's passes get a scaled copy of the first layer.
        self.weights = [self.first_layer.copy(), *other_layers]
        self.weights[-1][:] = 0
        self.column_scales = np.ones(1 + input_count, self.theta.dtype)  # column 0 is the bias

    def as_extras(self, vector: np.ndarray) -> list[np.ndarray]:
        """View a vector that is laid out like theta as the linear path, scales and embeddings."""
        parts = np.split(vector, self.extra_offsets)[1:-1]
        return [part.reshape(shape) for part, shape in zip(parts, self.extra_shapes, strict=True)]

    @property
    def scales(self) -> np.ndarray:
        """Each feature's scale. Under Adam, the factor multiplies its learning rate."""
        return 1 + self.config.scale_rate * self.raw_scales

    def make_batch(self, row_count: int) -> TabularBatch:
        return TabularBatch(self, row_count, self.layout)

    def forward(
        self, batch: Any, training: bool = False, masks: Sequence[np.ndarray] = ()
    ) -> np.ndarray:
        vectors = self.embedding_table[batch.embedding_rows]  # (features, rows, embedding size)
        batch.embeddings[:] = vectors.swapaxes(1, 2).reshape(batch.embeddings.shape)
        self.column_scales[1:] = self.scales[self.input_features]
        np.multiply(self.first_layer, self.column_scales, out=self.weights[0])
        self.scaled_linear_path = self.config.linear_gain * self.linear_path * self.column_scales
        return super().forward(batch, training, masks) + self.scaled_linear_path.dot(batch.h[0])

    def backward(self, batch: Any, delta: np.ndarray, gradients: list[np.ndarray]) -> np.ndarray:
        *d_layers, d_linear_path, d_scales, d_table = gradients
        first_delta = super().backward(batch, delta, d_layers)
        np.dot(self.config.linear_gain * delta, batch.h[0].T, out=d_linear_path)
        # So far these are the gradients of the products W * s. Apply the product rule.
        d_columns = np.einsum("uk,uk->k", d_layers[0], self.first_layer)
        d_columns += np.einsum("uk,uk->k", d_linear_path, self.linear_path)
        d_scales[:] = self.config.scale_rate * np.bincount(self.input_features, d_columns[1:])
        d_layers[0] *= self.column_scales
        d_linear_path *= self.column_scales
        if d_table.size:
            # An embedding's gradient is the sum of dL/d(input) over the rows that have its level.
            k, size = self.first_embedded_column, self.config.embedding_size
            d_inputs = self.weights[0][:, k:].T @ first_delta
            d_inputs += self.scaled_linear_path[:, k:].T.dot(delta)
            indices = size * batch.embedding_rows[:, None, :] + np.arange(size)[:, None]
            d_table[:] = 0
            np.add.at(d_table.reshape(-1), indices.ravel(), d_inputs.ravel())
        return first_delta


class TabularObjective(Objective):
    """The mean loss, plus a lasso penalty on the scales, which removes irrelevant features."""

    network: TabularNetwork

    def __init__(self, network: TabularNetwork, loss: Loss) -> None:
        super().__init__(network, loss)
        self.gradients += network.as_extras(self.gradient)
        linear_path, scales, _ = network.as_extras(self.is_weight)
        linear_path[:, 0] = scales[:] = 0  # exempt from weight decay

    def evaluate(self) -> tuple[float, np.ndarray]:
        value, gradient = super().evaluate()
        config, scales = self.network.config, self.network.scales
        self.gradients[-2] += config.scale_l1 * config.scale_rate * np.sign(scales)
        return value + config.scale_l1 * float(np.abs(scales).sum()), gradient
