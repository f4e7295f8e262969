import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from nnbook.estimators import NetworkClassifier, NetworkRegressor

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "size": rng.normal(size=60),
        "count": rng.integers(0, 9, 60),
        "flag": rng.random(60) < 0.5,
        "group": pd.Categorical(rng.choice(["a", "b", "c"], 60)),
        "target": rng.integers(0, 2, 60),
    }
)
FEATURES = ["size", "count", "flag", "group"]
with_both_libraries = pytest.mark.parametrize("convert", [pa.table, pl.from_pandas])


@with_both_libraries
@pytest.mark.parametrize("estimator", [NetworkRegressor, NetworkClassifier])
def test_arrow_table_equals_dataframe(convert, estimator):
    model, table = estimator(epochs=5, random_state=0), convert(TABLE)
    expected = model.fit(TABLE[FEATURES], TABLE["target"]).predict(TABLE[FEATURES])
    model.fit(table.select(FEATURES), table["target"])
    assert model.feature_names_in_.tolist() == FEATURES
    np.testing.assert_array_equal(model.predict(table.select(FEATURES)), expected)
    np.testing.assert_array_equal(model.predict(TABLE[FEATURES]), expected)


@with_both_libraries
def test_missing_value_in_arrow_table_names_the_column(convert):
    table = convert(TABLE.assign(size=TABLE["size"].mask(TABLE.index == 7)))
    with pytest.raises(ValueError, match="'size'.*row 7"):
        NetworkRegressor().fit(table, TABLE["target"])
