import csv
import errno
import tempfile
import zipfile

import openpyxl
import pandas as pd
import pytest

from nnbook.tables import write_table

TEXTS = [
    "=1+1",
    "+1",
    "-2+3",
    "@A1",
    "\t=1",
    "{=A1}",
    "007",
    "1/2",
    "https://example.org",
    "São;=1",
]
TABLE = pd.DataFrame({"=name": pd.Categorical(TEXTS), "number": -1.5})


def test_xlsx_stores_text_as_strings(tmp_path):
    sheet = openpyxl.load_workbook(write_table(TABLE, tmp_path / "out.xlsx")).active
    assert [cell.value for cell in sheet["A"]] == ["=name", *TEXTS]
    assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"]} == {("s", None)}
    assert sheet["B2"].value == -1.5


def test_csv_escapes_only_text(tmp_path):
    with write_table(TABLE, tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        names, numbers = zip(*csv.reader(file, quoting=csv.QUOTE_NONNUMERIC), strict=True)
    assert list(names) == ["'=name", *(f"'{text}" for text in TEXTS[:-2]), *TEXTS[-2:]]
    assert set(numbers[1:]) == {-1.5}


@pytest.mark.parametrize("name", ["out.xlsx", "out.csv"])
def test_write_read_round_trip(table_reader, tmp_path, name):
    columns = {
        "região": ["São Paulo", None],
        "fraction": [0.125, None],
        "count": [1, 2],
        "day": [pd.Timestamp("2024-02-01"), None],
    }
    assert table_reader(write_table(pd.DataFrame(columns), tmp_path / name)) == (columns, "")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (pd.cut([1], [0, 5]), "(0, 5]"),
        (pd.period_range("2024-03", periods=1, freq="M"), "2024-03"),
        (pd.to_timedelta(["5 days"]), "5 days 00:00:00"),
        (pd.to_datetime(["1850-06-01"]), "1850-06-01 00:00:00"),
        (pd.array([True], dtype="boolean"), True),
        ([12345678901234567], "12345678901234567"),
        ([["a", "b"]], "['a', 'b']"),
    ],
)
def test_xlsx_converts_unsupported_types(tmp_path, cells, expected):
    path = write_table(pd.DataFrame({"value": cells}), tmp_path / "out.xlsx")
    value = openpyxl.load_workbook(path).active["A2"].value
    assert (value, type(value)) == (expected, type(expected))


def test_errors_preserve_existing_file(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("original")
    with pytest.raises(FileExistsError):
        write_table(TABLE, path)
    with pytest.raises(ValueError, match="must end in"):
        write_table(TABLE, tmp_path / "out.xls")
    with pytest.raises(ValueError, match="does not fit"):
        write_table(pd.DataFrame({"n": range(2**20)}), tmp_path / "out.xlsx")
    with pytest.raises(ValueError, match="out.xlsx: .*longer than"):
        write_table(pd.DataFrame({"essay": ["a" * 40_000]}), tmp_path / "out.xlsx")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "original"


@pytest.mark.parametrize(
    ("owner", "method"), [(pd.DataFrame, "itertuples"), (zipfile.ZipFile, "write")]
)
def test_xlsx_write_failure_cleans_up(tmp_path, monkeypatch, owner, method):
    def raise_disk_full(*args, **kwargs):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(owner, method, raise_disk_full)
    with pytest.raises(OSError, match="Cannot write .*out.xlsx.*No space left"):
        write_table(TABLE, tmp_path / "out.xlsx")
    assert list(tmp_path.iterdir()) == []
