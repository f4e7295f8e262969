import copy
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from nnbook.core import Adam, Diverged, GradientDescent, Network, Objective, train

REFERENCE = Path(__file__).parents[1] / "reference"


def test_gradient_descent_matches_r_reference():
    run = json.loads((REFERENCE / "descent.json").read_text(encoding="utf-8"))
    data = pd.read_csv(REFERENCE / "descent_data.csv")
    values = data[["x1", "x2", "y"]]
    values = ((values - values.mean()) / values.std()).to_numpy()
    rows = {name: values[data["split"] == name] for name in ("train", "test")}
    network = Network.from_weights([np.array(run["initial"]["w"]), np.array([run["initial"]["v"]])])
    optimizer = GradientDescent(run["learning_rate"])

    errors = {}
    epochs = train(Objective(network), rows["train"][:, :2], rows["train"][:, 2], optimizer, 2000)
    for epoch, _ in enumerate(epochs, start=1):
        errors[str(epoch)] = {
            name: np.mean((network.predict(part[:, :2])[:, 0] - part[:, 2]) ** 2)
            for name, part in rows.items()
        }

    for epoch, expected in run["mse_after_epoch"].items():
        assert errors[epoch] == pytest.approx(expected, abs=1e-8, rel=0)
    np.testing.assert_allclose(network.weights[0], run["final"]["w"], atol=1e-8, rtol=0)
    np.testing.assert_allclose(network.weights[1][0], run["final"]["v"], atol=1e-8, rtol=0)


def test_adam_matches_published_update():
    theta, expected, m, s = np.zeros(4), np.zeros(4), 0, 0
    adam = Adam(0.1)
    for t, g in enumerate(np.random.default_rng(0).normal(size=(30, 4)) * [1, 9, 1e-8, 0], start=1):
        m, s = 0.9 * m + 0.1 * g, 0.999 * s + 0.001 * g**2
        expected -= 0.1 * (m / (1 - 0.9**t)) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
        adam.step(theta, g, 0.1)
    np.testing.assert_allclose(theta, expected, rtol=1e-10)


def test_momentum_accumulates_gradients():
    theta, optimizer = np.zeros(1), GradientDescent(0.1, momentum=0.5)
    for _ in range(3):
        optimizer.step(theta, np.ones(1), 0.1)
    assert theta[0] == pytest.approx(-0.1 * (1 + 1.5 + 1.75))


def test_weight_decay_follows_schedule_and_excludes_bias():
    network = Network.from_weights([np.array([[2.0, 1.0]])])
    X, y = np.zeros((3, 1)), np.full(3, 2.0)  # a perfect fit: the gradient is zero
    list(train(Objective(network), X, y, GradientDescent(0.5), 2, None, "cosine", weight_decay=1))
    np.testing.assert_allclose(network.theta, [2, (1 - 0.5) * (1 - 0.25)])


def test_epoch_uses_each_row_once():
    network = Network.from_weights([np.zeros((1, 2))])
    y = np.arange(33.0)
    (loss,) = train(Objective(network), np.zeros((33, 1)), y, GradientDescent(0), 1, 32, rng=0)
    assert loss == pytest.approx(np.mean(y**2) / 2)


def test_divergence_in_final_step_raises():
    X = np.random.default_rng(0).normal(size=(20, 2))
    with pytest.raises(Diverged, match="epoch 1"):
        list(train(Objective(Network([2, 4, 1], rng=0)), X, X[:, 0], GradientDescent(1e6), 1))


@pytest.mark.parametrize(("start", "variance"), [("he", 2 / 300), ("xavier", 2 / 400)])
def test_initial_weights_have_expected_variance(start, variance):
    (W,) = Network([300, 100], rng=0, start=start).weights
    assert W[:, 1:].var() == pytest.approx(variance, rel=0.03)
    assert not W[:, 0].any()


@pytest.mark.parametrize("copy_network", [copy.deepcopy, lambda n: pickle.loads(pickle.dumps(n))])
def test_copied_network_is_independent_and_shares_theta_with_weights(copy_network):
    network = Network([2, 3, 1], rng=0)
    network_copy = copy_network(network)
    network_copy.theta[:] = 7
    assert (network_copy.weights[1] == 7).all()
    assert (network.theta != 7).all()


@pytest.mark.parametrize("row_count", [1, 1024, 2500])
def test_blockwise_prediction_matches_formula(row_count):
    network, X = Network([2, 3, 1], rng=0), np.random.default_rng(1).normal(size=(row_count, 2))
    W, V = network.weights
    expected = np.maximum(0, X @ W[:, 1:].T) @ V[:, 1:].T
    np.testing.assert_allclose(network.predict(X), expected, atol=1e-12)
