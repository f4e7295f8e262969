import numpy as np
import pytest

from nnbook import core
from nnbook.core import Network, Objective, gradient_error

LOSSES = {
    "squared": (core.squared_error, 1),
    "softmax": (core.cross_entropy, 4),
    "last fixed": (core.cross_entropy_last_fixed, 3),
}


def make_problem(activation="tanh", loss="squared", hidden=(5,), **params):
    rng = np.random.default_rng(0)
    loss_function, output_count = LOSSES[loss]
    network = Network([3, *hidden, output_count], activation, rng)
    network.theta += rng.normal(0, 0.3, network.theta.size)  # away from non-differentiable points
    X = rng.normal(size=(11, 3))
    y = rng.normal(size=11) if loss == "squared" else rng.integers(4, size=11)
    return Objective(network, loss_function, rng=rng, **params), X, y


@pytest.mark.parametrize("dropout", [0, 0.4])
@pytest.mark.parametrize("hidden", [(), (5,), (5, 4), (4, 5, 3, 4)])
@pytest.mark.parametrize(("l1", "l2"), [(0, 0), (0.1, 0), (0, 0.2), (0.1, 0.2)])
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", core.ACTIVATIONS)
def test_backpropagation_matches_finite_differences(activation, loss, l1, l2, hidden, dropout):
    assert (
        gradient_error(*make_problem(activation, loss, hidden, l1=l1, l2=l2, dropout=dropout))
        < 1e-7
    )


def test_gradient_check_detects_wrong_derivative(monkeypatch):
    wrong = core.ACTIVATIONS["tanh"]._replace(derivative=lambda h: 1 - h)
    monkeypatch.setitem(core.ACTIVATIONS, "tanh", wrong)
    assert gradient_error(*make_problem()) > 1e-2


def test_objective_is_mean_loss_plus_penalties_excluding_biases():
    objective, X, y = make_problem(l1=0.1, l2=0.2)
    W, V = objective.network.weights
    f = V[0, 0] + np.tanh(W[:, 0] + X @ W[:, 1:].T) @ V[0, 1:]
    w = np.concatenate([W[:, 1:].ravel(), V[0, 1:]])
    objective.load(X, y)
    expected = np.mean((y - f) ** 2) / 2 + 0.1 * np.abs(w).sum() + 0.2 / 2 * (w**2).sum()
    assert objective.evaluate()[0] == pytest.approx(expected)


def test_dropout_mask_has_requested_rate_and_unit_mean():
    mask = make_problem(dropout=0.3)[0].draw_mask(np.empty((200, 500)))
    assert np.mean(mask == 0) == pytest.approx(0.3, abs=0.01)
    assert mask.mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("loss", [core.cross_entropy, core.cross_entropy_last_fixed])
def test_large_logits_give_finite_loss(dtype, loss):
    logits = np.array([[900, -900], [-900, 900]], dtype)
    value, delta = loss(logits, np.array([0, 0]))
    assert value == pytest.approx(900)
    assert delta.dtype == dtype
    np.testing.assert_allclose(delta, [[0, -0.5], [0, 0.5]])
    np.testing.assert_allclose(core.softmax(logits).sum(axis=0), 1)


def test_logistic_is_accurate_and_does_not_overflow():
    z = np.array([-900, -2, 0, 3, 900.0])
    with np.errstate(over="raise"):
        h = core.ACTIVATIONS["logistic"].apply(z)
    np.testing.assert_allclose(h, [0, 1 / (1 + np.exp(2)), 0.5, 1 / (1 + np.exp(-3)), 1])


@pytest.mark.parametrize("loss", LOSSES)
def test_weighted_objective_equals_repeated_rows(loss):
    objective, X, y = make_problem(loss=loss, l2=0.1)
    counts = np.arange(11) % 3
    objective.load(X.repeat(counts, axis=0), y.repeat(counts))
    expected_value, gradient = objective.evaluate()
    expected_gradient = gradient.copy()
    objective.load(X, y, counts / counts.mean())
    value, gradient = objective.evaluate()
    assert value == pytest.approx(expected_value)
    np.testing.assert_allclose(gradient, expected_gradient)


def test_custom_loss_needs_no_weight_parameter():
    objective, X, y = make_problem()
    objective.loss = lambda outputs, y: core.squared_error(outputs, y)
    assert gradient_error(objective, X, y) < 1e-7
