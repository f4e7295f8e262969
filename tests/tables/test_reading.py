"""Encodings, separators, layouts and workbooks."""

import datetime

import openpyxl
import pandas as pd
import pytest

from nnbook.tables import layout, sources

CSV_TEXT = "região;area\nSão Paulo;61,5\nBelém;70\nBelém;82\n"
HEADER, BODY = CSV_TEXT.split("\n", 1)
EXPECTED = {"região": ["São Paulo", "Belém", "Belém"], "area": [61.5, 70, 82]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encoding_detection(table_reader, encoding):
    assert table_reader(CSV_TEXT.encode(encoding))[0] == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_encoding_detection_scans_entire_file(table_reader, encoding):
    content = "city;n\n" + "Rio de Janeiro;1\n" * 20_000 + "São Paulo;2\n"
    assert table_reader(content.encode(encoding))[0]["city"][-1] == "São Paulo"


def test_code_page_notice_and_override(table_reader):
    content = "city;n\nŁódź;1\n".encode("cp1250")
    assert "encoding='cp1250'" in table_reader(content)[1]
    assert table_reader(content, encoding="cp1250")[0]["city"] == ["Łódź"]


@pytest.mark.parametrize(
    "content",
    [
        CSV_TEXT.replace(";", "\t"),
        CSV_TEXT.replace(";", "|"),
        CSV_TEXT.replace(";", " ; "),
        CSV_TEXT.replace("61,5", '"61,5"').replace(";", ","),
        CSV_TEXT.replace("\n", "\r\n"),
        CSV_TEXT.replace("\n", "\r"),
        CSV_TEXT.replace("\n", ";\n"),
        CSV_TEXT.replace("\n", "\n\n;\n"),
        "\n\n" + CSV_TEXT.strip(),
    ],
)
def test_dialects_parse_without_notice(table_reader, content):
    assert table_reader(content) == (EXPECTED, "")


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ("Sales, 2024\n\n" + CSV_TEXT, "row 3 as the header"),
        ("Sales;\n;\n" + CSV_TEXT, "row 3 as the header"),
        ("sep=;\n" + CSV_TEXT, "row 2 as the header"),
        (f"{HEADER}\n;m²\n{BODY}", "row 2 ('m²')"),
        (f"{HEADER}\n---;---\n{BODY}", "a horizontal rule"),
        (f"```csv\n{CSV_TEXT}```\n", "a horizontal rule"),
        (CSV_TEXT + HEADER, "a repeated header"),
        (CSV_TEXT + "Total;213,5\n", "a total"),
        (CSV_TEXT + "Total;213,5\nAverage;71,2\n", "a total"),
        (CSV_TEXT + "Total;\n", "a total"),
        (CSV_TEXT + "Source: the census\n", "a footnote"),
        (CSV_TEXT + "\nCity hall\nPage 1\n", "a footnote"),
    ],
)
def test_non_data_rows_are_skipped_with_notice(table_reader, content, notice):
    table, notices = table_reader(content)
    assert table == EXPECTED and notice in notices


@pytest.mark.parametrize(
    ("rows", "names"),
    [
        ("Good,9,4\nPoor,2,7\nAverage,4,1\n", ["Good", "Poor", "Average"]),
        ("Shell,9,4\nEsso,2,7\nTotal,4,1\n", ["Shell", "Esso", "Total"]),
        ("Rio,9,4\nBelém,2,7\nSão Paulo,,\n", ["Rio", "Belém", "São Paulo"]),
        ("Rio,later,\nRio,9,4\nBelém,2,7\nNatal,4,1\n", ["Rio", "Rio", "Belém", "Natal"]),
    ],
)
def test_data_resembling_footer_or_units_is_retained(table_reader, rows, names):
    assert table_reader("name,a,b\n" + rows)[0]["name"] == names


def test_inconsistent_total_is_reported(table_reader):
    assert "Kept row 5 ('Total')" in table_reader(CSV_TEXT + "Total;500\n")[1]


def test_year_headers(table_reader):
    table, notices = table_reader("country,2019,2020\nChile,1,2\nPeru,3,4\n")
    assert table == {"country": ["Chile", "Peru"], "2019": [1, 3], "2020": [2, 4]} and not notices


def test_column_names_are_deduplicated(table_reader):
    table, _ = table_reader(",<b>x</b>,$a_$,y,y,2019\n0,1,2,3,4,5\n")
    assert list(table) == ["column 1", "<b>x</b>", "$a_$", "y", "y (5)", "2019"]


def test_missing_header_requires_header_zero(table_reader):
    with pytest.raises(ValueError, match="header=0"):
        table_reader("1,2\n3,4\n")
    assert table_reader("1,2\n3,4\n", header=0)[0] == {"column 1": [1, 3], "column 2": [2, 4]}


def test_short_row_is_padded(table_reader):
    table, notices = table_reader("a,b,c\n1,2,3\n4,5\n6,7,8\n")
    assert table["c"] == [3, None, 8] and "on the right: 3" in notices


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows of data"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "Row 4 has 3 cells"),
        ('a,b\n1,2\n3,4\n"5,6\n7,8\n', "line 4 has a quotation mark"),
        (bytes(range(256)) * 4, "not a text file"),
    ],
)
def test_invalid_file_errors(table_reader, content, message):
    with pytest.raises(ValueError, match=message):
        table_reader(content)


def test_file_size_limit(table_reader, tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(sources.MAX_BYTES + 10**6)
    with pytest.raises(ValueError, match="501 MB, and the limit is 500 MB"):
        table_reader(path)


def test_column_count_limit(table_reader):
    row = ",".join(["a"] * (layout.MAX_COLUMNS + 1))
    with pytest.raises(ValueError, match="limit is 10,000"):
        table_reader(f"{row}\n{row}\n", separator=",")


@pytest.fixture
def workbook_path(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.title = "Notes"
    workbook.active["A1"] = "Read me"
    sheet = workbook.create_sheet("Data")
    date = datetime.date(2024, 2, 1)
    rows = [
        ["city", "stored", "typed", "day", "code"],
        ["Belém", 1.234, "1,5", date, "007"],
        [None, "#DIV/0!", "2.000", date, "008"],
        ["Rio", 3, 2.5, None, "009"],
    ]
    for row_index, row in enumerate(rows, start=3):
        for column_index, cell in enumerate(row, start=2):
            sheet.cell(row_index, column_index, cell)
    sheet.merge_cells("B4:B5")
    workbook.save(tmp_path / "book.xlsx")
    return tmp_path / "book.xlsx"


def test_workbook_cell_types(table_reader, workbook_path):
    table, notices = table_reader(workbook_path)
    assert table == {
        "city": ["Belém", "Belém", "Rio"],
        "stored": [1.234, None, 3],
        "typed": [1.5, 2000, 2.5],
        "day": [pd.Timestamp("2024-02-01")] * 2 + [None],
        "code": ["007", "008", "009"],
    }
    assert "largest sheet, 'Data'" in notices and "'#DIV/0!' in row 5" in notices
    assert len(notices.splitlines()) == 3


def test_invalid_workbook_errors(table_reader, workbook_path, monkeypatch):
    with pytest.raises(ValueError, match="Did you mean 'Data'"):
        table_reader(workbook_path, sheet="date")
    with pytest.raises(ValueError, match="Save the table as .xlsx"):
        table_reader(workbook_path.with_suffix(".xls"))
    monkeypatch.setattr(sources, "MAX_BYTES", workbook_path.stat().st_size)
    with pytest.raises(ValueError, match="decompresses to"):
        table_reader(workbook_path)
    workbook_path.write_text(CSV_TEXT)
    with pytest.raises(ValueError, match="cannot be read as an .xlsx workbook"):
        table_reader(workbook_path)
