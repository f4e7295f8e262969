import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_wine
from sklearn.exceptions import DataConversionWarning, NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from nnbook.core import Diverged
from nnbook.datasets import computers_split
from nnbook.estimators import NetworkClassifier, NetworkRegressor

rng = np.random.default_rng(0)
X = rng.normal(size=(200, 2))
y = X[:, 0] + np.abs(X[:, 1]) + rng.normal(0, 0.1, 200)
labels = np.array(["low", "medium", "high"])[np.digitize(y, [0.3, 1.2])]
table = pd.DataFrame(X, columns=["a", "b"])


def make_regressor(**params):
    return NetworkRegressor(**{"epochs": 30, "l2": 0.0, "random_state": 0, **params})


def make_classifier(**params):
    return NetworkClassifier(**{"epochs": 30, "l2": 0.0, "random_state": 0, **params})


with_both_estimators = pytest.mark.parametrize(
    ("make_model", "target"), [(make_regressor, y), (make_classifier, labels)]
)


@parametrize_with_checks([NetworkRegressor(), NetworkClassifier()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_classifier_has_regressor_defaults():
    assert NetworkClassifier().get_params() == {**NetworkRegressor().get_params(), "outputs": "all"}


def test_defaults_fit_unscaled_tables():
    train, _ = computers_split()
    features, price = train.drop(columns="price"), train["price"]
    model = NetworkRegressor(random_state=0)
    assert model.fit(features[::2], price[::2]).score(features[1::2], price[1::2]) > 0.8
    diabetes = load_diabetes(return_X_y=True, scaled=False)
    linear_r2 = cross_val_score(LinearRegression(), *diabetes).mean()
    assert cross_val_score(model, *diabetes).mean() > linear_r2 - 0.02 > 0.45
    wine = load_wine(return_X_y=True)
    assert cross_val_score(NetworkClassifier(random_state=0), *wine).mean() > 0.95


def test_no_hidden_layer_equals_ridge_or_multinomial_regression():
    params = {"hidden": (), "optimizer": "lbfgs", "l2": 0.1, "standardize": False, "epochs": 200}
    ridge = Ridge(alpha=0.1 * len(X)).fit(X, y).predict(X)
    np.testing.assert_allclose(make_regressor(**params).fit(X, y).predict(X), ridge, atol=1e-3)
    expected = LogisticRegression(alpha=0.1 * len(X)).fit(X, labels).predict_proba(X)
    actual = make_classifier(**params).fit(X, labels).predict_proba(X)
    np.testing.assert_allclose(actual, expected, atol=1e-3)


@with_both_estimators
@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic"])
@pytest.mark.parametrize("batch_size", [None, 32])
def test_divergence_names_epoch_and_rate_and_leaves_model_unfitted(
    make_model, target, activation, batch_size
):
    model = make_model(activation=activation, batch_size=batch_size).fit(X, target)
    with pytest.raises(Diverged, match=r"epoch [1-6]: .*1e\+06"):
        model.set_params(optimizer="sgd", learning_rate=1e6).fit(X, target)
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_predictions_are_invariant_to_data_scale():
    raw = X * [1e6, 1e-3] + [5e6, 0]
    predicted = make_regressor().fit(raw, 200_000 + 1000 * y).predict(raw)
    np.testing.assert_allclose(predicted, 200_000 + 1000 * make_regressor().fit(X, y).predict(X))


def test_stop_reason_describes_termination():
    assert "still falling" in make_regressor(epochs=5).fit(X, y).stop_reason_
    assert "no longer" in make_regressor(hidden=(), epochs=300, l2=1).fit(X, y).stop_reason_
    assert "Converged" in make_regressor(hidden=(), optimizer="lbfgs").fit(X, y).stop_reason_
    assert "limit of 3" in make_regressor(optimizer="lbfgs", epochs=3).fit(X, y).stop_reason_


@with_both_estimators
def test_column_vector_target_equals_flat_target(make_model, target):
    with pytest.warns(DataConversionWarning):
        column = make_model().fit(X, target[:, None])
    np.testing.assert_array_equal(column.predict(X), make_model().fit(X, target).predict(X))


def test_reordered_columns_raise():
    with pytest.raises(ValueError, match=r"\['b', 'a'\].*\['a', 'b'\]"):
        make_regressor().fit(table, y).predict(table[["b", "a"]])


def test_constant_column_is_ignored():
    model = make_regressor().fit(table.assign(c=0.1), y)
    assert model.score(table.assign(c=0.1), y) > 0.9
    np.testing.assert_array_equal(*(model.predict(table.assign(c=c)) for c in (0.1, 1e6)))


def test_constant_target_is_predicted():
    np.testing.assert_allclose(make_regressor().fit(X, np.full(200, 0.7)).predict(X), 0.7)


@with_both_estimators
@pytest.mark.parametrize(
    ("features", "message"),
    [
        (table.assign(b=table["b"].mask(table.index == 7)), "'b'.*NaN.*row 7"),
        (table.assign(b=pd.array([1, None] * 100, "Int64")), "'b'.*NaN.*row 1"),
        (table.assign(b=pd.Categorical(["u", None] * 100)), "'b'.*NaN.*row 1"),
        (np.where(np.arange(200)[:, None] == 3, np.inf, X), "infinity in row 3"),
        (table.assign(b="tall"), "'b' holds text.*tall"),
        (np.full((200, 2), "tall"), "string"),
        (table.assign(b=pd.Timestamp("2020-01-01")), "'b' holds datetime"),
        (table[:0], "0 rows"),
        (X[:0], "0 sample"),
        (X[:5], "inconsistent numbers"),
        (X * 1e200, "too large"),
    ],
)
def test_invalid_features_raise(make_model, target, features, message):
    with pytest.raises(ValueError, match=message):
        make_model().fit(features, target)


@pytest.mark.parametrize(
    ("make_model", "target", "message"),
    [
        (make_regressor, np.where(y > 2, np.nan, y), "NaN"),
        (make_regressor, labels, "NetworkClassifier"),
        (make_classifier, ["a"] * 200, "one class"),
        (make_classifier, np.array(["a", None] * 100), "missing label"),
        (make_classifier, np.array(["a", 1] * 100, object), "mixes"),
        (make_classifier, y, "continuous"),
    ],
)
def test_invalid_targets_raise(make_model, target, message):
    with pytest.raises(ValueError, match=message):
        make_model().fit(X, target)


@pytest.mark.parametrize(
    "params",
    [
        {"hidden": 8},
        {"hidden": (8, 0)},
        {"activation": "sigmoid"},
        {"learning_rate": -1},
        {"epochs": 0},
        {"batch_size": 2.5},
        {"dropout": 1},
        {"l2": np.nan},
        {"l2": np.inf},
        {"l2": "automatic"},
        {"early_stopping": "yes"},
        {"momentum": 0.9},
    ],
)
def test_invalid_hyperparameters_raise(params):
    with pytest.raises(ValueError, match=next(iter(params))) as error:
        make_regressor(**params).fit(X, y)
    assert repr(*params.values()) in str(error.value)


@pytest.mark.parametrize("conflict", [{"l1": 0.1}, {"dropout": 0.1}, {"batch_size": 32}])
def test_lbfgs_rejects_incompatible_hyperparameters(conflict):
    with pytest.raises(ValueError, match=f"smooth, fixed objective.*{next(iter(conflict))}"):
        make_regressor(optimizer="lbfgs", **conflict).fit(X, y)


@pytest.mark.parametrize("batch_size", [32, 1000])
def test_uneven_and_oversized_batches_train(batch_size):
    curve = make_regressor(batch_size=batch_size).fit(X[:33], y[:33]).loss_curve_
    assert curve[-1] < curve[0] / 2


@pytest.mark.parametrize("outputs", ["all", "all_but_one"])
@pytest.mark.parametrize("early_stopping", [False, True])
def test_string_labels_are_preserved(outputs, early_stopping):
    model = make_classifier(outputs=outputs, early_stopping=early_stopping, epochs=100).fit(
        X, labels
    )
    assert model.network_.sizes[-1] == (3 if outputs == "all" else 2)
    assert model.score(X, labels) > 0.85
    assert (model.classes_[model.predict_proba(X).argmax(axis=1)] == model.predict(X)).all()


@pytest.mark.parametrize("optimizer", ["adam", "lbfgs"])
def test_early_stopping_restores_best_epoch(optimizer):
    noisy = y + np.random.default_rng(1).normal(size=200)
    model = make_regressor(optimizer=optimizer, early_stopping=True, epochs=900).fit(X, noisy)
    best = int(np.argmin(model.validation_curve_)) + 1
    assert len(model.loss_curve_) == best + model.patience
    assert f"epoch {best} were kept" in model.stop_reason_
    truncated = clone(model).set_params(epochs=best).fit(X, noisy)
    np.testing.assert_array_equal(model.predict(X), truncated.predict(X))


@with_both_estimators
def test_early_stopping_with_empty_validation_set_raises(make_model, target):
    with pytest.raises(ValueError, match="Too few rows for early stopping"):
        make_model(early_stopping=True).fit(X[:8], target[:8])


def test_penalty_is_independent_of_row_count():
    model = make_regressor(batch_size=None, l1=0.01, l2=0.1)
    expected = model.fit(X, y).predict(X)
    np.testing.assert_allclose(model.fit(np.tile(X, (2, 1)), np.tile(y, 2)).predict(X), expected)


def test_dropout_is_deterministic_and_preserves_global_rng():
    before = np.random.get_state()  # noqa: NPY002
    model = make_regressor(dropout=0.3).fit(X, y)
    make_regressor(dropout=0.3, random_state=None).fit(X, y)
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002
    np.testing.assert_array_equal(model.predict(X), model.predict(X))
    np.testing.assert_array_equal(model.predict(X), clone(model).fit(X, y).predict(X))


@pytest.mark.parametrize("standardize", [True, False])
def test_refit_resets_state_and_does_not_mutate_input(standardize):
    features, target = X.copy(), y.copy()
    model = make_regressor(standardize=standardize).fit(table.assign(c=1), -y).fit(features, target)
    np.testing.assert_array_equal(model.predict(features), clone(model).fit(X, y).predict(X))
    np.testing.assert_array_equal(features, X)
    np.testing.assert_array_equal(target, y)


def test_categories_match_by_value_and_unseen_level_warns():
    categories = pd.DataFrame({"kind": pd.Categorical(["p", "q", "r", "s"] * 50)})
    model = make_regressor(epochs=100).fit(categories, [1, 2, 3, 4] * 50)
    np.testing.assert_allclose(model.predict(pd.DataFrame({"kind": ["s", "q"]})), [4, 2], atol=0.05)
    with pytest.warns(UserWarning, match="'kind' holds 'new'"):
        assert np.isfinite(model.predict(pd.DataFrame({"kind": ["new"]}))).all()


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "lbfgs"])
def test_float32_is_preserved(optimizer):
    X_float32 = X.astype(np.float32)
    assert (
        make_regressor(optimizer=optimizer).fit(X_float32, y).predict(X_float32).dtype == np.float32
    )
    model = make_classifier(optimizer=optimizer).fit(table.astype(np.float32), labels)
    assert model.predict_proba(table.astype(np.float32)).dtype == np.float32


def test_best_initialisation_is_selected():
    model = make_regressor(hidden=(2,), optimizer="lbfgs", n_starts=5).fit(X, y)
    assert len(set(model.start_losses_)) == 5
    assert model.loss_curve_[-1] == min(model.start_losses_)


@pytest.mark.parametrize("container", [np.asarray, pd.DataFrame])
@pytest.mark.parametrize("early_stopping", [False, True])
@pytest.mark.parametrize("make_model", [make_regressor, make_classifier])
def test_extra_memory_is_at_most_twice_the_data(make_model, early_stopping, container):
    values = np.random.default_rng(0).normal(size=(100_000, 50)).astype(np.float32)
    features, target = container(values), np.arange(100_000) % 10
    tracemalloc.start()
    make_model(hidden=(128,), epochs=1, early_stopping=early_stopping).fit(
        features, target
    ).predict(features)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * (values.nbytes + target.nbytes) + 2e6
