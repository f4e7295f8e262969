"""Warnings that report assumptions and excluded data, and helpers that format messages."""

import textwrap
import warnings
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any


class Notice(UserWarning):
    """A non-fatal report of an assumption, a correction or excluded data."""


def notify(message: str) -> None:
    """Issue ``message`` as a `Notice`."""
    warnings.warn(message, Notice, stacklevel=2)


def show_notices() -> None:
    """Print every subsequent `Notice` as plain text. Other warnings are unaffected."""
    show_default = warnings.showwarning

    def show_warning(message: Any, category: type[Warning], *args: Any, **kwargs: Any) -> None:
        if issubclass(category, Notice):
            print(textwrap.fill(f"Note: {message}", 84, subsequent_indent="      "))
        else:
            show_default(message, category, *args, **kwargs)

    warnings.showwarning = show_warning
    warnings.simplefilter("always", Notice)


def format_list(items: Sequence[object], limit: int = 5) -> str:
    """Join the first ``limit`` items with commas, and append a count of the others."""
    text = ", ".join(str(item) for item in items[:limit])
    return text if len(items) <= limit else f"{text} and {len(items) - limit:,} more"


def format_quoted_list(items: Sequence[object], limit: int = 5) -> str:
    """Like `format_list`, with each item quoted and truncated to 60 characters."""
    return format_list([repr(str(item)[:60]) for item in items], limit)


def require_name(name: str, names: Sequence[str], noun: str = "column") -> None:
    """Raise a ValueError that suggests the closest match if ``name`` is not in ``names``."""
    if name not in names:
        names_by_key = {str(candidate).casefold(): candidate for candidate in names}
        matches = get_close_matches(str(name).casefold(), names_by_key, n=1)
        suggestion = f" Did you mean {names_by_key[matches[0]]!r}?" if matches else ""
        choices = format_quoted_list(names, 20)
        raise ValueError(f"There is no {noun} {name!r}.{suggestion} The {noun}s are {choices}.")
