"""Parse dates in common formats and languages."""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from babel.dates import get_month_names

_LOCALES = ("en", "pt", "es", "fr", "de", "it")
# Format inference in pandas or dateparser would swap day and month silently, and is slower.
_SEPARATOR = r"(?:[-/.]|[.,]? (?:de )?)"
_DATE_PATTERN = (
    rf"(?i)^(?P<first>\d{{4}}|\d\d?|\pL{{3,10}})(?:st|nd|rd|th)?(?P<separator>{_SEPARATOR})"
    rf"(?P<second>\d\d?|\pL{{3,10}})(?:st|nd|rd|th)?{_SEPARATOR}(?P<third>\d{{4}}|\d\d?)"
    r"(?:(?:T|,? )(?P<hour>\d\d?)(?P<minutes>:\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<meridiem>[AP]M)?"
    r" ?(?:UTC|GMT)?(?P<offset>Z|[-+]\d\d(?::?\d\d)?)?)?$"
)


def parse_dates(cells: pa.Array) -> np.ndarray:
    """Return a (2, N) array: the cells parsed day first and month first, or NaT where invalid.

    The rows agree where the format is unambiguous. A time with an offset is converted to UTC.
    """
    dates = np.full((2, len(cells)), np.datetime64("NaT", "us"))
    matches = pc.extract_regex(cells, _DATE_PATTERN)
    is_match = matches.is_valid().to_numpy(zero_copy_only=False)
    if not is_match.any():
        return dates
    fields = pa.Table.from_struct_array(matches.drop_null()).to_pandas()
    first, second = _replace_month_names(fields["first"]), _replace_month_names(fields["second"])
    third, separator = fields["third"], fields["separator"]
    is_year_first, is_month_first = first.str.len() == 4, first != fields["first"]
    has_month_name = is_month_first | (second != fields["second"])
    # No locale writes month.day.year with points.
    is_day_first = ~is_month_first & (has_month_name | (separator == "."))
    # Without a two-digit day and month, 1.2.10 is more likely a version or a section number.
    is_padded = (first.str.len() == 2) & (second.str.len() == 2)
    is_date = is_year_first | (third.str.len() == 4) | is_padded | has_month_name
    is_date |= ~separator.isin([".", " "])
    century = pd.Series(np.where(third < "69", "20", "19")).where(third.str.len() == 2, "")
    year, time = first.where(is_year_first, century + third), _format_iso_time(fields)
    for output, day_mask in zip(dates, (~is_month_first, is_day_first), strict=True):
        day = third.where(is_year_first, first.where(day_mask, second))
        month = second.where(is_year_first | day_mask, first)
        iso = year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2) + time
        iso = iso.where(is_date & (year.str.len() == 4))
        timestamps = pd.to_datetime(iso, format="ISO8601", utc=True, errors="coerce")
        output[is_match] = timestamps.dt.tz_localize(None).to_numpy("datetime64[us]")
    return dates


@cache
def _load_month_numbers() -> dict[str, str]:
    """Map each prefix of 3 or more letters of a month's name to the month's number."""
    return (
        {"mrz": "3"}
        | {  # German Excel's abbreviation, which Babel lacks
            name[:length].lower(): str(month)
            for locale in _LOCALES
            for month, name in get_month_names(locale=locale).items()
            for length in range(3, len(name) + 1)
        }
    )


def _replace_month_names(field: pd.Series) -> pd.Series:
    has_names = field.str.isalpha().any()  # numeric dates need no locale data
    return field.str.lower().map(_load_month_numbers()).fillna(field) if has_names else field


def _format_iso_time(fields: pd.DataFrame) -> pd.Series:
    hour, meridiem = fields["hour"].replace("", "0").astype(int), fields["meridiem"].str.upper()
    hour = hour.where(meridiem == "", hour % 12 + 12 * (meridiem == "PM"))
    minutes = fields["minutes"].replace("", ":00")
    return "T" + hour.astype(str).str.zfill(2) + minutes + fields["offset"].str.upper()
