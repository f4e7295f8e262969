import numpy as np
import pytest

from nnbook.core import Network, cross_entropy, gradient_error, squared_error
from nnbook.tabular.config import Config
from nnbook.tabular.inputs import make_layout
from nnbook.tabular.intervals import laplace_loss
from nnbook.tabular.network import TabularNetwork, TabularObjective

CONFIG = Config(hidden=(5, 4), bin_count=3, max_one_hot_levels=3, embedding_size=2, scale_l1=0.1)
LEVEL_COUNTS = [0, 3, 5, 0, 4]
rng = np.random.default_rng(0)
X = np.column_stack(
    [rng.integers(0, count + 1, 30) if count else rng.normal(size=30) for count in LEVEL_COUNTS]
)


def make_network(columns=range(5), output_count=1):
    layout = make_layout(X[:, columns], [LEVEL_COUNTS[index] for index in columns], CONFIG)
    network = TabularNetwork(layout, output_count, CONFIG, rng=0)
    network.theta += np.random.default_rng(1).normal(0, 0.1, network.theta.size)
    return network


@pytest.mark.parametrize("columns", [[0], [1], [2], [0, 1, 2, 3, 4]])
@pytest.mark.parametrize(
    ("loss", "output_count", "y"),
    [
        (squared_error, 1, rng.normal(size=30)),
        (cross_entropy, 3, rng.integers(3, size=30)),
        (laplace_loss, 1, rng.random(30)),
    ],
)
def test_gradient_matches_finite_differences(columns, loss, output_count, y):
    objective = TabularObjective(make_network(columns, output_count), loss)
    assert gradient_error(objective, X[:, columns], y) < 1e-7


def test_outputs_match_formula():
    network = make_network()
    batch = network.make_batch(30)
    batch.load(X)
    codes = X.astype(int)
    embeddings = [network.embedding_table[codes[:, 2]], network.embedding_table[6 + codes[:, 4]]]
    inputs = np.hstack([batch.components.T, codes[:, [1]] == [1, 2, 3], *embeddings])
    inputs *= network.scales[[0] * 4 + [3] * 4 + [1] * 3 + [2] * 2 + [4] * 2]
    expected = Network.from_weights(network.as_layers(network.theta)).predict(inputs)
    expected += CONFIG.linear_gain * Network.from_weights([network.linear_path]).predict(inputs)
    np.testing.assert_allclose(network.predict(X), expected)


def test_components_are_centred_and_rise_across_their_bins():
    x = np.array([[0.0], [1], [3], [7]])
    batch = TabularNetwork(make_layout(x, [0], CONFIG), 1, CONFIG).make_batch(4)
    batch.load(x)
    ramps = CONFIG.component_range * np.triu(np.ones((3, 4)), 1)
    expected = np.vstack([x.T, ramps])
    np.testing.assert_allclose(batch.components, expected - expected.mean(axis=1, keepdims=True))
