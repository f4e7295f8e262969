"""Parse numbers in common locales, with optional signs, currencies and units."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Marks a workbook's numeric cell, whose point is no evidence of the text cells' decimal mark.
NUMERIC_PREFIX = "\ue000"

_CURRENCY = r"[A-Z]{0,3}\p{Sc}|(?:USD|EUR|GBP|BRL|CHF|CAD|AUD|JPY|INR|SEK|NOK|DKK|PLN|kr\.?)"
_UNIT = rf" ?(?:%|{_CURRENCY}|°[CF]?|[kcm]?m[23]?|[km]g)| [\pL°][\pL/23]{{0,5}}"
_AFFIXED_PATTERN = (
    rf"^(?P<open>\(?)(?P<sign>[-+]?) ?(?P<prefix>(?:{_CURRENCY})?) ?(?P<inner_sign>[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][-+]?\d+)?)"
    rf"(?P<inner_close>[-)]?)(?P<suffix>(?:{_UNIT})?)(?P<close>\)?)$"
)


@dataclass
class ParsedNumbers:
    """Cells parsed with each decimal mark, with NaN where a cell is invalid with that mark."""

    with_point: np.ndarray
    with_comma: np.ndarray
    units: set[str]  # currency signs, "%" and other units, with "" for a number without one

    @property
    def is_valid(self) -> np.ndarray:
        """Mask of the cells that parse with at least one mark."""
        return ~(np.isnan(self.with_point) & np.isnan(self.with_comma))

    @property
    def is_ambiguous(self) -> np.ndarray:
        """Mask of the cells, such as 1,234, whose value depends on the mark."""
        return np.abs(self.with_point - self.with_comma) > 0

    @property
    def decimal_marks(self) -> set[str]:
        """The marks that at least one cell, such as 1,5 or 1.234,00, requires."""
        nan_masks = {".": np.isnan(self.with_comma), ",": np.isnan(self.with_point)}
        return {mark for mark, is_nan in nan_masks.items() if (is_nan & self.is_valid).any()}

    def get_values(self, decimal: str) -> np.ndarray:
        """Return the values, using the mark ``decimal`` for ambiguous cells."""
        preferred, fallback = self.with_point, self.with_comma
        if decimal == ",":
            preferred, fallback = fallback, preferred
        return np.where(np.isnan(preferred), fallback, preferred)


def match_regex(cells: pa.Array, pattern: str) -> np.ndarray:
    """Return a mask of the cells that match ``pattern``."""
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)


def parse_numbers(cells: pa.Array) -> ParsedNumbers:
    """Parse each cell with a decimal point and with a decimal comma."""
    with_point, with_comma = _parse_plain(cells, ".", ","), _parse_plain(cells, ",", ".")
    numbers = ParsedNumbers(with_point, with_comma, set())
    is_plain = numbers.is_valid
    if (is_plain & (with_point != 0)).any():
        numbers.units.add("")
    if is_plain.all():
        return numbers

    is_numeric = pc.starts_with(cells, NUMERIC_PREFIX).to_numpy(zero_copy_only=False)
    values = pc.utf8_slice_codeunits(cells.filter(is_numeric), 1).cast(pa.float64()).to_numpy()
    with_point[is_numeric] = with_comma[is_numeric] = values

    # The general pattern is slow, so it is applied only to the unparsed cells.
    indices = np.flatnonzero(~is_plain & ~is_numeric)
    texts = pc.utf8_normalize(cells.take(indices), "NFKC")
    texts = pc.replace_substring(pc.replace_substring_regex(texts, "[−–]", "-"), "’", "'")
    groups = pc.extract_regex(texts, _AFFIXED_PATTERN)
    indices, groups = indices[groups.is_valid().to_numpy(zero_copy_only=False)], groups.drop_null()
    sign_groups = map(groups.field, ["open", "sign", "inner_sign", "inner_close", "close"])
    signs = pc.binary_join_element_wise(*sign_groups, "")
    affixes = pc.binary_join_element_wise(groups.field("prefix"), groups.field("suffix"), "")
    units = pc.utf8_trim_whitespace(affixes)
    divisor = np.where(match_regex(units, "%"), 100.0, 1.0)
    divisor[match_regex(signs, r"^(-|\(\))$")] *= -1
    divisor[~match_regex(signs, r"^([-+]?|\(\))$")] = np.nan
    with_point[indices] = _parse_plain(groups.field("digits"), ".", ",") / divisor
    with_comma[indices] = _parse_plain(groups.field("digits"), ",", ".") / divisor
    numbers.units.update(units.filter(numbers.is_valid[indices]).unique().to_pylist())
    return numbers


def _parse_plain(cells: pa.Array, decimal: str, thousands: str) -> np.ndarray:
    """Parse the numbers that have no currency or unit, with NaN for the other cells."""
    group_marks = (thousands, " ", "'")
    grouped = "|".join(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+" for mark in group_marks)
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else ""
    mantissa = rf"(?:\d+|{grouped}{lakhs})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    is_match = match_regex(cells, rf"^[-+]?(?:{mantissa})(?:[eE][-+]?\d+)?$")
    digits, values = cells.filter(is_match), np.full(len(cells), np.nan)
    for mark in group_marks:
        digits = pc.replace_substring(digits, mark, "")
    values[is_match] = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy()
    values[np.isinf(values)] = np.nan
    return values
