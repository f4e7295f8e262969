"""Descriptive statistics of a table, with one row per column."""

from nnbook.summary.statistics import Summary, summarize

__all__ = ["Summary", "summarize"]
