import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from nnbook.estimators import NetworkClassifier, NetworkRegressor

rng = np.random.default_rng(0)
X = rng.normal(size=(120, 3))
y = X[:, 0] + np.abs(X[:, 1]) + rng.normal(0, 0.3, 120)
labels = np.digitize(y, [0.3, 1.2])
counts = rng.integers(0, 4, 120)


def predict_values(model):
    return getattr(model, "predict_proba", model.predict)(X)


@pytest.mark.parametrize(
    "params",
    [{"batch_size": None}, {"optimizer": "lbfgs"}, {"optimizer": "lbfgs", "l2": 0.01}],
)
@pytest.mark.parametrize(
    ("model", "target"),
    [
        (NetworkRegressor(), y),
        (NetworkClassifier(), labels),
        (NetworkClassifier(outputs="all_but_one"), labels),
    ],
)
def test_integer_weights_equal_repeated_rows(model, target, params):
    model = type(model)(**model.get_params() | params | {"epochs": 15, "random_state": 0})
    expected = predict_values(model.fit(X.repeat(counts, axis=0), target.repeat(counts)))
    for scale in 1, 1e-3, 1e6:
        actual = predict_values(model.fit(X, target, sample_weight=scale * counts))
        assert_allclose(actual, expected, atol=1e-7)


@pytest.mark.parametrize("early_stopping", [False, True])
def test_mini_batches_minimise_the_weighted_loss(early_stopping):
    features, target = rng.normal(size=(2000, 1)), np.arange(2000) % 2
    model = NetworkRegressor((), early_stopping=early_stopping, epochs=40, random_state=0)
    model.fit(features, target, sample_weight=1 + 8 * target)
    assert model.predict(features).mean() == pytest.approx(0.9, abs=0.05)


def test_zero_weight_removes_a_level_and_a_class():
    table = pd.DataFrame({"group": pd.Categorical(list("abc") * 10)})
    model = NetworkClassifier(epochs=2).fit(table, list("xyz") * 10, [1, 1, 0] * 10)
    assert model.classes_.tolist() == ["x", "y"] and model.levels_ == {0: ["a", "b"]}


def test_early_stopping_does_not_reorder_the_callers_weights():
    weights = np.arange(1.0, 121)
    NetworkRegressor(epochs=1, early_stopping=True).fit(X, y, weights)
    assert weights.tolist() == list(range(1, 121))


@pytest.mark.parametrize("weights", [-counts, counts[1:], 0 * counts, counts * np.nan])
def test_invalid_weights_raise(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        NetworkRegressor().fit(X, y, sample_weight=weights)
