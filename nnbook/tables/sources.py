"""Read a text file or a workbook as rows of strings."""

import csv
import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import chardet
import clevercsv
import python_calamine as calamine

from nnbook.notices import format_quoted_list, notify, require_name
from nnbook.tables.numbers import NUMERIC_PREFIX

MAX_BYTES = 500_000_000
SEPARATORS = [",", ";", "\t", "|"]
# Single-byte code pages cannot be distinguished reliably, so only the most common one is tried.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]

RawRows = Iterator[list[str]]


def read_text_rows(path: Path, encoding: str | None, separator: str | None) -> tuple[RawRows, str]:
    """Return the rows of a text file, and its separator ("" if it has a single column)."""
    _check_size(path.stat().st_size, f"{path.name} is")
    encoding = encoding or _detect_encoding(path)
    if separator is None:
        sample = "".join(islice(_read_lines(path, encoding), 100))[:50_000]
        dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS)
        if dialect is None:
            advice = "Pass separator=',' or separator=';' (or '\\t' for tabs)."
            raise ValueError(f"Cannot detect the separator of {path.name}. {advice}")
        separator = dialect.delimiter or ""
    return _parse_csv(_read_lines(path, encoding), separator), separator


def read_workbook_rows(path: Path, sheet: str | None) -> RawRows:
    """Return the rows of one sheet of an .xlsx workbook."""
    try:
        with ZipFile(path) as archive:
            uncompressed_size = sum(member.file_size for member in archive.infolist())
        _check_size(uncompressed_size, f"{path.name} decompresses to")
        with calamine.CalamineWorkbook.from_path(path) as workbook:
            name = _find_largest_sheet(workbook) if sheet is None else sheet
            require_name(name, workbook.sheet_names, "sheet")
            return _read_sheet_rows(workbook.get_sheet_by_name(name, load_merged_cells=True))
    except (BadZipFile, calamine.CalamineError) as error:
        raise ValueError(
            f"{path.name} cannot be read as an .xlsx workbook ({error}). Copy the table alone "
            "to a new file, and save that as .xlsx or CSV with no password."
        ) from error


def _read_sheet_rows(sheet: calamine.CalamineSheet) -> RawRows:
    """Yield rows of strings. A vertically merged cell is repeated in each row that it spans."""
    if sheet.start is None:
        return
    merged_columns = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row_index in range(top + 1, min(bottom + 1, sheet.start[0] + sheet.height)):
            merged_columns[row_index].append(left - sheet.start[1])
    previous_row: list[str] = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for row_index, cells in enumerate(rows):
        row = [_format_cell(cell) for cell in cells]
        for column_index in merged_columns.get(row_index, ()):
            if 0 <= column_index < len(row):
                row[column_index] = previous_row[column_index]
        yield (previous_row := row)


def _check_size(size: int, subject: str) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"{subject} {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Save fewer rows or columns, as CSV."
        )


def _detect_encoding(path: Path) -> str:
    content = path.read_bytes()
    if not content:
        raise ValueError(f"{path.name} is empty.")
    detection = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content))
    if (encoding := detection["encoding"]) is None:
        raise ValueError(f"{path.name} is not a text file. Save the table as CSV or .xlsx.")
    if encoding == "Windows-1252" and not content.isascii():
        notify(
            f"{path.name} was read as Windows-1252 (Western European). If accents look wrong, "
            "pass encoding='cp1250' (Central European), 'cp1251' (Cyrillic) or 'mac_roman'."
        )
    return encoding


def _read_lines(path: Path, encoding: str) -> Iterator[str]:
    try:
        with path.open(encoding=encoding) as file:
            for line in file:
                yield line.lstrip("\ufeff").replace("\0", "").rstrip(" \n") + "\n"
    except UnicodeError as error:
        advice = "Save it as UTF-8, or pass its encoding, such as encoding='cp1250'."
        raise ValueError(f"{path.name} is not {encoding} text. {advice}") from error


def _parse_csv(lines: Iterator[str], separator: str) -> RawRows:
    # csv requires a delimiter even for a single column. The unit separator does not occur in text.
    reader = csv.reader(lines, delimiter=separator or "\x1f", skipinitialspace=True, strict=True)
    last_valid_line = 0
    try:
        for row in reader:
            last_valid_line = reader.line_num
            yield row
    except csv.Error as error:
        raise ValueError(
            f"The row that starts on line {last_valid_line + 1} has a quotation mark that is not "
            f"closed where its cell ends ({error}). Correct that line, or check separator=."
        ) from error


def _find_largest_sheet(workbook: calamine.CalamineWorkbook) -> str:
    sizes = {}
    for metadata in workbook.sheets_metadata:
        is_visible = metadata.visible == calamine.SheetVisibleEnum.Visible
        if is_visible and metadata.typ == calamine.SheetTypeEnum.WorkSheet:
            if len(workbook.sheet_names) == 1:
                return metadata.name
            sheet = workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
            sizes[metadata.name] = sheet.height * sheet.width
    largest = max(sizes, key=sizes.__getitem__)
    if names := format_quoted_list([name for name in sizes if sizes[name] and name != largest]):
        notify(f"Read the largest sheet, {largest!r}. For {names}, pass sheet='its name'.")
    return largest


def _format_cell(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        is_exact_integer = cell.is_integer() and abs(cell) < 1e15
        return str(int(cell)) if is_exact_integer else f"{NUMERIC_PREFIX}{cell!r}"
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.date):
        return cell.isoformat()
    return str(getattr(cell, "value", cell))  # an error cell's value is its text: #DIV/0!
