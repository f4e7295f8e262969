import json
import tracemalloc
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.metrics import root_mean_squared_error
from sklearn.utils.estimator_checks import parametrize_with_checks

from nnbook.estimators import NetworkRegressor, TabularClassifier, TabularRegressor, tabular_base
from nnbook.notices import Notice
from nnbook.racing import RaceSearchCV
from nnbook.storage import load_model, save_model
from nnbook.tabular import config

SAVED = Path(__file__).parents[1] / "saved"


def make_table(row_count, seed):
    """Return a raw table in which every column matters, its mean target, and the noise's sd."""
    rng = np.random.default_rng(seed)
    x, shop = rng.uniform(-1, 1, row_count), rng.integers(20, size=row_count)
    days = rng.integers(1460, size=row_count)
    colour = rng.choice(["red", "blue", None], row_count)
    is_new, is_missing = rng.random((2, row_count)) < 0.3
    table = pd.DataFrame(
        {
            "x": x,
            "size": np.where(is_missing, np.nan, rng.normal(size=row_count)),
            "colour": colour,
            "shop": pd.Categorical(shop),
            "is_new": is_new,
            "sold": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"),
        }
    )
    season = np.sin(2 * np.pi * days / 365.25) + days / 1000
    mean = 2 * x**2 + is_missing + (colour == "red") + shop % 3 + is_new + season
    return table, mean, 0.1 + 0.5 * (x > 0)


X, mean, noise_sd = make_table(1200, 0)
X_test, mean_test, noise_sd_test = make_table(4000, 1)
y = mean + noise_sd * np.random.default_rng(2).normal(size=len(X))
y_test = mean_test + noise_sd_test * np.random.default_rng(3).normal(size=len(X_test))


def fit_regressor(X=X, y=y, **params):
    return TabularRegressor(random_state=0, progress=False, **params).fit(X, y)


def compute_error(model, X_test=X_test):
    return root_mean_squared_error(mean_test, model.predict(X_test))


@pytest.fixture(scope="module")
def regressor():
    return fit_regressor()


@parametrize_with_checks([TabularRegressor(progress=False), TabularClassifier(progress=False)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_every_column_type_is_learned(regressor):
    # The smallest effect of a column has a standard deviation of 0.42.
    assert compute_error(regressor) < 0.25


def test_season_carries_over_to_a_later_year(regressor):
    dates = pd.to_datetime(["2024-04-01", "2024-10-01"])
    spring, autumn = (regressor.predict(X_test[:200].assign(sold=date)).mean() for date in dates)
    assert spring - autumn == pytest.approx(1.8, abs=0.4)


@pytest.mark.parametrize(
    "convert",
    [
        lambda table: table[table.columns[::-1]].assign(extra="ignored"),
        lambda table: table.astype(object),
        lambda table: table.convert_dtypes(),
        lambda table: table.astype({"shop": float, "colour": "category", "is_new": int}),
        lambda table: table.astype({"shop": str, "sold": str}),
        lambda table: table.assign(sold=table["sold"].dt.date),
        pa.table,
        lambda table: pl.from_pandas(table.astype({"shop": int})),
    ],
)
def test_prediction_is_independent_of_representation(regressor, convert):
    assert_array_equal(regressor.predict(convert(X_test[:50])), regressor.predict(X_test[:50]))


@pytest.mark.parametrize("column", ["colour", "shop"])
def test_unseen_level_warns_and_gets_an_intermediate_prediction(regressor, column):
    levels = X[column].dropna().unique()
    known = [regressor.predict(X_test[:50].assign(**{column: level})).mean() for level in levels]
    with pytest.warns(Notice, match=f"'{column}' holds 'new'"):
        assert (
            min(known)
            < regressor.predict(X_test[:50].assign(**{column: "new"})).mean()
            < max(known)
        )


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (X.drop(columns="size"), "lacks the training columns 'size'"),
        (X.assign(x="tall"), "'x' must hold numbers.*tall"),
        (X.assign(x=X["sold"]), "'x' must hold numbers"),
        (X.assign(sold="soon"), "'sold' must hold dates.*soon"),
        (X.assign(sold=2024), "'sold' must hold dates"),
        (pd.concat([X, X["x"]], axis=1), "more than one column named 'x'"),
        (X.assign(colour=[["red"]] * len(X)), "'colour' holds lists"),
        (X[:0], "0 rows"),
    ],
)
def test_invalid_table_names_the_cause(regressor, table, message):
    with pytest.raises(ValueError, match=message):
        regressor.predict(table)


def test_failed_fit_leaves_no_model():
    model = fit_regressor(X[:30], y[:30])
    with pytest.raises(ValueError, match="y must be finite"):
        model.fit(X, np.where(y > 3, np.nan, y))
    with pytest.raises(NotFittedError):
        model.predict(X)


@pytest.mark.parametrize("value", [99999, -np.inf])
def test_feature_outlier_does_not_harm_other_rows(regressor, value):
    model = fit_regressor(X.assign(x=X["x"].mask(X.index == 5, value)))
    assert compute_error(model) < 1.1 * compute_error(regressor)


def test_target_outlier_is_named_and_does_not_harm_other_rows(regressor):
    with pytest.warns(Notice, match="99999 at index 5"):
        model = fit_regressor(y=np.where(X.index == 5, 99999, y))
    assert model.outlier_rows_.tolist() == [5]
    assert compute_error(model) < 1.1 * compute_error(regressor)


def test_skewed_target_keeps_its_mean():
    model = fit_regressor(y=np.exp(y))
    assert model.outlier_rows_.size == 0
    assert model.predict(X).mean() == pytest.approx(np.exp(y).mean(), rel=0.05)


@pytest.mark.parametrize("value", [1e6, -1e300, np.inf])
def test_predictions_are_bounded_far_outside_the_training_range(regressor, value):
    table = X_test[:50].assign(x=value, size=value, sold=pd.Timestamp("2900-01-01"))
    assert y.min() <= regressor.predict(table).min() <= regressor.predict(table).max() <= y.max()
    assert np.isfinite(regressor.predict_interval(table)).all()


@pytest.mark.parametrize("coverage", [0.5, 0.8, 0.95])
def test_intervals_cover_and_widen_with_the_noise(regressor, coverage):
    lower, upper = regressor.predict_interval(X_test, coverage).T
    assert np.mean((lower <= y_test) & (y_test <= upper)) == pytest.approx(coverage, abs=0.04)
    width, is_noisy = upper - lower, X_test["x"] > 0
    assert width[is_noisy].mean() > 1.8 * width[~is_noisy].mean()


@pytest.mark.parametrize("coverage", [0, 1, 90, "high", 0.9999])
def test_invalid_coverage_raises(regressor, coverage):
    with pytest.raises(ValueError, match=f"coverage.*{coverage}"):
        regressor.predict_interval(X, coverage)


def test_probabilities_are_calibrated():
    draws = np.random.default_rng(4).logistic(size=len(X))
    model = TabularClassifier(random_state=0, progress=False).fit(X, mean - 3.3 > draws)
    actual, expected = model.predict_proba(X_test)[:, 1], 1 / (1 + np.exp(3.3 - mean_test))
    errors = pd.Series(actual - expected).groupby(pd.qcut(actual, 5)).mean()
    assert errors.abs().max() < 0.06


@pytest.mark.parametrize(
    ("class_weight", "expected"), [(None, 0.1), ("balanced", 0.5), ({"b": 3}, 0.25)]
)
def test_class_weight_sets_the_prior(class_weight, expected):
    labels = np.where(np.arange(600) % 10, "a", "b")
    model = TabularClassifier(class_weight=class_weight, random_state=0, progress=False)
    probabilities = model.fit(X[["x"]][:600], labels).predict_proba(X_test)
    assert probabilities[:, 1].mean() == pytest.approx(expected, abs=0.06)


def test_table_without_information_predicts_the_mean():
    table = pd.DataFrame({"id": [f"row {index}" for index in range(60)], "one": 1, "blank": None})
    assert_allclose(fit_regressor(table, y[:60]).predict(table), y[:60].mean(), atol=0.1)


def test_thread_count_does_not_change_the_result(regressor):
    parallel = fit_regressor(n_jobs=2)
    assert_array_equal(parallel.predict_interval(X), regressor.predict_interval(X))


@pytest.mark.parametrize(
    ("delay", "progress", "expected"),
    [(0.01, True, True), (0.01, False, False), (999, True, False)],
)
def test_progress_appears_after_the_delay(monkeypatch, capsys, delay, progress, expected):
    monkeypatch.setattr(tabular_base, "PROGRESS_DELAY_SECONDS", delay)
    TabularRegressor(progress=progress).fit(X, y)
    assert ("Training" in capsys.readouterr().err) == expected


def test_memory_does_not_grow_as_rows_times_levels(monkeypatch):
    table = pd.DataFrame({"key": pd.Categorical(np.arange(20_000) % 5000), "x": np.arange(20_000)})
    with pytest.raises(ValueError, match="'key' has 5,000 levels.*TabularRegressor"):
        NetworkRegressor().fit(table, table["x"])
    monkeypatch.setattr(config, "REGRESSION", config.REGRESSION._replace(max_epochs=1))
    tracemalloc.start()
    fit_regressor(table, table["x"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 5000 / 4


def test_race_accepts_a_raw_table():
    model, space = TabularRegressor(progress=False), {"random_state": [0, 1]}
    race = RaceSearchCV(model, space, cv=3, random_state=0).fit(X[:400], y[:400])
    assert race.best_score_ > 0.7


def test_saved_model_holds_only_plain_values_and_round_trips(regressor, tmp_path):
    path = save_model(regressor, tmp_path / "model.skops")
    assert_array_equal(load_model(path).predict_interval(X), regressor.predict_interval(X))
    modules = set()
    with ZipFile(path) as archive:
        json.loads(
            archive.read("schema.json"),
            object_hook=lambda node: modules.add(node.get("__module__")),
        )
    assert modules == {None, "builtins", "numpy", "nnbook.estimators.tabular"}


def test_frozen_models_predict_the_same():
    """Users hold files like these. If this fails, fix the code: never write the files again."""
    expected = json.loads((SAVED / "tabular-1.json").read_text(encoding="utf-8"))
    table = pd.DataFrame(expected["table"])
    regressor = load_model(SAVED / "tabular-1-regressor.skops")
    classifier = load_model(SAVED / "tabular-1-classifier.skops")
    assert_allclose(regressor.predict(table), expected["predictions"], rtol=1e-5)
    assert_allclose(regressor.predict_interval(table), expected["intervals"], rtol=1e-5)
    assert_allclose(classifier.predict_proba(table), expected["probabilities"], rtol=1e-5)
