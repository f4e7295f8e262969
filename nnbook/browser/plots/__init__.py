"""The substitute for `nnbook.plots`: the same functions and signatures, drawn with marks."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnbook.browser.display import display
from nnbook.scenes.marks import FOREGROUND, GRAY, PALETTE, Frame, Line, Mark, Panel, Points, Rule


def use_style() -> None:
    """Do nothing: marks take their style from the page."""


def show_table(
    table: Mapping[Any, Mapping[Any, float]],
    *,
    by_rows: bool = False,
    digits: int = 3,
    corner: str | None = None,
) -> None:
    """Print a table of numbers in aligned columns."""
    outer_keys = list(table)
    inner_keys = list(dict.fromkeys(key for inner in table.values() for key in inner))
    row_keys, column_keys = (outer_keys, inner_keys) if by_rows else (inner_keys, outer_keys)

    def format_label(key: Any) -> str:
        return " ".join(map(str, key)) if isinstance(key, tuple) else str(key)

    def format_value(row: Any, column: Any) -> str:
        outer, inner = (row, column) if by_rows else (column, row)
        return f"{table[outer].get(inner, np.nan):.{digits}f}"

    rows = [[corner or "", *map(format_label, column_keys)]]
    group = None
    for row in row_keys:
        label = format_label(row)
        if isinstance(row, tuple):  # a heading for each first part keeps the table narrow
            label = f"  {format_label(row[1:])}"
            if row[0] != group:
                group = row[0]
                rows.append([str(group), *[""] * len(column_keys)])
        rows.append([label, *(format_value(row, key) for key in column_keys)])
    label_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *texts in rows:
        print(label.ljust(label_width), *map(str.rjust, texts, widths, strict=True), sep="  ")


def learning_curves(
    curves: Mapping[str, ArrayLike],
    *,
    x_label: str = "Epoch",
    y_label: str = "Loss",
    log: bool = True,
    levels: Mapping[str, float] | None = None,
) -> None:
    """Plot each named sequence of losses against the epoch, counted from 1."""
    marks: list[Mark] = [
        Line(np.arange(1, np.size(curve) + 1), curve, label=str(name), dashed=index % 2 == 1)
        for index, (name, curve) in enumerate(curves.items())
    ]
    colors = [GRAY, FOREGROUND, *reversed(PALETTE[:-1])]
    for index, (name, level) in enumerate((levels or {}).items()):
        marks.append(Rule(y=level, label=str(name), color=colors[index % len(colors)]))
    display(Panel(marks, x_label=x_label, y_label=y_label, y_log=log, height=260))


def predicted_against_observed(
    results: Mapping[str, tuple[ArrayLike, ArrayLike]], *, quantity: str = "y"
) -> None:
    """Scatter predictions against observations, around the diagonal of perfect prediction."""
    values = np.concatenate([np.ravel(array) for pair in results.values() for array in pair])
    values = values[np.isfinite(values)]
    limits = [values.min(), values.max()]
    diagonal = Line(limits, limits, color=FOREGROUND, width=1, dashed=True)
    panels = [
        Panel(
            [Points(observed, predicted, size=2, opacity=0.5), diagonal],
            title=str(title),
            x_label=f"Observed {quantity}",
            y_label=f"Predicted {quantity}",
        )
        for title, (observed, predicted) in results.items()
    ]
    display(Frame(panels))
