"""Show a dictionary of dictionaries as a table."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from IPython.display import display


def show_table(
    table: Mapping[Any, Mapping[Any, float]],
    *,
    by_rows: bool = False,
    digits: int = 3,
    corner: str | None = None,
) -> None:
    """Display a table of numbers. Unlike a DataFrame, it also works in the book's pages.

    Parameters
    ----------
    table : mapping
        For each column's label, a mapping from the rows' labels to numbers.
    by_rows : bool
        Take the outer keys as the rows' labels.
    digits : int
        The number of decimal places.
    corner : str, optional
        The heading of the top left corner.
    """
    frame = pd.DataFrame(table)
    display((frame.T if by_rows else frame).rename_axis(columns=corner).round(digits))
