"""Parsing of numbers, dates and levels."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nnbook.tables import read_table


def build_csv(*cells, separator=";"):
    return f"n{separator}x\n" + "".join(f'1{separator}"{cell}"\n' for cell in cells)


def test_decimal_comma_with_semicolon_separator(table_reader):
    assert table_reader("area;price\n61,5;0,125\n") == ({"area": [61.5], "price": [0.125]}, "")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1\xa0234,5", "1\u202f000", "2 000"], [1234.5, 1000, 2000]),
        (["1'234.5", "1’000"], [1234.5, 1000]),
        (["1.234.567", "1.234"], [1234567, 1234]),
        (["12,34,567", "1,234"], [1234567, 1234]),
        (["−5", "(6)", "7-", "+8"], [-5, -6, -7, 8]),
        (["1,5E-03", "2e2"], [0.0015, 200]),
        (["12,5%", "50 %"], [0.125, 0.5]),
        (["R$ 1.200,50", "-R$ 3,00", "R$ -"], [1200.5, -3, None]),
        (["($1,200.50)", "$3"], [-1200.5, 3]),
        (["61,5 m²", "70 m²"], [61.5, 70]),
        (["１２", "3"], [12, 3]),
        (["0,5", "0.75"], [0.5, 0.75]),
        (["1", "n/a", "NA", "-", "?", "null", "", "2"], [1, *[None] * 6, 2]),
    ],
)
def test_number_formats(table_reader, cells, expected):
    assert table_reader(build_csv(*cells))[0]["x"] == expected


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=6),
    st.sampled_from([",.", ".,", " ,"]),
)
def test_amounts_round_trip_in_each_locale(tmp_path_factory, cents, marks):
    cells = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    path = tmp_path_factory.mktemp("amounts") / "table.csv"
    path.write_text(build_csv(*cells))
    assert read_table(path)["x"].tolist() == [amount / 100 for amount in cents]


@pytest.mark.parametrize(("separator", "expected"), [(",", [1234, 2500]), (";", [1.234, 2.5])])
def test_separator_resolves_ambiguous_comma(table_reader, separator, expected):
    table, notices = table_reader(build_csv("1,234", "2,500", separator=separator))
    assert table["x"] == expected
    assert "'1,234' in row 2" in notices and "decimal=" in notices


@pytest.mark.parametrize(("cell", "separator"), [("1,234", "\t"), ("1.234", "\t"), ("1.234", ";")])
def test_ambiguous_decimal_mark_requires_decimal(table_reader, cell, separator):
    content = build_csv(cell, separator=separator)
    with pytest.raises(ValueError, match=f"'{cell}' in row 2. Pass decimal="):
        table_reader(content)
    assert table_reader(content, decimal=cell[1])[0]["x"] == [1.234]


def test_other_columns_resolve_decimal_mark(table_reader):
    table, notices = table_reader("area;price\n61,5;120.000\n")
    assert table["price"] == [120_000]
    assert "as in the other columns" in notices


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/D", "#VALOR!", "#¡NUM!", "Err:502", "#####"])
def test_error_values_are_missing(table_reader, error):
    table, notices = table_reader(build_csv("1,5", error, error, error))
    assert table["x"] == [1.5, None, None, None]
    assert f"'{error}' in row 3" in notices and "'x'" in notices


def test_invalid_cell_threshold(table_reader):
    table, notices = table_reader(build_csv("1", "2", "about 3"))
    assert table["x"] == [1, 2, None] and "'about 3' in row 4" in notices
    table, notices = table_reader(build_csv("1", "2", "3", "4+", "4+"))
    assert table["x"] == ["1", "2", "3", "4+", "4+"] and "kept as text" in notices


@pytest.mark.parametrize(
    "cells",
    [["007", "12"], ["12345678901234567", "1"], ["5 kg", "500 g"], ["$5", "€5"], ["5%", "5"]],
)
def test_codes_and_mixed_units_remain_text(table_reader, cells):
    table, notices = table_reader(build_csv(*cells))
    assert table["x"] == cells and "kept as text" in notices


@pytest.mark.parametrize(
    "cell",
    ["2024-03-15", "2024/3/15", "15/03/2024", "3/15/24", "15.03.2024", "15-Mar-24"]
    + ["March 15th, 2024", "15 de março de 2024", "15. März 2024", "2024-03-15T01:00+01:00"]
    + ["3/15/2024 12:00 AM", "15-Mrz-24", "15 marzo 2024", "15 mars 2024"],
)
def test_date_formats(table_reader, cell):
    assert table_reader(build_csv(cell)) == ({"n": [1], "x": [pd.Timestamp("2024-03-15")]}, "")


def test_utc_offset_applies_per_cell(table_reader):
    table, _ = table_reader(build_csv("2024-03-15 10:00+02:00", "2024-03-15 10:00"))
    assert table["x"] == [pd.Timestamp("2024-03-15 08:00"), pd.Timestamp("2024-03-15 10:00")]


def test_ambiguous_date_requires_dayfirst(table_reader):
    expected = pd.Timestamp("2024-02-01")
    with pytest.raises(ValueError, match="'01/02/2024' in row 2. Pass dayfirst="):
        table_reader(build_csv("01/02/2024"))
    with pytest.raises(ValueError, match="day first .* month first"):
        table_reader(build_csv("13/02/2024", "02/13/2024"))
    assert table_reader(build_csv("01/02/2024"), dayfirst=True)[0]["x"] == [expected]
    assert table_reader(build_csv("01/02/2024", "13/02/2024"))[0]["x"][0] == expected


def test_levels_ignore_case_and_whitespace(table_reader):
    content = build_csv("Yes", "yes", " yes ", "no")
    table, notices = table_reader(content)
    assert table["x"] == ["yes", "yes", "yes", "no"] and "'Yes' as 'yes'" in notices
    assert table_reader(content, text=["x"])[0]["x"] == ["Yes", "yes", "yes", "no"]


def test_unicode_normalization_is_silent(table_reader):
    content = "regia\u0303o;n\nSa\u0303o Paulo;1\nSão\xa0Paulo;2\nSão Paulo\0;3\n"
    assert table_reader(content) == ({"região": ["São Paulo"] * 3, "n": [1, 2, 3]}, "")


def test_none_is_valid_level(table_reader):
    assert table_reader(build_csv("None", "Some", "", "NA"))[0]["x"] == ["None", "Some", None, None]
