import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sklearn_metrics

from nnbook.metrics import accuracy, class_report, confusion_matrix, kappa

CARET = json.loads(
    (Path(__file__).parent / "reference" / "confusion_measures.json").read_text(encoding="utf-8")
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CARET)
def test_metrics_match_caret(case):
    classes, counts = case["classes"], np.array(case["predicted_by_actual"])
    predicted = np.repeat(np.repeat(classes, 3), counts.ravel())
    actual = np.repeat(np.tile(classes, 3), counts.ravel())
    expected = pd.DataFrame(case["measures"], index=pd.Index(classes, name="class"), dtype=float)

    assert np.array_equal(confusion_matrix(actual, predicted, labels=classes), counts)
    report = class_report(actual, predicted, labels=classes)
    pd.testing.assert_frame_equal(report, expected, rtol=1e-12, atol=0)
    assert accuracy(actual, predicted) == pytest.approx(case["accuracy"], rel=1e-12)
    assert kappa(actual, predicted) == pytest.approx(case["kappa"], rel=1e-12)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=30))
def test_metrics_match_scikit_learn(pairs):
    actual, predicted = np.transpose([(0, 1), *pairs])
    precision, recall, _, _ = sklearn_metrics.precision_recall_fscore_support(
        actual, predicted, average=None, zero_division=np.nan
    )
    report = class_report(actual, predicted)
    np.testing.assert_allclose(report["precision"], precision)
    np.testing.assert_allclose(report["recall"], recall)
    assert np.array_equal(
        confusion_matrix(actual, predicted).T, sklearn_metrics.confusion_matrix(actual, predicted)
    )
    expected_kappa = sklearn_metrics.cohen_kappa_score(actual, predicted)
    assert kappa(actual, predicted) == pytest.approx(expected_kappa, abs=1e-12)


def test_rows_are_predicted_and_columns_actual():
    matrix = confusion_matrix(actual=["a", "a"], predicted=["b", "b"])
    assert (matrix.index.name, matrix.columns.name) == ("predicted", "actual")
    assert matrix.to_numpy().tolist() == [[0, 0], [2, 0]]


@pytest.mark.filterwarnings("error")
def test_unpredicted_or_absent_class_has_undefined_metrics():
    report = class_report(["a", "a", "unpredicted"], ["a", "absent", "a"])
    undefined = {label: set(row.index[row.isna()]) for label, row in report.iterrows()}
    assert undefined == {
        "a": set(),
        "absent": {"sensitivity", "recall", "f1", "balanced_accuracy"},
        "unpredicted": {"positive_predictive_value", "precision", "f1"},
    }


@pytest.mark.filterwarnings("error")
def test_kappa_is_undefined_for_a_single_class():
    assert np.isnan(kappa(["a"] * 3, ["a"] * 3))


def make_ordered(values):
    return pd.Categorical(values, ["bronze", "silver", "gold"], ordered=True)


@pytest.mark.parametrize(
    ("actual", "predicted", "order"),
    [
        (pd.Series(make_ordered(["gold"])), np.array(["bronze"]), ["bronze", "silver", "gold"]),
        (["gold"], make_ordered(["gold"]), ["bronze", "silver", "gold"]),
        (pd.DataFrame({"y": make_ordered(["gold"])}), ["tin"], ["bronze", "silver", "gold", "tin"]),
        (["high", "low"], ["medium", "low"], ["high", "low", "medium"]),
        (pd.Categorical(["High", "Low"]), ["Medium", "Low"], ["High", "Low", "Medium"]),
        ([10, 2], np.array([[2.0], [1.0]]), [1, 2, 10]),
        ([True, False], [1, 1], [False, True]),
    ],
)
def test_default_class_order(actual, predicted, order):
    matrix = confusion_matrix(actual, predicted)
    assert list(matrix.index) == list(matrix.columns) == order
    assert matrix.to_numpy().sum() == len(actual)
    assert list(class_report(actual, predicted).index) == order


def test_labels_set_order_and_add_classes():
    matrix = confusion_matrix(make_ordered(["gold"]), ["bronze"], labels=["tin", "gold", "bronze"])
    assert matrix.to_numpy().tolist() == [[0, 0, 0], [0, 0, 0], [0, 1, 0]]


def test_rows_pair_by_position_not_index():
    assert accuracy(pd.Series(["a", "b"], index=[1, 0]), pd.Series(["a", "b"])) == 1


@pytest.mark.parametrize(
    ("actual", "predicted", "labels", "message"),
    [
        ([1, 2, 1], [1, 2], None, "actual has 3 rows, but predicted has 2"),
        ([], [], None, "actual has no rows"),
        (["a", None], ["a", "b"], None, "actual has no class in 1 .* position 1"),
        ([1, 2], [np.nan, 2], None, "predicted has no class .* position 0"),
        (["1", "2"], [1, 2], None, r"mix text \('2'\) with other values \(2\)"),
        (["a", 1], ["a", "a"], None, "mix text"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], None, r"shape is \(2, 2\).*probabilities"),
        ("a", "a", None, "one class for each row"),
        (["a", "b"], ["a", "c"], ["a", "b"], "leaves out 'c'"),
        (["a"], ["a"], ["a", "a"], "twice"),
        (np.arange(100_000), np.arange(100_000), None, "100,000 classes, and the limit is 1,000"),
    ],
)
def test_invalid_input_raises(actual, predicted, labels, message):
    with pytest.raises(ValueError, match=message):
        class_report(actual, predicted, labels=labels)
