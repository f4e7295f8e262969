"""`write_table`: write a DataFrame to a file that is safe to open in a spreadsheet."""

import csv
import datetime
import io
import tempfile
import traceback
from numbers import Integral, Number
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import XlsxFileError

from nnbook.files import write_atomically

_MAX_ROWS, _MAX_COLUMNS = 1_048_575, 16_384
_MAX_CELL_LENGTH = 32_767


def write_table(table: pd.DataFrame, path: str | Path, *, overwrite: bool = False) -> Path:
    """Write a table, without its index, so that its text stays text in a spreadsheet.

    Prefer .xlsx, where each cell has a type. CSV has none, so there an apostrophe is put before
    text that does not start with a letter, such as ``=1+1`` or ``007``.

    Parameters
    ----------
    table : DataFrame
        The table to write.
    path : str or Path
        A name that ends in ``.xlsx`` or ``.csv``.
    overwrite : bool, default False
        Whether to replace an existing file. It is replaced only once the new one is complete.

    Returns
    -------
    Path
        The file written.
    """
    encode = {".xlsx": _encode_workbook, ".csv": _encode_csv}.get(Path(path).suffix.lower())
    if encode is None:
        raise ValueError(f"path must end in .xlsx or .csv, not {Path(path).name!r}.")
    try:
        content = encode(table)
    except (OSError, XlsxFileError) as error:
        cause = error.args[0] if isinstance(error, XlsxFileError) else error
        traceback.clear_frames(cause.__traceback__)  # closes XlsxWriter's unfinished ZipFile
        raise OSError(
            f"Cannot write {path}: building the workbook in the temporary directory failed "
            f"({getattr(cause, 'strerror', None) or cause})."
        ) from error
    except ValueError as error:
        raise ValueError(f"Cannot write {path}: {error}") from error
    return write_atomically(path, content, overwrite=overwrite)


def _encode_workbook(table: pd.DataFrame) -> bytes:
    if len(table) > _MAX_ROWS or table.shape[1] > _MAX_COLUMNS:
        raise ValueError(f"A table of shape {table.shape} does not fit on a sheet. Write a .csv.")
    content = io.BytesIO()
    options = {
        "constant_memory": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
        "nan_inf_to_errors": True,
        "remove_timezone": True,
    }
    # XlsxWriter does not delete its temporary files after an error.
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory,
        xlsxwriter.Workbook(content, options | {"tmpdir": directory}) as workbook,
    ):
        sheet = workbook.add_worksheet()
        # By default, write() converts strings that resemble formulas or URLs.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.set_column(0, table.shape[1] - 1, 18)
        sheet.write_row(0, 0, [str(name) for name in table.columns])
        for row_index, row in enumerate(table.itertuples(index=False, name=None), start=1):
            for column_index, cell in enumerate(row):
                if pd.isna(cell) is not True:  # for a list, isna gives an array
                    sheet.write(row_index, column_index, _convert_cell(cell))
    return content.getvalue()


def _convert_cell(cell: object) -> object:
    """Return a number, bool or date if a sheet stores ``cell`` losslessly, or else a string."""
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if isinstance(cell, Integral):
        return cell if abs(int(cell)) < 10**15 else str(cell)  # a sheet keeps 15 digits
    if isinstance(cell, Number) and not isinstance(cell, complex):
        return cell
    # A sheet's calendar starts in 1900, and treats that year as a leap year.
    if isinstance(cell, datetime.date) and cell.year > 1900:
        return cell
    if len(text := str(cell)) > _MAX_CELL_LENGTH:
        raise ValueError(
            f"The text that starts {text[:30]!r} is longer than the {_MAX_CELL_LENGTH:,} "
            "characters that a sheet's cell holds. Write a .csv."
        )
    return text


def _encode_csv(table: pd.DataFrame) -> bytes:
    def escape_cell(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell and not cell[0].isalpha() else cell

    def escape_column(column: pd.Series) -> pd.Series:
        return column if column.dtype.kind in "biufM" else column.astype(object).map(escape_cell)

    escaped = table.apply(escape_column).rename(columns=escape_cell)
    # Quoting stops a spreadsheet from splitting a cell at semicolons. The BOM declares UTF-8.
    return escaped.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")
