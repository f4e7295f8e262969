"""`read_table`: parse a file into a DataFrame."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from nnbook.notices import notify, require_name
from nnbook.tables.columns import Column
from nnbook.tables.layout import find_table
from nnbook.tables.numbers import match_regex
from nnbook.tables.sources import SEPARATORS, read_text_rows, read_workbook_rows


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    text: Sequence[str] = (),
) -> pd.DataFrame:
    """Read a CSV, TSV or .xlsx file, and infer its layout and column types.

    Each skipped row, correction or assumption is reported in a `nnbook.notices.Notice` warning.
    If the file is ambiguous, the error names the parameter that resolves the ambiguity.

    Parameters
    ----------
    path : str or Path
        A text file of up to 500 MB, or an .xlsx workbook that decompresses to at most that size.
    sheet : str, optional
        The name of the workbook's sheet. By default, the largest visible one.
    encoding : str, optional
        Needed for text that is not UTF-8, UTF-16 or Windows-1252.
    separator : str, optional
        The character between cells. Comma, semicolon, tab and pipe are detected.
    header : int, optional
        The row that names the columns, counting from 1; 0 if there is none.
    decimal : {".", ","}, optional
        The decimal mark, for ambiguous cells such as ``1,234``.
    dayfirst : bool, optional
        Whether ``01/02/2024`` is the first of February.
    text : sequence of str
        Columns to keep as verbatim text.

    Returns
    -------
    DataFrame
        Columns of numbers, of dates, and of text as ``category``.

    Raises
    ------
    ValueError
        If the file is too large, contains no table, or is ambiguous.
    """
    path = Path(path).expanduser()
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {decimal!r}.")
    if separator is not None and len(separator) != 1:
        raise ValueError(f"separator must be one character, such as ';', not {separator!r}.")
    if path.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers"):
        raise ValueError(f"Cannot read {path.suffix} files. Save the table as .xlsx or CSV.")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        table, row_numbers = find_table(read_workbook_rows(path, sheet), header)
        separator = ""
    else:
        rows, detected_separator = read_text_rows(path, encoding, separator)
        table, row_numbers = find_table(rows, header)
        if separator is None:
            _check_separator(table, detected_separator)
        separator = detected_separator

    text = [text] if isinstance(text, str) else text
    for name in text:
        require_name(name, list(table))
    columns: dict[str, Any] = dict.fromkeys(table)
    ambiguous_columns, table_marks = [], set()
    for name in columns:
        column = Column(name, table.pop(name), row_numbers)
        if name in text or column.inferred_type == "text":
            columns[name] = column.to_categorical(is_verbatim=name in text)
        elif column.inferred_type == "dates":
            columns[name] = column.to_dates(dayfirst)
        else:
            column_marks = column.numbers.decimal_marks
            table_marks |= column_marks
            if decimal or len(column_marks) == 1 or not column.numbers.is_ambiguous.any():
                columns[name] = column.to_numbers(decimal or min(column_marks, default="."))
            else:
                ambiguous_columns.append(column)
    for column in ambiguous_columns:
        mark = _infer_decimal_mark(column, table_marks, separator)
        columns[column.name] = column.to_numbers(mark)
    return pd.DataFrame(columns, copy=False)


def _check_separator(table: dict[str, pa.ChunkedArray], separator: str) -> None:
    """Reject an ambiguous separator: ``area, m2;price`` above ``61,5;12`` splits at either."""
    for name, cells in table.items():
        for mark in SEPARATORS[1:]:
            if mark != separator and mark in name and match_regex(cells, f"[{mark}]").mean() > 0.5:
                options = f"separator={mark!r} or separator={separator or ','!r}"
                raise ValueError(f"The separator in {name!r} is ambiguous. Pass {options}.")


def _infer_decimal_mark(column: Column, table_marks: set[str], separator: str) -> str:
    """Infer an ambiguous column's decimal mark from the other columns or from the separator."""
    cells, is_ambiguous = column.cells, column.numbers.is_ambiguous
    cell_marks = {mark for mark in ".," if match_regex(cells, f"[{mark}]")[is_ambiguous].any()}
    example = column.format_cells(is_ambiguous)
    if len(table_marks) == 1:
        (mark,), reason = table_marks, "as in the other columns"
    elif not table_marks and separator == ",":
        mark, reason = ".", "as is usual between commas"
    elif not table_marks and separator == ";" and cell_marks == {","}:
        mark, reason = ",", "as is usual between semicolons"
    else:
        advice = "Pass decimal='.' or decimal=','."
        raise ValueError(f"Column {column.name!r} has an ambiguous number: {example}. {advice}")
    if cell_marks != {mark} or (not table_marks and mark == ","):
        thousands = "," if mark == "." else "."
        notify(
            f"Column {column.name!r} can be read two ways ({example}). Took {mark!r} for decimals "
            f"and {thousands!r} for thousands, {reason}. If that is wrong, "
            f"pass decimal={thousands!r}."
        )
    return mark
