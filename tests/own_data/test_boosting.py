import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks
from xgboost import XGBClassifier

from nnbook.own_data.boosting import BoostedClassifier
from nnbook.storage import load_model, save_model

X = np.random.default_rng(0).normal(size=(200, 3))
CODES = (X.sum(axis=1) > 0).astype(int)
LABELS = np.array(["no", "yes"])[CODES]
PARAMS = {"n_estimators": 10, "n_jobs": 1}


@parametrize_with_checks([BoostedClassifier(**PARAMS)])
def test_sklearn_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "names",
    [
        ["depth [m]", "age<5", "depth (m)"],
        ['a "b"\n', "größe\\", ""],
        ["a", 1, 2.5],
        [0, 1, 2],
        pd.MultiIndex.from_product([["depth [m]"], list("abc")]),
    ],
)
def test_probabilities_ignore_column_names(names, tmp_path):
    table = pd.DataFrame(X, columns=names)
    model = BoostedClassifier(**PARAMS).fit(table, LABELS)
    loaded = load_model(save_model(model, tmp_path / "model.skops"))
    expected = XGBClassifier(**PARAMS).fit(X, CODES).predict_proba(X)
    np.testing.assert_array_equal(model.predict_proba(table), expected)
    np.testing.assert_array_equal(loaded.predict_proba(table), expected)


@pytest.mark.parametrize(
    ("key", "by_name", "by_index"),
    [
        ("monotone_constraints", {"depth [m]": -1}, (-1, 0, 0)),
        ("interaction_constraints", [["depth [m]", "b"], ["c"]], "[[0, 1], [2]]"),
    ],
)
def test_constraints_use_original_column_names(key, by_name, by_index):
    table = pd.DataFrame(X, columns=["depth [m]", "b", "c"])
    expected = XGBClassifier(**PARAMS, **{key: by_index}).fit(X, CODES).predict_proba(X)
    for constraints in (by_name, by_index):
        model = BoostedClassifier(**PARAMS, **{key: constraints}).fit(table, LABELS)
        np.testing.assert_array_equal(model.predict_proba(table), expected)


@pytest.mark.parametrize("convert", [pd.DataFrame, pa.table, pl.from_pandas])
def test_dataframes_preserve_missing_and_categorical(convert):
    table = pd.DataFrame({"a": np.where(X[:, 0] > 1, np.nan, X[:, 0]), "b": X[:, 1] > 0})
    table["c"] = pd.Categorical(np.where(X[:, 2] > 0, "high", "low"))
    params = PARAMS | {"enable_categorical": True}
    labels = convert(pd.DataFrame({"y": LABELS}))["y"]
    model = BoostedClassifier(**params).fit(convert(table), labels)
    expected = XGBClassifier(**params).fit(table, CODES)
    assert model.predict_proba(convert(table)) == pytest.approx(expected.predict_proba(table))
    assert model.predict(convert(table)).tolist() == [
        ["no", "yes"][code] for code in expected.predict(table)
    ]
    with pytest.raises(ValueError, match="feature names"):
        model.predict(convert(table[["b", "a", "c"]]))


def test_legacy_state_without_n_features_in():
    table = pd.DataFrame(X, columns=list("abc"))
    booster = XGBClassifier(**PARAMS).fit(table, CODES)
    model = BoostedClassifier.__new__(BoostedClassifier)
    model.__setstate__({"settings": PARAMS, "classes_": np.unique(LABELS), "trees_": booster})
    np.testing.assert_array_equal(model.predict_proba(table), booster.predict_proba(table))
    assert clone(model).get_params() == model.settings == PARAMS
    assert model.__getstate__().keys() == {"settings", "classes_", "trees_"}
    with pytest.raises(ValueError, match="feature_names mismatch"):
        model.predict(table[list("cba")])
