"""Render a live figure for a page without a kernel. ``site/static/live.js`` activates it."""

import base64
import io
import json
import pickle
import zlib
from collections.abc import Mapping
from html import escape
from typing import Any

import ipywidgets

from nnbook.live.controls import format_control, get_bounds, get_synced_trait
from nnbook.scenes.rendering.playback import SceneSpec

KERNEL_ONLY_CLASS = "nnbook-kernel-only"
SERVE_INSTRUCTIONS = (
    "To make this figure live, open the book from a web server "
    "(<code>nnbook serve</code>) with JavaScript on, or run the notebook."
)
BROWSER_MODULES = ("builtins.", "numpy.", "nnbook.core.", "nnbook.scenes.")


class _BrowserPickler(pickle.Pickler):
    """Rejects objects outside ``BROWSER_MODULES``, which the browser cannot import."""

    def reducer_override(self, obj: Any) -> Any:
        definition = obj if hasattr(obj, "__qualname__") else type(obj)
        name = f"{definition.__module__}.{definition.__qualname__}"
        if not name.startswith(BROWSER_MODULES):
            raise pickle.PicklingError(f"{name} is not importable in Pyodide")
        return NotImplemented


def embed_view(widget: ipywidgets.Widget) -> str:
    """Return the tag that the built book replaces with a view of ``widget``."""
    view = json.dumps(widget.get_view_spec())
    return f'<script type="application/vnd.jupyter.widget-view+json">{view}</script>'


def render_figure(
    spec: SceneSpec, controls: Mapping[str, ipywidgets.ValueWidget], grid: ipywidgets.Box, html: str
) -> str:
    """Wrap the frame's ``html`` with the controls and ``spec``, encoded for ``unpack_player``."""
    try:
        _BrowserPickler(buffer := io.BytesIO()).dump(spec)
    except (pickle.PicklingError, AttributeError) as error:  # AttributeError: a local function
        reason = escape(f"This figure needs a kernel, and cannot run in a browser: {error}.")
        return f'<div>{html}<p class="{KERNEL_ONLY_CLASS}">{reason}</p></div>'
    encoded_spec = base64.b64encode(zlib.compress(buffer.getvalue())).decode("ascii")
    # The tests and benchmarks/sliders.py set each control to its bounds.
    models = {
        name: {"id": item.model_id, "trait": get_synced_trait(item), "bounds": get_bounds(item)}
        for name, item in controls.items()
    }
    values = "".join(f"<li>{escape(format_control(widget))}</li>" for widget in controls.values())
    return (
        f'<div class="nnbook-live" data-state="static" data-spec="{encoded_spec}" '
        f'data-controls="{escape(json.dumps(models))}">'
        f'<ul class="nnbook-values">{values}</ul>'
        f'<div class="nnbook-controls">{embed_view(grid)}</div>'
        f'<p class="nnbook-status" role="status"></p>'
        f'<div class="nnbook-output">{html}</div>'
        f'<p class="nnbook-instructions">{SERVE_INSTRUCTIONS}</p>'
        f"</div>"
    )
