import doctest
import json
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.datasets import load_diabetes, make_friedman1, make_friedman2, make_friedman3
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.model_selection import cross_val_predict
from sklearn.utils.estimator_checks import parametrize_with_checks

from nnbook.datasets import computers_split
from nnbook.mars import MARS, estimator
from nnbook.mars.knots import KnotSearch
from nnbook.mars.passes import BLOCK_SIZE, compute_gcv
from nnbook.mars.terms import evaluate_term
from nnbook.storage import load_model, save_model

REFERENCE = Path(__file__).parents[1] / "reference" / "computers_mars.json"
EARTH = json.loads(REFERENCE.read_text(encoding="utf-8"))["earth"]


def split_features_and_price(table):
    return pd.get_dummies(table.drop(columns="price"), drop_first=True, dtype=float), table["price"]


@parametrize_with_checks([MARS(), MARS(degree=2)])
def test_follows_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_docstring_example():
    assert doctest.testmod(estimator) == (0, 4)


@pytest.mark.parametrize("earth", EARTH, ids=["degree 1", "degree 2"])
def test_is_within_two_per_cent_of_earth(earth):
    (X, y), (X_test, y_test) = map(split_features_and_price, computers_split())
    model = MARS(degree=earth["degree"]).fit(X, y)
    assert model.gcv_ <= 1.02 * earth["gcv"]
    assert rmse(y_test, model.predict(X_test)) <= 1.02 * earth["test_rmse"]

    assert compute_gcv(earth["rss"], len(y), earth["terms"], earth["penalty"]) == pytest.approx(
        earth["gcv"]
    )
    rss = np.sum((y - model.predict(X)) ** 2)
    assert model.gcv_ == pytest.approx(
        compute_gcv(rss, len(y), 1 + len(model.terms_), earth["penalty"])
    )


@pytest.mark.parametrize("seed", range(5))
def test_cumulative_sums_give_the_gain_of_a_full_refit(seed):
    X, y = make_friedman1(120, n_features=5, noise=1, random_state=seed)
    parent = np.maximum(0, X[:, 0] - 0.1)
    model = np.column_stack([np.ones(len(y)), parent, X[:, 3]])
    basis = np.linalg.qr(model).Q
    search = KnotSearch(X, np.ones(len(y)), 0, 5)
    search.add_parent(parent, [0], basis[:, :2], y - basis[:, :2] @ (y @ basis[:, :2]))
    search.remove_direction(basis[:, 2], basis[:, 2] @ y)
    gain, column, knot, _, _ = search.find_best_candidate()

    distance = X[:, column] - knot
    larger = np.column_stack([model, parent * distance, parent * np.maximum(0, distance)])
    before, after = (np.sum((y - A @ np.linalg.lstsq(A, y)[0]) ** 2) for A in (model, larger))
    assert column != 0
    assert gain == pytest.approx(before - after)


def test_recovers_an_exact_interaction():
    X = pd.DataFrame(np.random.default_rng(0).integers(10, size=(500, 3)), columns=list("abc"))
    y = 3 + (X["a"] - 4).clip(lower=0) * (7 - X["b"]).clip(lower=0)
    model = MARS(degree=2, min_gain=0).fit(X, y)
    assert model.predict(X) == pytest.approx(y, abs=1e-8)
    assert len(model.terms_) <= 3
    assert {factor.column for term in model.terms_ for factor in term} == {0, 1}


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_respects_degree_and_size(degree):
    X = np.random.default_rng(0).uniform(size=(500, 3))
    model = MARS(degree=degree, max_terms=16).fit(X, X.prod(axis=1))
    assert max(map(len, model.terms_)) == degree
    assert len(model.terms_) < 16


def test_formula_computes_the_predictions():
    X, y = split_features_and_price(computers_split()[0])
    X = X.assign(trend=X["trend"] - 20, multi_yes=X["multi_yes"] + 1)
    model = MARS(degree=2).fit(X, y)
    by_formula = eval(f"({model.formula(digits=12)})", {"max": np.maximum}, dict(X))
    assert by_formula.to_numpy() == pytest.approx(model.predict(X))


@pytest.mark.parametrize(
    ("make", "noise"), [(make_friedman1, 1), (make_friedman2, 125), (make_friedman3, 0.1)]
)
def test_approaches_the_irreducible_error_on_friedmans_functions(make, noise):
    model = MARS(degree=2).fit(*make(1000, noise=noise, random_state=0))
    X, y = make(2000, noise=noise, random_state=1)
    assert rmse(y, model.predict(X)) < 1.25 * noise


@pytest.mark.parametrize("degree", [1, 2])
def test_is_close_to_linear_regression_on_diabetes(degree):
    X, y = load_diabetes(return_X_y=True)
    line, mars = (rmse(y, cross_val_predict(m, X, y)) for m in (LinearRegression(), MARS(degree)))
    assert mars < 1.1 * line


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("n_rows", [20, 200, 2000])
def test_does_not_overfit_pure_noise(n_rows, degree):
    rng = np.random.default_rng(0)
    errors = []
    for _ in range(5):
        model = MARS(degree).fit(rng.normal(size=(n_rows, 10)), rng.normal(size=n_rows))
        errors.append(rmse(rng.normal(size=1000), model.predict(rng.normal(size=(1000, 10)))))
    assert np.mean(errors) < 1.2


def test_units_and_offsets_do_not_matter():
    X, y = make_friedman1(300, n_features=5, noise=1, random_state=0)
    rescaled = X * [1e9, 1e-9, 1, 1e3, 1e-3] + [0, 0, 1e6, -1e9, 0]
    expected = MARS(degree=2).fit(X, y).predict(X)
    actual = MARS(degree=2).fit(rescaled, 1e9 + 1e4 * y).predict(rescaled)
    assert (actual - 1e9) / 1e4 == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("n_rows", [10, 200])
def test_constant_duplicated_and_binary_columns(n_rows, degree):
    x, flag = np.linspace(0, 1, n_rows), np.arange(n_rows) % 2
    X, y = np.column_stack([np.full(n_rows, 7), x, x, flag]), 2 * x + 3 * flag
    assert MARS(degree).fit(X, y).predict(X) == pytest.approx(y, abs=1e-8)


def test_ten_rows_are_enough_for_a_knot():
    x = np.arange(10.0)[:, None]
    y = abs(x[:, 0] - 4.5)  # a line would score 0
    assert MARS().fit(x, y).score(x, y) > 0.9


def test_a_constant_target_or_constant_features_give_the_mean():
    assert MARS().fit(np.eye(5), np.full(5, 0.1)).formula() == "0.1"
    assert MARS().fit(np.ones((4, 2)), [1, 2, 3, 4]).formula() == "2.5"


@pytest.mark.parametrize(
    "params", [{"degree": 0}, {"max_terms": 0}, {"penalty": -1}, {"min_gain": -1}]
)
def test_an_invalid_parameter_is_named(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        MARS(**params).fit(np.eye(5), np.arange(5))


def test_save_and_load_round_trip(tmp_path):
    X, y = make_friedman1(200, random_state=0)
    model = MARS(degree=2).fit(X, y)
    loaded = load_model(save_model(model, tmp_path / "mars.skops"))
    assert np.array_equal(loaded.predict(X), model.predict(X))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("shape", [(15, 30), (60, 5), (500, 5), (100, 40)])
def test_integer_weights_equal_repeated_and_removed_rows(shape, degree, seed):
    X, y = make_friedman1(*shape, noise=1, random_state=seed)
    weights = np.random.default_rng(seed).integers(4, size=len(y))
    X[weights == 0] *= 100  # A removed row must not supply a knot.
    actual = MARS(degree).fit(X, y, sample_weight=weights)
    expected = MARS(degree).fit(X.repeat(weights, axis=0), y.repeat(weights))
    assert actual.terms_ == expected.terms_
    assert actual.coef_ == pytest.approx(expected.coef_)
    assert actual.gcv_ == pytest.approx(expected.gcv_)


def test_fractional_weights_give_the_weighted_least_squares_coefficients():
    X, y = make_friedman1(400, noise=1, random_state=0)
    weights = np.random.default_rng(0).exponential(size=400)
    model = MARS(2).fit(X, y, sample_weight=weights)
    columns = np.column_stack([evaluate_term(term, X) for term in model.terms_])
    assert model.coef_ == pytest.approx(LinearRegression().fit(columns, y, weights).coef_)


def test_weights_that_sum_to_one_are_rescaled():
    X, y = make_friedman1(200, noise=1, random_state=0)
    actual = MARS().fit(X, y, sample_weight=np.full(200, 1 / 200))
    assert actual.predict(X) == pytest.approx(MARS().fit(X, y).predict(X))


@pytest.mark.parametrize("weights", [[1, -1, 1], [1, np.nan, 1], [0, 0, 0], [1, 1], np.eye(3)])
def test_invalid_weights_are_rejected(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        MARS().fit(np.eye(3), [1, 2, 3], sample_weight=weights)


@pytest.mark.parametrize("convert", [pa.table, pl.from_pandas])
def test_pyarrow_and_polars_tables_give_the_results_of_pandas(convert):
    X, y = make_friedman1(200, 5, noise=1, random_state=0)
    features = pd.DataFrame(X, columns=list("abcde")).assign(d=X[:, 3] > 0.5)
    table = pd.DataFrame({"y": y, "weight": np.arange(200) % 3})
    actual = MARS(2).fit(convert(features), convert(table)["y"], convert(table)["weight"])
    expected = MARS(2).fit(features, table["y"], table["weight"])
    assert actual.formula() == expected.formula()
    assert actual.predict(convert(features)) == pytest.approx(expected.predict(features))


def test_column_order_does_not_matter_across_blocks():
    X, y = make_friedman1(300, 2 * BLOCK_SIZE + 3, noise=1, random_state=0)
    shifted = np.roll(X, BLOCK_SIZE - 1, axis=1)  # The interacting pair spans two blocks.
    assert MARS(2).fit(shifted, y).predict(shifted) == pytest.approx(MARS(2).fit(X, y).predict(X))


def test_noise_features_do_not_grow_the_model_unless_max_terms_is_explicit():
    X, y = make_friedman1(400, 300, noise=1, random_state=0)
    assert len(MARS().fit(X, y).terms_) <= estimator.UNTESTED_TERMS
    assert len(MARS(max_terms=101).fit(X, y).terms_) > estimator.UNTESTED_TERMS


def test_informative_features_grow_the_model_beyond_the_untested_terms():
    X = np.random.default_rng(0).normal(size=(2000, 100))
    model = MARS().fit(X, np.abs(X[:, :40]).sum(axis=1))
    assert {term[0].column for term in model.terms_} == set(range(40))
