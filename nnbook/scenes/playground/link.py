"""Serialise a run as a URL fragment, and parse it. The format is in docs/playground-links.md."""

import zlib
from dataclasses import asdict
from typing import Any
from urllib.parse import parse_qsl, unquote

from nnbook.scenes.playground.state import Change, Refused, Settings, State

FORMAT_VERSIONS = ("1", "2")
MAX_LINK_LENGTH = 20_000  # characters; MAX_CHANGES points, each removed later, take about 17,000


def _get_format_version(state: State) -> str:
    """Return the oldest format that can encode ``state``, so that older releases can read it."""
    return "2" if any(change.kind == "remove" for change in state.changes) else "1"


def _compute_checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode(errors='replace')):08x}"


def _format_value(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_format_value, value))
    return value if isinstance(value, str) else repr(float(value)).removesuffix(".0")


def write_link(state: State) -> str:
    """Return the URL fragment, including ``#``, that opens the playground on ``state``."""
    changes = tuple(
        ":".join(map(_format_value, (change.epoch, change.kind, *change.values)))
        for change in state.changes
    )
    # Defaults are written too, so that a later release is free to change them.
    fields = {"playground": _get_format_version(state), **asdict(state.settings)}
    fields |= {"changes": changes, "epoch": state.epoch}
    body = "&".join(f"{name}={_format_value(value)}" for name, value in fields.items())
    return f"#{body}&check={_compute_checksum(body)}"


def read_link(link: str) -> State:
    """Return the state encoded in ``link``, which is a URL or its fragment.

    Raises
    ------
    Refused
        If the link is too long or corrupt, or has an unknown format version.
    """
    if len(link) > MAX_LINK_LENGTH:
        raise Refused(f"This link is too long: the limit is {MAX_LINK_LENGTH:,} characters.")
    body, _, checksum = unquote(link.strip().rpartition("#")[2]).partition("&check=")
    fields = dict(parse_qsl(body, keep_blank_values=True))
    version = fields.pop("playground", "")
    if not version:
        raise Refused("This is not a link to a playground run.")
    if version not in FORMAT_VERSIONS and version.isdecimal():
        raise Refused(f"This link is in format {version:.10}, which needs a newer nnbook.")
    if version not in FORMAT_VERSIONS or checksum != _compute_checksum(body):
        raise Refused("This link is damaged: part of it is missing or has been altered.")
    try:
        state = _parse_fields(fields)
    except Refused as error:
        raise Refused(f"This link is damaged. {error}") from error
    except (KeyError, ValueError) as error:
        raise Refused("This link is damaged: a field is missing or unreadable.") from error
    if int(version) < int(_get_format_version(state)):
        raise Refused(f"This link is damaged: format {version} cannot remove points.")
    return state


def _parse_fields(fields: dict[str, str]) -> State:
    def split_field(name: str) -> list[str]:
        return fields[name].split(",") if fields[name] else []

    values = {
        name: type(default)(fields[name])
        for name, default in asdict(Settings()).items()
        if not isinstance(default, tuple)
    }
    hidden = tuple(map(int, split_field("hidden")))
    changes = tuple(
        Change(int(epoch), change_type, tuple(map(float, operands)))
        for epoch, change_type, *operands in (item.split(":") for item in split_field("changes"))
    )
    settings = Settings(features=tuple(split_field("features")), hidden=hidden, **values)
    return State(settings, changes, int(fields["epoch"]))
