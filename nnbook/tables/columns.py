"""Infer a text column's type, and convert it to numbers, dates or categories."""

import unicodedata
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nnbook.notices import format_list, format_quoted_list, notify
from nnbook.tables.dates import parse_dates
from nnbook.tables.numbers import NUMERIC_PREFIX, match_regex, parse_numbers

# "None" or "-" can be a valid level, so they mean missing only among numbers and dates.
_TEXT_NA_PATTERN = r"^(NA|N/A|n/a|NaN|nan|NULL|null|<NA>)?$"
NA_PATTERN = r"(?i)^(n[/.]?[ad]\.?|nan|nat|null|none|missing|<na>|\\N|(?:R?\p{Sc} ?)?[-–—?.]+)?$"
# A spreadsheet's error value, in any language: #DIV/0!, #N/D, #NOME?, Err:502.
_ERROR_PATTERN = r"^(#[¡¿]?[\pL_][\pL\pN_/.]*[!?]|#N[/.]?[ADVB]|#{3,}|Err:\d+)$"
_CODE_PATTERN = r"^(0\d+|\d{16,})$"  # a float would lose a leading zero, or the 16th digit
_MAX_INVALID_FRACTION = 0.1


def normalize_text(text: str) -> str:
    """Return ``text`` in Unicode NFC form, with whitespace collapsed to single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def normalize_key(text: object) -> str:
    """Return a key that compares names or levels regardless of case and whitespace."""
    return normalize_text(str(text)).casefold()


class Column:
    """A dictionary-encoded column, so that each distinct cell is parsed once."""

    def __init__(self, name: str, cells: pa.ChunkedArray, row_numbers: np.ndarray) -> None:
        encoded = cells.combine_chunks().dictionary_encode()
        self.name, self.row_numbers = name, row_numbers
        self.cells, self.codes = encoded.dictionary, encoded.indices.to_numpy()
        self.counts = np.bincount(self.codes, minlength=len(self.cells))
        self.numbers = parse_numbers(self.cells)
        is_text = ~self.numbers.is_valid
        self.is_missing, self.is_error = np.zeros((2, len(self.cells)), dtype=bool)
        self.is_missing[is_text] = match_regex(self.cells.filter(is_text), NA_PATTERN)
        self.is_error[is_text] = match_regex(self.cells.filter(is_text), _ERROR_PATTERN)

    @cached_property
    def inferred_type(self) -> str:
        """The column's type: "numbers", "dates" or "text"."""
        if not self._accept_type("numbers", self.numbers.is_valid):
            is_date = ~np.isnat(self.dates).all(axis=0)
            return "dates" if self._accept_type("dates", is_date) else "text"
        units = self.numbers.units
        if (is_code := match_regex(self.cells, _CODE_PATTERN)).any():
            reason = f"it has codes, {self.format_cells(is_code)}"
        elif len(units - {""}) > 1 or units == {"", "%"}:
            unit_names = format_quoted_list(sorted(unit or "none" for unit in units))
            reason = f"it has mixed units ({unit_names}). Convert its numbers to one unit"
        else:
            return "numbers"
        notify(f"Column {self.name!r} is kept as text: {reason}.")
        return "text"

    @cached_property
    def dates(self) -> np.ndarray:
        """Each distinct cell parsed day first and month first."""
        return parse_dates(self.cells)

    def format_cells(self, mask: np.ndarray, limit: int = 1) -> str:
        """Format the text and row number of the first ``limit`` cells that ``mask`` selects."""
        indices = np.flatnonzero(mask[self.codes])
        texts = self.cells.take(self.codes[indices[:limit]]).to_pylist()
        examples = [
            f"{text.lstrip(NUMERIC_PREFIX)[:60]!r} in row {row_number}"
            for text, row_number in zip(texts, self.row_numbers[indices[:limit]], strict=True)
        ]
        return format_list(examples + [""] * (len(indices) - len(examples)), limit)

    def to_numbers(self, decimal: str) -> np.ndarray:
        """Convert to floats, or to integers if all values are integral and none is missing."""
        self._report_missing(~self.numbers.is_valid & ~self.is_missing, "numbers")
        for unit in self.numbers.units - {"", "%"}:
            notify(f"Column {self.name!r} was read as numbers, without the unit {unit!r}.")
        values = self.numbers.get_values(decimal)
        is_integer = np.all(values == np.round(values)) and np.abs(values).max() < 2**53
        return (values.astype(np.int64) if is_integer else values)[self.codes]

    def to_dates(self, dayfirst: bool | None) -> np.ndarray:
        """Convert to dates. If ``dayfirst`` is None, the cells must determine the order."""
        day_first, month_first = self.dates
        is_day_first = ~np.isnat(day_first) & np.isnat(month_first)
        is_month_first = np.isnat(day_first) & ~np.isnat(month_first)
        is_ambiguous = (day_first < month_first) | (day_first > month_first)
        if dayfirst is None:
            if is_day_first.any() and is_month_first.any():
                raise ValueError(
                    f"Column {self.name!r} mixes day first ({self.format_cells(is_day_first)}) "
                    f"and month first ({self.format_cells(is_month_first)}) dates. Use one order, "
                    "or pass dayfirst=True or dayfirst=False to treat the others as missing."
                )
            if is_ambiguous.any() and not (is_day_first | is_month_first).any():
                raise ValueError(
                    f"Column {self.name!r} has an ambiguous order of day and month: "
                    f"{self.format_cells(is_ambiguous)}. Pass dayfirst=True or dayfirst=False."
                )
            dayfirst = bool(is_day_first.any())
        dates = day_first if dayfirst else month_first
        self._report_missing(np.isnat(dates) & ~self.is_missing, "dates")
        return dates[self.codes]

    def to_categorical(self, *, is_verbatim: bool) -> pd.Categorical:
        """Convert to categories. Unless ``is_verbatim``, each takes its most frequent spelling."""
        texts = pd.Series(pc.utf8_ltrim(self.cells, NUMERIC_PREFIX).to_pylist(), dtype=object)
        is_missing = match_regex(self.cells, "^$" if is_verbatim else _TEXT_NA_PATTERN)
        if not is_verbatim:
            is_missing = is_missing | self.is_error
            self._report_missing(is_missing & (texts != "").to_numpy(), "levels")
            texts = self._merge_spellings(texts.map(normalize_text).where(~is_missing, ""))
        return pd.Categorical(texts.where(~is_missing).tolist()).take(self.codes)

    def _merge_spellings(self, texts: pd.Series) -> pd.Series:
        by_frequency = texts.iloc[np.argsort(-self.counts, kind="stable")]
        groups = by_frequency.groupby(by_frequency.map(normalize_key), sort=False)
        levels = groups.transform("first").sort_index()
        if changes := [f"{texts[i]!r} as {levels[i]!r}" for i in texts.index[levels != texts]]:
            advice = f"To keep them apart, pass text=[{self.name!r}]."
            notify(f"Column {self.name!r}: read {format_list(changes)}. {advice}")
        return levels

    def _accept_type(self, type_name: str, is_valid: np.ndarray) -> bool:
        """Return whether enough cells are valid. A valid majority that is too small is reported."""
        is_invalid = ~(is_valid | self.is_missing | self.is_error)
        valid_count, invalid_count = self.counts[is_valid].sum(), self.counts[is_invalid].sum()
        if valid_count <= invalid_count:
            return False
        if invalid_count <= max(1, _MAX_INVALID_FRACTION * (valid_count + invalid_count)):
            return True
        notify(
            f"Column {self.name!r} is kept as text. Most of it is {type_name}, but not "
            f"{self.format_cells(is_invalid, 3)}. To convert it, correct or clear those cells."
        )
        return False

    def _report_missing(self, mask: np.ndarray, type_name: str) -> None:
        if mask.any():
            notify(
                f"Column {self.name!r} holds {type_name}, so these count as missing: "
                f"{self.format_cells(mask, 5)}. To keep the column as typed, "
                f"pass text=[{self.name!r}]."
            )
