"""Inspect and lay out the ipywidgets controls of a live figure."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import Any

import anywidget
import ipywidgets


class ControlPatch(anywidget.AnyWidget):
    """An invisible widget that runs ``controls.js`` on the grid that contains it."""

    _esm = (files("nnbook.live") / "controls.js").read_text("utf-8")


def get_synced_trait(control: ipywidgets.ValueWidget) -> str:
    """Return the trait that is synchronised with the browser: "index" for a selection widget."""
    return "index" if control.has_trait("index") else "value"


def get_option_values(control: ipywidgets.ValueWidget) -> list[Any]:
    """Return the values in ``control.options``: a mapping, (label, value) pairs, or values."""
    options = control.options.items() if isinstance(control.options, Mapping) else control.options
    has_labels = all(isinstance(option, list | tuple) and len(option) == 2 for option in options)
    return [option[1] if has_labels else option for option in options]


def get_bounds(control: ipywidgets.ValueWidget) -> list[Any]:
    """Return the minimum and maximum of the synchronised trait."""
    if control.has_trait("index"):
        return [0, len(control.options) - 1]
    if isinstance(control, ipywidgets.FloatLogSlider):
        return [control.base**control.min, control.base**control.max]
    return [control.min, control.max] if control.has_trait("max") else [False, True]


def format_control(control: ipywidgets.ValueWidget) -> str:
    """Return "description: value", for a page that cannot render ``control``."""
    value = control.label if control.has_trait("index") else control.value
    if isinstance(value, bool):
        value = "on" if value else "off"
    elif isinstance(value, float):
        value = f"{value:.3g}"
    return f"{control.description}: {value}"


def create_grid(controls: Sequence[ipywidgets.ValueWidget]) -> ipywidgets.Box:
    """Return a responsive grid of ``controls``, with untruncated labels."""
    max_length = max((len(control.description) for control in controls), default=0)
    for control in controls:
        control.layout.width = "auto"
        control.layout.margin = "2px 8px"
        is_checkbox = isinstance(control, ipywidgets.Checkbox)
        control.style.description_width = "0" if is_checkbox else f"{0.6 * max_length + 0.5:.1f}em"
        if control.has_trait("index"):
            control.add_class("nnbook-selection")
        if isinstance(control, ipywidgets.ToggleButtons):
            control.style.button_width = "auto"
            control.layout.grid_column = "1 / -1"
    columns = "repeat(auto-fit, minmax(min(300px, 100%), 1fr))"
    children = [*controls, ControlPatch(layout={"display": "none"})]
    return ipywidgets.GridBox(children, layout={"grid_template_columns": columns})
