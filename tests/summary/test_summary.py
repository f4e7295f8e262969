import numpy as np
import pandas as pd
import pytest

from nnbook.summary import summarize


def test_numeric_statistics_exclude_missing():
    row = summarize(pd.DataFrame({"x": [1, 2, 2, 11, np.nan, np.inf]})).numbers.loc["x"]
    assert row[["distinct", "mean", "min", "median", "max"]].tolist() == [3, 4, 1, 2, 11]
    assert row["missing"] == pytest.approx(1 / 3)
    assert row["sd"] == pytest.approx(22**0.5)
    assert row["histogram"] == [1, 2, 0, 0, 0, 0, 0, 0, 0, 1]


def test_integer_bins_and_year_format():
    summary = summarize(pd.DataFrame({"year": range(2015, 2023)}))
    assert summary.numbers.loc["year", "histogram"] == [1] * 8
    assert "2022" in repr(summary)


def test_level_order():
    values = ["high", "high", "high", "low", None]
    ordered = pd.Categorical(values, ["low", "medium", "high"], ordered=True)
    levels = summarize(pd.DataFrame({"text": values, "cost": ordered})).levels
    assert levels.loc["text", "levels"] == [("high", 3, 0.75), ("low", 1, 0.25)]
    assert [name for name, *_ in levels.loc["cost", "levels"]] == ["low", "medium", "high"]
    assert levels["missing"].tolist() == [0.2, 0.2]


def test_rare_levels_are_aggregated():
    levels = summarize(pd.DataFrame({"id": [f"row {i}" for i in range(100)]})).levels
    assert levels.loc["id", "levels"][-1] == ("(92 more)", 92, 0.92)


def test_date_range():
    dates = pd.to_datetime(["2021-03-04", None, "2020-01-02", "2020-06-01"])
    row = summarize(pd.DataFrame({"sold": dates})).levels.loc["sold"]
    assert row.tolist() == [3, 0.25, [("2020-01-02 to 2021-03-04", 3, 1)]]


def test_duplicate_count():
    assert summarize(pd.DataFrame({"a": [1, 1, 1], "b": ["x", "x", "y"]})).n_duplicates == 1


def test_html_escapes_names_and_levels():
    summary = summarize(pd.DataFrame({"<b>x</b>": [1], "$a_$": ["<i>y</i>"]}))
    html = summary._repr_html_()
    assert "&lt;b&gt;x&lt;/b&gt;" in html and "&lt;i&gt;y&lt;/i&gt;" in html
    assert "<b>" not in html and "<i>" not in html and "$a_$" not in html
    assert "<b>x</b>" in repr(summary) and "$a_$" in repr(summary)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("row_count", [0, 1, 3])
def test_all_dtypes_render(row_count):
    table = pd.DataFrame(
        {
            "constant": [1e17] * 3,
            "empty": [np.nan] * 3,
            "nullable": pd.array([1, None, 3], dtype="Int64"),
            "flag": [True, False, True],
            "date": pd.to_datetime(["2020-01-01", None, "2021-01-01"]),
            "lists": [[1], [1], {"a": 2}],
            "mixed": [1, "a", None],
            ("a", 1): [1j, 2j, 3j],
        }
    ).set_axis([7, 7, 8])
    summary = summarize(pd.concat([table, table["flag"]], axis=1).head(row_count))
    assert len(summary.numbers) + len(summary.levels) == 9
    assert summary._repr_html_().count('scope="row"') == 9
    assert "nullable" in repr(summary)


def test_empty_table_and_invalid_type():
    assert "Columns: 0" in repr(summarize(pd.DataFrame()))
    with pytest.raises(TypeError, match="DataFrame, not list"):
        summarize([1, 2])
