"""Lay a frame out as HTML: one inline SVG per panel, with its title, axes and legend.

This is the only renderer: the kernel, the browser and the static fallback all use it.
Its output has inline styles and inherits the surrounding text color.
"""

from dataclasses import replace
from html import escape
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnbook.scenes import marks
from nnbook.scenes.marks import Bars, Contours, Image, Labels, Panel, Points, Rule
from nnbook.scenes.rendering import heatmap, shapes
from nnbook.scenes.rendering.axis import Axis, format_number

_MIN_PLOT_WIDTH = 270  # pixels, on a narrow screen


def to_html(frame: marks.Frame, *, alt: str) -> str:
    """Render the panels, warning and text of ``frame``. ``alt`` is for screen readers."""
    has_titles = any(panel.title for panel in frame.panels)
    panels = "".join(_render_panel(panel, has_titles) for panel in frame.panels)
    warning = caption = ""
    if frame.warning:  # above the panels, so that it is visible with the controls
        warning = (
            f'<div class="nn-warning" role="status" style="border-left:4px solid {marks.RED};'
            f'margin:4px 0;padding-left:8px;font-size:14px;font-weight:600">'
            f"{escape(frame.warning)}</div>"
        )
    if frame.text:
        # min-height prevents layout shift when the text wraps. Text above the panels would move
        # them, so it reserves a third line.
        spacing = "4.2em;margin:4px 0" if frame.text_first else "2.8em;margin-top:8px"
        style = f"min-height:{spacing};font-size:14px;white-space:pre-wrap"
        caption = f'<div class="nn-text" style="{style}">{escape(frame.text)}</div>'
    header, footer = (caption, "") if frame.text_first else ("", caption)
    return (
        '<div class="nn-frame" style="width:100%;font:12px/1.4 system-ui,sans-serif;'
        'font-variant-numeric:tabular-nums;overflow-wrap:anywhere">'
        f'{warning}{header}<div role="img" aria-label="{escape(alt)}" '
        f'style="display:flex;flex-wrap:wrap;gap:12px 16px">{panels}</div>{footer}</div>'
    )


def _render_panel(panel: Panel, has_titles: bool) -> str:
    x_axis, y_axis = _fit_axes(panel)
    renderer, colors = shapes.MarkRenderer(x_axis, y_axis), _assign_colors(panel)
    content = "".join(map(renderer.draw, panel.marks, colors, strict=True))
    left, right, bottom = 8.0, 12.0, 8.0
    if panel.axes:
        axes, left, bottom = _render_axes(panel, x_axis, y_axis)
        content = f'{axes}<svg style="overflow:hidden">{content}</svg>'
    left, right = panel.margins or (left, right)

    size, max_width = f"height:{panel.height:g}px", ""
    if panel.equal:
        aspect_ratio = abs((x_axis.stop - x_axis.start) / (y_axis.stop - y_axis.start))
        size = f"aspect-ratio:{aspect_ratio:.4f}"
        max_width = f"max-width:{panel.height * aspect_ratio:.0f}px;"
    title = (
        '<div style="min-height:1.4em;font-size:13px;font-weight:600;text-align:center">'
        f"{escape(panel.title)}</div>"
    )
    return (
        f'<div style="flex:1 1 {"100%" if panel.wide else "max(280px,40%)"};min-width:0">'
        f"{title if has_titles else ''}"
        f'<div style="box-sizing:content-box;margin:auto;{max_width}'
        f'padding:8px {right:.0f}px {bottom:.0f}px {left:.0f}px">'
        f'<svg style="display:block;overflow:visible;width:100%;{size}" fill="currentColor">'
        f"{content}</svg></div>{_render_legend(panel, colors)}</div>"
    )


def _assign_colors(panel: Panel) -> list[Any]:
    """Return each mark's explicit color, or else the next unused color of the palette."""
    mark_colors = [getattr(mark, "color", "") for mark in panel.marks]
    used_colors = {color for color in mark_colors if isinstance(color, str)}
    palette = cycle([color for color in marks.PALETTE if color not in used_colors] or marks.PALETTE)
    return [next(palette) if color is None else color for color in mark_colors]


def _get_extent(mark: marks.Mark) -> tuple[list[ArrayLike], list[ArrayLike]]:
    """Return the x values and the y values that the axes must cover to show ``mark``."""
    match mark:
        case Rule():
            return [] if mark.x is None else [mark.x], [] if mark.y is None else [mark.y]
        case marks.Segments():
            return [mark.x0, mark.x1], [mark.y0, mark.y1]
        case Image():
            return [mark.x_range], [mark.y_range]
        case Bars():
            return [np.add(mark.x, offset * mark.width) for offset in (-0.5, 0.5)], [0.0, mark.y]
    return [mark.x], [mark.y]


def _has_mark(panel: Panel, *mark_types: type) -> bool:
    return any(isinstance(mark, mark_types) for mark in panel.marks)


def _fit_axes(panel: Panel) -> tuple[Axis, Axis]:
    extents = [_get_extent(mark) for mark in panel.marks]
    x_padding = 0.0 if _has_mark(panel, Image, Contours) else 0.04
    y_padding = x_padding * (2.5 if _has_mark(panel, Labels) else 1)  # labels are offset upward
    return (
        Axis.fit([x for xs, _ in extents for x in xs], panel.x_range, panel.x_log, x_padding),
        Axis.fit([y for _, ys in extents for y in ys], panel.y_range, panel.y_log, y_padding),
    )


def _render_axes(panel: Panel, x_axis: Axis, y_axis: Axis) -> tuple[str, float, float]:
    """Return the grid, ticks and axis labels, and their left and bottom margins in pixels."""
    x_ticks = x_axis.compute_ticks(9 if panel.wide else 7, panel.x_ticks)
    if _estimate_label_width(x_ticks) * len(x_ticks) > _MIN_PLOT_WIDTH:
        x_ticks = x_axis.compute_ticks(5, panel.x_ticks)
    y_ticks = y_axis.compute_ticks(max(4, panel.height // 32), panel.y_ticks)
    label_width = _estimate_label_width(x_ticks)
    is_rotated = panel.x_ticks is not None and label_width * len(x_ticks) > _MIN_PLOT_WIDTH
    # Most numbers fit in four characters, so the plot does not shift as its ticks change.
    left = max(_estimate_label_width(y_ticks), 4 * marks.CHARACTER_WIDTH) + 8
    bottom = 20 + (0.6 * label_width if is_rotated else 0)

    grid, texts = [], []
    style = 'text-anchor="end" transform="rotate(-40 0 12)"' if is_rotated else ""
    for fraction, text in x_ticks:
        grid.append(f'<line x1="{fraction:.2%}" x2="{fraction:.2%}" y2="100%"/>')
        label = f'<text y="16" {style}>{escape(text)}</text>'
        texts.append(shapes.render_at(100 * fraction, 100, label))
    for fraction, text in y_ticks:
        y = f"{1 - fraction:.2%}"
        grid.append(f'<line y1="{y}" y2="{y}" x2="100%"/>')
        texts.append(f'<text x="-6" y="{y}" dy=".35em" text-anchor="end">{escape(text)}</text>')
    if panel.x_label:
        bottom += 18
        label = f'<text y="{bottom - 5:.0f}">{escape(panel.x_label)}</text>'
        texts.append(shapes.render_at(50, 100, label))
    if panel.y_label:
        left += 22
        label = f'<text transform="rotate(-90)" y="{12 - left:.0f}">{escape(panel.y_label)}</text>'
        texts.append(shapes.render_at(0, 50, label))
    if _has_mark(panel, Image):  # the grid would show through it
        grid = []
    axes = (
        f'<g stroke="currentColor" opacity=".1">{"".join(grid)}</g>'
        '<rect width="100%" height="100%" fill="none" stroke="currentColor" opacity=".35"/>'
        f'<g text-anchor="middle">{"".join(texts)}</g>'
    )
    return axes, left, bottom


def _estimate_label_width(ticks: list[tuple[float, str]]) -> float:
    return marks.CHARACTER_WIDTH * max((len(text) for _, text in ticks), default=0)


def _render_legend(panel: Panel, colors: list[Any]) -> str:
    swatches = {
        mark.label: _render_swatch(mark, color)
        for mark, color in zip(panel.marks, colors, strict=True)
        if not isinstance(mark, Labels) and mark.label
    }
    entries = "".join(
        f'<span style="display:inline-flex;align-items:center;gap:5px">{swatch}</span>'
        for swatch in swatches.values()
    )
    style = "display:flex;flex-wrap:wrap;justify-content:center;gap:0 14px;margin-top:2px"
    return f'<div style="{style}">{entries}</div>' if entries else ""


def _render_icon(width: int, content: str) -> str:
    return f'<svg width="{width}" height="12" style="flex:none">{content}</svg>'


def _render_swatch(mark: Any, color: Any) -> str:
    if isinstance(mark, Image):
        return _render_color_bar(mark)
    color = str(next(iter(np.ravel(color)), marks.PALETTE[0]))
    if isinstance(mark, Points):
        marker_svg = shapes.render_marker(mark.shape, 50, 50, 4)
        icon = _render_icon(12, f"<g {shapes.format_marker_style(mark, color)}>{marker_svg}</g>")
    elif isinstance(mark, Bars):
        style = f'{shapes.format_style(color)} opacity="{mark.opacity:g}"'
        icon = _render_icon(12, f'<rect width="12" height="12" {style}/>')
    else:
        dashes = "5 3" if getattr(mark, "dashed", False) else "none"
        stroke = f'{shapes.format_style(stroke=color)} stroke-width="2" stroke-dasharray="{dashes}"'
        icon = _render_icon(21, f'<path d="M0 6H21" {stroke}/>')
    return icon + escape(mark.label)


def _render_color_bar(image: Image) -> str:
    if image.kind == "classes":
        low, high = "unsure", "sure"
        confidence = np.linspace(0, 1, 32)[:, None]
        gradient = replace(image, values=np.eye(np.shape(image.values)[-1])[:, None] * confidence)
    else:
        limits = heatmap.get_color_limits(image)
        low, high = (format_number(limit, 3) for limit in limits)
        gradient = replace(image, values=np.linspace(0, 1, 32)[None], limits=(0, 1))
    url = heatmap.encode_png_url(heatmap.compute_rgba(gradient))
    style = 'preserveAspectRatio="none" style="image-rendering:pixelated"'
    bar = f'<image width="72" height="12" {style} href="{url}"/>'
    return f"{escape(image.label)}: {low}{_render_icon(72, bar)}{high}"
