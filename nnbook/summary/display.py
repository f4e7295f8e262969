"""Format a summary's tables as plain text and as HTML."""

from html import escape
from typing import Any

import numpy as np
import pandas as pd

_BAR_CHARACTERS = " ▁▂▃▄▅▆▇█"


def _format_number(value: float) -> str:
    # Digits are grouped only from five digits up, so that a year has no separator.
    text = f"{value:,.0f}" if 9999.5 <= abs(value) < 1e12 else f"{value:.4g}"
    return "–" if np.isnan(value) else text


def _format_percentage(value: float) -> str:
    text = "<0.1%" if 0 < value < 0.001 else f"{value:.1%}"
    return "–" if np.isnan(value) else text


_FORMATTERS: dict[str, Any] = {"distinct": "{:,}".format, "missing": _format_percentage}
_FORMATTERS |= dict.fromkeys(["mean", "sd", "min", "median", "max"], _format_number)


def _scale_counts(counts: list[int], max_height: int) -> list[int]:
    """Scale counts to bar heights, rounding up so that a non-empty bin is visible."""
    return [-(-count * max_height // max(*counts, 1)) for count in counts]


def _format_level(name: str, count: int, fraction: float) -> str:
    label = name if len(name) <= 40 else name[:39] + "…"
    return f"{label}: {count:,} ({_format_percentage(fraction)})"


def _escape_html(text: str) -> str:
    """Escape ``text``. JupyterLab typesets $...$ within a text node, so each $ gets an element."""
    return escape(text).replace("$", "<span>$</span>")


def _format_html_cell(heading: str, value: Any) -> str:
    if heading == "levels":
        return "<br>".join(_escape_html(_format_level(*level)) for level in value)
    if heading != "histogram":
        return escape(_FORMATTERS[heading](value))
    bar_template = '<span style="width:6px;height:{}px;background:#3b8bc4"></span>'
    bars = "".join(map(bar_template.format, _scale_counts(value, 20)))
    return (
        f'<span role="img" aria-label="Counts from low to high: {", ".join(map(str, value))}" '
        f'style="display:inline-flex;align-items:flex-end;gap:1px;height:20px">{bars}</span>'
    )


def format_text_table(table: pd.DataFrame) -> str:
    """Format a summary table as text, with histograms in block characters."""
    formatters = {
        "histogram": lambda counts: "".join(_BAR_CHARACTERS[i] for i in _scale_counts(counts, 8)),
        "levels": lambda levels: "; ".join(_format_level(*level) for level in levels),
    }
    return table.to_string(formatters=_FORMATTERS | formatters)


def format_html_table(table: pd.DataFrame) -> str:
    """Format a summary table as HTML, with every name and level escaped."""
    head = "".join(f'<th scope="col">{heading}</th>' for heading in ["column", *table])
    body = "".join(
        f'<tr><th scope="row">{_escape_html(name)}</th>'
        + "".join(f"<td>{_format_html_cell(*item)}</td>" for item in row.items())
        + "</tr>"
        for name, row in table.iterrows()
    )
    return (
        '<table class="dataframe" style="margin-bottom:1em">'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    )
