import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss, root_mean_squared_error

from nnbook.estimators import NetworkClassifier, NetworkRegressor

rng = np.random.default_rng(0)
X, X_test = rng.normal(size=(300, 20)), rng.normal(size=(2000, 20))
noise, noise_test = rng.normal(size=300), rng.normal(size=2000)
with_both_solvers = pytest.mark.parametrize("optimizer", ["adam", "lbfgs"])


@with_both_solvers
def test_default_regressor_does_not_overfit_noise(optimizer):
    model = NetworkRegressor(optimizer=optimizer, random_state=0).fit(X, noise)
    assert root_mean_squared_error(noise_test, model.predict(X_test)) < 1.1 * noise_test.std()


@with_both_solvers
def test_default_classifier_is_not_confident_on_noise(optimizer):
    model = NetworkClassifier(optimizer=optimizer, random_state=0).fit(X, noise > 0)
    assert log_loss(noise_test > 0, model.predict_proba(X_test)) < 1.1 * np.log(2)


@pytest.mark.parametrize(
    "params",
    [
        {},
        {"optimizer": "lbfgs"},
        {"hidden": (16,) * 4},
        {"hidden": (6,), "activation": "logistic", "optimizer": "lbfgs"},
    ],
)
def test_default_penalty_preserves_a_nonlinear_signal(params):
    model = NetworkRegressor(random_state=0, **params).fit(X[:, :2], X[:, 0] * X[:, 1])
    assert model.score(X_test[:, :2], X_test[:, 0] * X_test[:, 1]) > 0.9


@with_both_solvers
def test_defaults_fit_20_rows(optimizer):
    features, y = X[:20, :2], X[:20, 0] + 0.3 * noise[:20]
    regressor = NetworkRegressor(optimizer=optimizer, random_state=0).fit(features, y)
    linear_r2 = LinearRegression().fit(features, y).score(X_test[:, :2], X_test[:, 0])
    assert regressor.score(X_test[:, :2], X_test[:, 0]) > linear_r2 - 0.1
    classifier = NetworkClassifier(optimizer=optimizer, random_state=0).fit(features, y > 0)
    assert classifier.score(X_test[:, :2], X_test[:, 0] > 0) > 0.8


@pytest.mark.parametrize("repeat_count", [1, 50])
def test_default_classifier_learns_a_truth_table(repeat_count):
    features = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (repeat_count, 1))
    y = features[:, 0] ^ features[:, 1]
    probabilities = NetworkClassifier(random_state=0).fit(features, y).predict_proba(features)
    assert log_loss(y, probabilities) < 0.1


def test_duplicate_rows_do_not_lower_the_penalty():
    model = NetworkRegressor(epochs=40, random_state=0)
    expected = model.fit(X, X[:, 0] + 0.5 * noise).l2_
    actual = model.fit(np.tile(X, (2, 1)), np.tile(X[:, 0] + 0.5 * noise, 2)).l2_
    assert actual == pytest.approx(expected)


def test_selected_penalty_reproduces_the_fit():
    model = NetworkRegressor(epochs=20, random_state=0).fit(X, noise)
    explicit = NetworkRegressor(epochs=20, l2=model.l2_, random_state=0).fit(X, noise)
    assert model.l2_ > 0 and len(model.loss_curve_) == 20 and model.validation_curve_ == []
    np.testing.assert_array_equal(model.predict(X), explicit.predict(X))


@pytest.mark.parametrize(
    "params", [{"l1": 0.01}, {"weight_decay": 0.1}, {"dropout": 0.2}, {"early_stopping": True}]
)
def test_explicit_regulariser_disables_automatic_l2(params):
    actual = NetworkRegressor(epochs=5, random_state=0, **params).fit(X, noise)
    expected = NetworkRegressor(epochs=5, random_state=0, l2=0, **params).fit(X, noise)
    np.testing.assert_array_equal(actual.predict(X), expected.predict(X))
