"""Locate the header in a file's rows, and collect the cells below it into columns."""

import re
from collections import Counter
from itertools import batched, chain, islice, zip_longest
from statistics import median_high

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nnbook.notices import format_list, format_quoted_list, notify
from nnbook.tables.columns import normalize_text
from nnbook.tables.numbers import NUMERIC_PREFIX
from nnbook.tables.row_filters import RowFilter, has_value, is_nonempty, is_number_or_date
from nnbook.tables.sources import RawRows

MAX_CELLS = 100_000_000
MAX_COLUMNS = 10_000
_HEADER_SEARCH_ROWS = 100
_BATCH_CELLS = 200_000


def find_table(rows: RawRows, header: int | None) -> tuple[dict[str, pa.ChunkedArray], np.ndarray]:
    """Return each column's trimmed cells by name, and each row's 1-based number in the file."""
    head = [list(map(str.strip, row)) for row in islice(rows, _HEADER_SEARCH_ROWS + (header or 0))]
    if not any(map(any, head)):
        raise ValueError(f"There is no table: the first {_HEADER_SEARCH_ROWS} rows are empty.")
    if header is None:
        header = _detect_header_index(head) + 1
    elif not 0 <= header <= len(head):
        raise ValueError(f"header={header} is not a row of this file. Rows count from 1.")
    headers = head[header - 1] if header else [""] * max(map(len, head))
    if len(headers) > MAX_COLUMNS:
        raise ValueError(f"There are {len(headers):,} columns, and the limit is {MAX_COLUMNS:,}.")

    columns, row_lengths = _transpose_rows(chain(head[header:], rows), len(headers), header + 1)
    row_numbers = np.arange(len(row_lengths)) + header + 1
    is_data = RowFilter(columns, row_numbers).find_data_rows(headers)
    if not is_data.any():
        raise ValueError(f"There is a header in row {header}, but no rows of data below it.")
    header_length = max((index + 1 for index, text in enumerate(headers) if text), default=0)
    if short_rows := row_numbers[is_data & (row_lengths < header_length)].tolist():
        notify(f"Padded short rows with missing values on the right: {format_list(short_rows)}.")
    table = {}
    for name, header_text in zip(_deduplicate_names(headers), headers, strict=True):
        cells = columns.pop(0).filter(is_data)
        if header_text or is_nonempty(cells).any():
            table[name] = cells
    return table, row_numbers[is_data]


def _detect_header_index(head: list[list[str]]) -> int:
    """Return the header's index: normally the first row with the median count of cells."""
    cell_counts = [sum(map(bool, row)) for row in head]
    median_count = median_high([count for count in cell_counts if count > 1] or [1])
    index = next(i for i, count in enumerate(cell_counts) if count >= median_count)
    # A header can have one cell fewer than the data: pandas and R leave the index unnamed.
    is_missing_one_cell = index > 0 and 0 < cell_counts[index - 1] == median_count - 1
    if is_missing_one_cell and not head[index - 1][0] and len(head[index - 1]) >= median_count:
        index -= 1
    elif is_number_or_date(head[index]).any():
        index = _resolve_numeric_header(head, index, cell_counts)
    if skipped := [next(filter(None, row)) for row in head[:index] if any(row)]:
        notify(
            f"Took row {index + 1} as the header, and skipped what is above it "
            f"({format_quoted_list(skipped, 2)}). "
            "If that is wrong, pass header= with the row's number."
        )
    return index


def _resolve_numeric_header(head: list[list[str]], index: int, cell_counts: list[int]) -> int:
    """Return the header's index, given that the candidate at ``index`` has a number or a date."""
    row, is_numeric = head[index], is_number_or_date(head[index])
    next_row = (next(filter(any, head[index + 1 :]), []) + [""] * len(row))[: len(row)]
    if (is_number_or_date(next_row) & ~is_numeric & has_value(row)).any():
        return index  # text above a number: names such as 2019 among non-numeric ones
    if _is_year_sequence([row[i] for i in np.flatnonzero(is_numeric)]):
        return index
    for previous_index in np.flatnonzero(cell_counts[:index])[-1:].tolist():
        if cell_counts[previous_index] > 1 and not is_number_or_date(head[previous_index]).any():
            return previous_index
    raise ValueError(
        f"Row {index + 1} looks like data ({format_quoted_list(row, 4)}), and has no header above "
        "it. Pass header= with the number of the row that names the columns, or header=0 if none "
        "does. If the file has one column, with decimal commas, pass separator=';'."
    )


def _is_year_sequence(cells: list[str]) -> bool:
    """Return whether ``cells`` are consecutive years, as in a table with a column per year."""
    is_all_years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
    return is_all_years and set(np.diff([int(cell) for cell in cells])) in ({1}, {-1})


def _transpose_rows(rows: RawRows, width: int, start: int) -> tuple[list, np.ndarray]:
    """Return Arrow columns and row lengths. Batching bounds the memory of Python's strings."""
    columns: list[list[pa.Array]] = [[] for _ in range(width)]
    row_lengths: list[int] = []
    for batch in batched(rows, _BATCH_CELLS // max(width, 1), strict=False):
        for row_number, row in enumerate(batch, start + len(row_lengths)):
            if len(row) > width and "".join(row[width:]).strip():
                raise ValueError(
                    f"Row {row_number} has {len(row)} cells, but the header has {width}: "
                    f"{format_quoted_list(row, 8)}. Quote any cell that contains the separator, "
                    "or pass separator= or header= if either was detected incorrectly."
                )
        row_lengths += map(len, batch)
        if len(row_lengths) * width > MAX_CELLS:
            raise ValueError(f"The table exceeds the limit of {MAX_CELLS:,} cells.")
        # The blank first row yields every column, even if all of the batch's rows are short.
        transposed = zip_longest([""] * width, *batch, fillvalue="")
        for chunks, cells in zip(columns, transposed, strict=False):
            chunks.append(pc.utf8_trim_whitespace(pa.array(cells, pa.string())[1:]))
    return [pa.chunked_array(chunks, pa.string()) for chunks in columns], np.array(row_lengths, int)


def _deduplicate_names(headers: list[str]) -> list[str]:
    texts = (normalize_text(text.lstrip(NUMERIC_PREFIX)) for text in headers)
    names = [text or f"column {index}" for index, text in enumerate(texts, start=1)]
    if duplicates := [name for name, count in Counter(names).items() if count > 1]:
        notify(f"Added a numeric suffix to duplicate names: {format_quoted_list(duplicates)}.")
    unique_names: dict[str, None] = {}
    for index, name in enumerate(names, start=1):
        while name in unique_names:
            name = f"{name} ({index})"
        unique_names[name] = None
    return list(unique_names)
