"""The book's figures. This module exports the shared ones, and each chapter has a submodule.

Each plotting function creates a figure and returns nothing, so that a notebook shows
the figure and no text beside it.
"""

from nnbook.plots.common.diagnostics import learning_curves, predicted_against_observed
from nnbook.plots.common.source import show_source
from nnbook.plots.common.style import literal, panels, use_style
from nnbook.plots.common.table import show_table

__all__ = [
    "learning_curves",
    "literal",
    "panels",
    "predicted_against_observed",
    "show_source",
    "show_table",
    "use_style",
]
