"""Axis scaling, tick selection and number formatting."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nnbook.scenes.marks import Range

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
Tick = tuple[float, str]  # the fraction of the axis length, and the label
MAX_MAGNITUDE = 1e300  # beyond this, the width of a range could overflow


def format_number(value: float, digit_count: int = 6) -> str:
    """Format ``value`` compactly, with a Unicode minus: ``−2.5``, ``12,000``, ``3×10⁻⁵``."""
    if value == 0:
        return "0"
    if 1e-3 <= abs(value) < 1e6 or not math.isfinite(value):
        text = f"{float(f'{value:.{digit_count}g}'):,.10g}"
    else:
        mantissa, exponent = f"{value:.{digit_count - 1}e}".split("e")
        power_text = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
        text = power_text if float(mantissa) == 1 else f"{float(mantissa):g}×{power_text}"
    return text.replace("-", "−")


def format_count(count: int, noun: str) -> str:
    """Format ``count`` with ``noun``, plural unless the count is 1: ``1 step``, ``2,000 steps``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def compute_tick_values(low: float, high: float, max_count: int) -> list[float]:
    """Return 2 to ``max_count`` evenly spaced round numbers between ``low`` and ``high``."""
    min_step = (high - low) / (max_count - 0.01)
    magnitude = 10.0 ** math.floor(math.log10(min_step))
    step = next(factor * magnitude for factor in (1, 2, 5, 10) if factor * magnitude >= min_step)
    first_index, last_index = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    if last_index <= first_index:  # a single tick does not show the scale
        return compute_tick_values(low, high, max_count + 1)
    return [i * step for i in range(first_index, last_index + 1)]


@dataclass(frozen=True)
class Axis:
    """An axis from ``start`` to ``stop``; on a log axis these are base-10 exponents."""

    start: float
    stop: float
    is_log: bool = False

    @classmethod
    def fit(
        cls, arrays: Sequence[ArrayLike], limits: Range | None, is_log: bool, margin: float
    ) -> Axis:
        """Span ``limits`` if both are plottable, or else ``arrays`` plus a relative ``margin``."""
        bounds = _filter_plottable([limits or ()], is_log)
        if len(bounds) == 2:
            start, stop, margin = float(bounds[0]), float(bounds[1]), 0.0
        else:
            values = _filter_plottable(arrays, is_log)
            start, stop = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        if math.isclose(start, stop, rel_tol=1e-9, abs_tol=1 / MAX_MAGNITUDE):
            padding = max(abs(start) / 10, 0.5)
        else:
            padding = margin * (stop - start)
        return cls(start - padding, stop + padding, is_log)

    def normalize(self, values: ArrayLike) -> np.ndarray:
        """Map ``values`` to fractions of the axis length, or to NaN if not plottable."""
        values = np.asarray(values, dtype=float).ravel()
        with np.errstate(all="ignore"):
            values = np.log10(values) if self.is_log else values
            fractions = (values - self.start) / (self.stop - self.start)
        # Browsers drop shapes with huge coordinates; 200 axis lengths is outside the viewport.
        return np.where(np.isfinite(values), fractions.clip(-200, 200), np.nan)

    def compute_ticks(
        self, max_count: int, labels: Mapping[float, str] | None = None
    ) -> list[Tick]:
        """Return the ticks within the axis range."""
        if labels is None:
            values = self._compute_tick_values(max_count)
            labels = {value: format_number(value, 10) for value in values}
        pairs = zip(self.normalize(list(labels)).tolist(), labels.values(), strict=True)
        return [(fraction, str(text)) for fraction, text in pairs if -1e-6 <= fraction <= 1 + 1e-6]

    def _compute_tick_values(self, max_count: int) -> list[float]:
        low, high = sorted((self.start, self.stop))
        if not self.is_log:
            return compute_tick_values(low, high, max_count)
        low, high = max(low, -300), min(high, 300)
        if high - low < 0.8:
            return compute_tick_values(10**low, 10**high, max_count) if high > low else []
        if high - low > 2.5:
            exponents = compute_tick_values(low, high, max_count)
            return [10.0**exponent for exponent in exponents if exponent % 1 == 0]
        factors = (1, 2, 5) if 3 * (high - low) < max_count else (1, 3)
        decades = range(math.floor(low), int(high) + 1)
        return [factor * 10.0**exponent for exponent in decades for factor in factors]


def _filter_plottable(arrays: Sequence[ArrayLike], is_log: bool) -> np.ndarray:
    values = np.concatenate([[], *(np.asarray(array, dtype=float).ravel() for array in arrays)])
    values = values[np.abs(values) < MAX_MAGNITUDE]
    return np.log10(values[values > 0]) if is_log else values
