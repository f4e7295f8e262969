import numpy as np
import pandas as pd
import pytest

from nnbook.notices import Notice
from nnbook.own_data import giveaway_scores, inputs_and_target

pytestmark = pytest.mark.filterwarnings("ignore::nnbook.notices.Notice")
ROW_COUNT = 200


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "area": rng.normal(80, 20, ROW_COUNT),
            "income": rng.choice(10**6, ROW_COUNT, replace=False),
            "city": rng.choice(["Rio", "Belém"], ROW_COUNT),
            "price": rng.lognormal(12, 2, ROW_COUNT),
        }
    )


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("row", np.arange(ROW_COUNT)[::-1]),
        ("customerID", np.arange(ROW_COUNT) // 2 * 977),
        ("remark", [f"Called on day {day}" for day in range(ROW_COUNT)]),
        ("country", "Brazil"),
        ("empty", np.nan),
    ],
)
def test_unusable_columns_are_excluded_by_default(table, name, values):
    table[name] = values
    with pytest.warns(Notice, match=f"Left out '{name}'"):
        assert list(inputs_and_target(table, "price")[0]) == ["area", "income", "city"]
    assert name in inputs_and_target(table, "price", keep=[name])[0]


def test_rows_without_target_are_dropped(table):
    table.loc[[3, 5], "price"] = np.nan
    with pytest.warns(Notice, match="no 'price': 2 of them"):
        X, y = inputs_and_target(
            table.set_axis([0] * ROW_COUNT), "price", leave_out=["income", "city"]
        )
    assert X.assign(price=y).equals(table[["area", "price"]].dropna())


@pytest.mark.parametrize(
    ("values", "task", "labels"),
    [
        (["b", "a"], None, ["a", "b"]),
        ([True, False], None, ["False", "True"]),
        ([0, 1, 2, np.nan], None, ["0", "1", "2"]),
        ([0.5, 1.5], "classification", ["0.5", "1.5"]),
        ([0, 1], "regression", None),
        (range(20), None, None),
    ],
)
def test_task_inference(table, values, task, labels):
    y = inputs_and_target(table.assign(t=np.resize(values, ROW_COUNT)), "t", task=task)[1]
    assert y.dtype == float if labels is None else list(y.cat.categories) == labels


def test_rare_class_is_excluded(table):
    table["t"] = ["six"] * 6 + ["seven"] * 7 + ["usual"] * (ROW_COUNT - 13)
    with pytest.warns(Notice, match=r"'six' \(6\)"):
        X, y = inputs_and_target(table, "t")
    assert set(y) == {"seven", "usual"} and len(X) == ROW_COUNT - 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "Prise"}, "Did you mean 'price'"),
        ({"target": "price", "leave_out": ["incom"]}, "Did you mean 'income'"),
        ({"target": "price", "leave_out": ["area", "income", "city"]}, "No feature column remains"),
        ({"target": "city", "task": "regression"}, "holds text"),
        ({"target": "income", "task": "classification"}, "the limit is 50"),
        ({"target": "price", "task": "numbers"}, "task must be"),
    ],
)
def test_invalid_arguments(table, arguments, message):
    with pytest.raises(ValueError, match=message):
        inputs_and_target(table, **arguments)


def test_insufficient_data_errors(table):
    with pytest.raises(ValueError, match="29 usable rows"):
        inputs_and_target(table[:29], "price")
    with pytest.raises(ValueError, match="is constant"):
        inputs_and_target(table.assign(price=1), "price")


def test_leakage_detected_for_skewed_target(table):
    X, y = inputs_and_target(table.assign(tax=table["price"] * 0.03), "price")
    with pytest.warns(Notice, match="'tax' alone predicts 'price'") as record:
        scores = giveaway_scores(X, y)
    assert len(record) == 1 and scores.drop("tax").max() < 0.1


def test_leakage_detected_in_missingness(table):
    has_churned = np.arange(ROW_COUNT) < 10
    table = table.assign(churned=has_churned, refund=table["area"].where(has_churned))
    scores = giveaway_scores(*inputs_and_target(table, "churned"))
    assert scores["refund"] == 1 and scores.drop("refund").max() < 0.5


def test_object_dtype_numbers_are_numeric(table):
    X, y = inputs_and_target(table.astype(object), "price")
    expected_X, expected_y = inputs_and_target(table, "price")
    pd.testing.assert_frame_equal(X, expected_X)
    pd.testing.assert_series_equal(y, expected_y)
