"""Exclude non-data rows: blanks, rules, repeated headers, comments, units, totals and footnotes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nnbook.notices import format_list, format_quoted_list, notify
from nnbook.tables.columns import NA_PATTERN
from nnbook.tables.dates import parse_dates
from nnbook.tables.numbers import match_regex, parse_numbers

_MAX_FOOTER_ROWS = 20  # searched for totals and footnotes
_RULE_PATTERN = re.compile("[-=_`]{3,}")
_FOOTNOTE_PATTERN = re.compile(r"^[*†©]|: |^(\S+ +){4}")  # a marker, "Source: ...", or a sentence
_TOTAL_PATTERN = re.compile(
    r"(?i)((grand |sub-?)?tota(l|ls|le|is)( geral| general| général)?|sum|soma|suma|summe|gesamt"
    r"|average|mean|média):?"
)


def is_nonempty(cells: pa.ChunkedArray) -> np.ndarray:
    """Return a mask of the non-empty cells."""
    return pc.binary_length(cells).to_numpy() > 0


def is_number_or_date(row: list[str]) -> np.ndarray:
    """Return a mask of the cells that parse as numbers or dates."""
    cells = pa.array(row, pa.string())
    return parse_numbers(cells).is_valid | ~np.isnat(parse_dates(cells)).all(axis=0)


def has_value(row: list[str]) -> np.ndarray:
    """Return a mask of the cells that are neither missing nor a spreadsheet's error value."""
    return ~match_regex(pa.array(row, pa.string()), NA_PATTERN + "|^#")


class RowFilter:
    """The rows below a header. ``is_data`` masks those that have not been excluded."""

    def __init__(self, columns: list[pa.ChunkedArray], row_numbers: np.ndarray) -> None:
        self.columns, self.row_numbers = columns, row_numbers
        self.cell_counts = sum(map(is_nonempty, columns), np.zeros(len(row_numbers), dtype=int))
        self.is_data = self.cell_counts > 0

    def find_data_rows(self, headers: list[str]) -> np.ndarray:
        """Return a mask of the data rows. Every other non-blank row is reported in a notice."""
        if not self.is_data.any():
            return self.is_data
        first_column = next(cells for cells in self.columns if is_nonempty(cells).any())
        candidates = np.flatnonzero(match_regex(first_column, "^[-=_`]+$")).tolist()
        rule_indices = [i for i in candidates if _RULE_PATTERN.fullmatch("".join(self._get_row(i)))]
        self._exclude_rows(rule_indices, "a horizontal rule")
        if len(self.columns) > 1:
            pairs = zip(self.columns, headers, strict=True)
            match_counts = sum(pc.equal(cells, name).to_numpy() for cells, name in pairs if name)
            is_header = match_counts == self.cell_counts
            self._exclude_rows(np.flatnonzero(is_header), "a repeated header")
            is_single_cell = (self.cell_counts == 1) & is_nonempty(first_column)
            is_comment = is_single_cell & match_regex(first_column, "^(# |//)")
            self._exclude_rows(np.flatnonzero(is_comment), "a comment")
            self._exclude_footer(is_single_cell)
        self._exclude_units_row()
        return self.is_data

    def _get_row(self, index: int) -> list[str]:
        return [column[index].as_py() for column in self.columns]

    def _get_label(self, index: int) -> str:
        return next(filter(None, self._get_row(index)))

    def _is_repeated(self, text: str, column_index: int) -> bool:
        return pc.sum(pc.equal(self.columns[column_index], text)).as_py() > 1

    def _exclude_rows(self, indices: np.ndarray | list, reason: str) -> None:
        if indices := [int(index) for index in indices if self.is_data[index]]:
            self.is_data[indices] = False
            row_numbers = format_list(self.row_numbers[indices].tolist())
            label = format_quoted_list([self._get_label(indices[0])])
            notify(f"Skipped row {row_numbers} ({label}): {reason}.")

    def _exclude_footer(self, is_single_cell: np.ndarray) -> None:
        """Exclude totals and footnotes, from the last row up to the first that is data."""
        multicell_indices = np.flatnonzero(self.cell_counts > 1)
        body_end = multicell_indices[-1] if len(multicell_indices) else len(self.is_data)
        for index in np.flatnonzero(self.is_data)[:0:-1][:_MAX_FOOTER_ROWS].tolist():
            label = self._get_label(index)
            if self._is_repeated(label, self._get_row(index).index(label)):
                return
            is_detached = not self.cell_counts[body_end:index].all()  # by a blank row
            is_footnote = " " in label and (is_detached or _FOOTNOTE_PATTERN.search(label))
            if _TOTAL_PATTERN.fullmatch(label):
                if not self._is_aggregate(index):
                    notify(
                        f"Kept row {self.row_numbers[index]} ({label!r}) as data: its numbers are "
                        "not the sums or means of the rows above. If it is a total, delete it."
                    )
                    return
                self._exclude_rows([index], "a total")
            elif is_single_cell[index] and is_footnote:
                self._exclude_rows([index], "a footnote")
            else:
                return

    def _is_aggregate(self, index: int) -> bool:
        """Return whether a row labelled as a total is one, and not the brand Total or a grade."""
        row, mask = self._get_row(index), self.is_data.copy()
        mask[index:] = False
        for previous_index in np.flatnonzero(mask)[-_MAX_FOOTER_ROWS:].tolist():
            mask[previous_index] = not _TOTAL_PATTERN.fullmatch(self._get_label(previous_index))
        matches = [
            _is_sum_or_mean(row[i], self.columns[i].filter(mask).combine_chunks())
            for i in np.flatnonzero(has_value(row))[1:]
        ]
        return 2 * sum(matches) >= len(matches)

    def _exclude_units_row(self) -> None:
        """Exclude a first row that has text in a numeric column and no cell repeated below."""
        index, *next_indices = np.flatnonzero(self.is_data)[:6].tolist() or [0]
        row = self._get_row(index)
        if len(next_indices) < 2 or is_number_or_date(row).any():
            return
        is_numeric = np.all([is_number_or_date(self._get_row(i)) for i in next_indices], axis=0)
        is_text = has_value(row)
        repeat_flags = (self._is_repeated(row[i], i) for i in np.flatnonzero(is_text).tolist())
        if (is_text & is_numeric).any() and not any(repeat_flags):
            reason = f"no numbers. If it names the columns, pass header={self.row_numbers[index]}"
            self._exclude_rows([index], reason)


def _is_sum_or_mean(text: str, cells: pa.Array) -> bool:
    total, numbers = parse_numbers(pa.array([text])), parse_numbers(cells)
    for decimal in ".,":
        actual, values = total.get_values(decimal)[0], numbers.get_values(decimal)[numbers.is_valid]
        # A spreadsheet sums the exact values, and saves the rounded ones.
        if len(values) and np.isclose(actual, [values.sum(), values.mean()], rtol=0.01).any():
            return True
    return False
