import doctest

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from nnbook import encoding
from nnbook.encoding import PiecewiseLinearEncoder
from nnbook.storage import load_model, save_model

RAM = np.array([[2.0], [4.0], [8.0], [16.0]])


@estimator_checks.parametrize_with_checks(
    [PiecewiseLinearEncoder(), PiecewiseLinearEncoder(3, extrapolate=True)]
)
def test_follows_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_docstring_example():
    assert doctest.testmod(encoding) == (0, 2)


@pytest.mark.parametrize("seed", range(5))
def test_columns_weighted_by_bin_width_reconstruct_the_feature(seed):
    rng = np.random.default_rng(seed)
    x = rng.lognormal(size=(200, 1)).round(1)
    encoder = PiecewiseLinearEncoder(int(rng.integers(1, 40))).fit(x)
    encoded, (edges,) = encoder.transform(x), encoder.edges_
    assert edges[0] + encoded @ np.diff(edges) == pytest.approx(x[:, 0])
    assert encoded.min() == 0 and encoded.max() == 1
    assert (np.diff(encoded, axis=1) <= 0).all()


def test_bins_of_a_skewed_feature_have_equal_counts():
    x = np.random.default_rng(0).lognormal(sigma=3, size=(1000, 1))
    (edges,) = PiecewiseLinearEncoder(10).fit(x).edges_
    assert np.histogram(x, edges)[0] == pytest.approx([100] * 10, abs=1)


def test_a_linear_model_on_the_encoding_fits_any_values_at_the_edges():
    model = make_pipeline(PiecewiseLinearEncoder(), LinearRegression()).fit(RAM, [5, -1, 7, 0])
    assert model.predict([[2], [3], [4], [8], [12]]) == pytest.approx([5, 2, -1, 7, 3.5])


@pytest.mark.parametrize(
    ("extrapolate", "expected"), [(False, [[0, 0, 0], [1, 1, 1]]), (True, [[-1, 0, 0], [1, 1, 3]])]
)
def test_values_outside_the_training_range(extrapolate, expected):
    encoder = PiecewiseLinearEncoder(extrapolate=extrapolate).fit(RAM)
    assert encoder.transform([[0], [32]]).tolist() == expected


def test_constant_binary_and_low_cardinality_columns_are_named_and_finite():
    table = pd.DataFrame({"one": 7, "cd": [False, True] * 6, "screen": [14, 15, 17] * 4})
    encoder = PiecewiseLinearEncoder(10**9).set_output(transform="pandas").fit(table)
    encoded = encoder.transform(pd.DataFrame({"one": [9], "cd": [True], "screen": [16]}))
    assert encoded.iloc[0].to_dict() == {"one_1": 0, "cd_1": 1, "screen_1": 1, "screen_2": 0.5}


@pytest.mark.parametrize(
    ("params", "X", "cause"),
    [
        ({"n_bins": 0}, RAM, "n_bins"),
        ({"n_bins": 2.5}, RAM, "n_bins"),
        ({"extrapolate": "no"}, RAM, "extrapolate"),
        ({}, [[1.0], [np.nan]], "NaN"),
        ({}, pd.DataFrame({"cd": ["yes", "no"]}), "yes"),
    ],
)
def test_invalid_input_is_named(params, X, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        PiecewiseLinearEncoder(**params).fit(X)


def test_save_and_load_round_trip(tmp_path):
    encoder = PiecewiseLinearEncoder().fit(RAM)
    loaded = load_model(save_model(encoder, tmp_path / "encoder.skops"))
    assert np.array_equal(loaded.transform(RAM + 1), encoder.transform(RAM + 1))


@pytest.mark.parametrize("convert", [pa.table, pl.from_pandas])
def test_pyarrow_and_polars_tables_give_the_results_of_pandas(convert):
    table = pd.DataFrame({"ram": RAM[:, 0], "cd": [False, True] * 2, "screen": [14, 15, 17, 14]})
    actual, expected = (
        PiecewiseLinearEncoder().set_output(transform="pandas").fit(X).transform(X)
        for X in (convert(table), table)
    )
    pd.testing.assert_frame_equal(actual, expected)
