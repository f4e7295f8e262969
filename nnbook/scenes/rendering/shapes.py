"""Draw each type of mark as SVG elements.

Positions are percentages of the plotting area and sizes are pixels. So a panel stretches to any
width while its text, markers and line widths stay constant.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnbook.scenes import marks
from nnbook.scenes.marks import Bars, Contours, Image, Labels, Line, Mark, Points, Rule, Segments
from nnbook.scenes.rendering import heatmap
from nnbook.scenes.rendering.axis import Axis

_MARKER_PATHS = {
    "square": "M-.9-.9H.9V.9H-.9Z",
    "triangle": "M0-1.3L1.2.9H-1.2Z",
    "diamond": "M0-1.3L1.3 0 0 1.3-1.3 0Z",
    "cross": "M-1-1L1 1M-1 1L1-1",
}
_THEME_COLORS = {marks.BLUE: f"var(--nnbook-blue,{marks.BLUE})"}  # lighter in the dark theme
_NON_SCALING_STROKE = 'vector-effect="non-scaling-stroke"'
_DASHES = ' stroke-dasharray="5 5"'


@lru_cache(maxsize=256)  # called for each bar, segment and label
def format_style(fill: str = "none", stroke: str = "none") -> str:
    """Return a style attribute, which unlike ``fill=`` accepts CSS variables."""
    fill, stroke = (_THEME_COLORS.get(color, color) for color in (fill, stroke))
    return f'style="fill:{escape(fill)};stroke:{escape(stroke)}"'


def render_at(x: float, y: float, content: str) -> str:
    """Render ``content``, whose coordinates are pixels, at a percentage position."""
    return f'<svg x="{x:.2f}%" y="{y:.2f}%" style="overflow:visible">{content}</svg>'


def render_marker(shape: marks.Shape, x: float, y: float, radius: float) -> str:
    """Render an unstyled marker at a percentage position."""
    if shape == "circle":
        return f'<circle cx="{x:.2f}%" cy="{y:.2f}%" r="{radius:g}"/>'
    path = f'<path d="{_MARKER_PATHS[shape]}" transform="scale({radius:g})" {_NON_SCALING_STROKE}/>'
    return render_at(x, y, path)


def format_marker_style(points: Points, color: str) -> str:
    """Return the style attributes for markers in ``color``."""
    if points.hollow or points.shape == "cross":
        return format_style(stroke=color) + ' stroke-width="1.5"'
    return format_style(color, marks.BACKGROUND) + ' stroke-width=".6"'


def _iterate_finite_rows(x: np.ndarray, y: np.ndarray, *other_columns: Any) -> Iterator[tuple]:
    """Broadcast the columns, and iterate over the rows whose floats are all finite."""
    columns = np.broadcast_arrays(x, y, *(np.ravel(column) for column in other_columns))
    float_columns = [column for column in columns if column.dtype.kind == "f"]
    finite_mask = np.isfinite(float_columns).all(axis=0)
    return zip(*(column[finite_mask].tolist() for column in columns), strict=True)


def _format_path_data(x: np.ndarray, y: np.ndarray, start_mask: np.ndarray | bool = False) -> str:
    """Return SVG path data. A subpath starts at ``start_mask`` and after non-finite points."""
    finite_mask = np.isfinite(x + y)
    move_mask = start_mask | np.concatenate([[True], ~finite_mask])[:-1]
    rows = _iterate_finite_rows(x, y, np.where(move_mask, "M", "L"))
    return "".join([f"{command}{px:.2f} {py:.2f}" for px, py, command in rows])


def _render_path(path_data: str, mark: Line | Rule | Contours, color: str) -> str:
    """Render a path in percentage coordinates, which requires a nested viewBox."""
    dashes = _DASHES if getattr(mark, "dashed", False) else ""
    return (
        '<svg viewBox="0 0 100 100" preserveAspectRatio="none" style="overflow:visible">'
        f'<path d="{path_data}" {format_style(stroke=color)} stroke-width="{mark.width:g}" '
        f'opacity="{mark.opacity:g}"{dashes} stroke-linejoin="round" {_NON_SCALING_STROKE}/></svg>'
    )


class MarkRenderer:
    """Draws marks on one pair of axes."""

    def __init__(self, x_axis: Axis, y_axis: Axis) -> None:
        self.x_axis, self.y_axis = x_axis, y_axis

    def draw(self, mark: Mark, color: Any) -> str:
        """Return the SVG of ``mark``. ``color`` is one color, or one per item."""
        return getattr(self, f"_draw_{type(mark).__name__.lower()}")(mark, color)

    def _to_percent(self, x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        return 100 * self.x_axis.normalize(x), 100 - 100 * self.y_axis.normalize(y)

    def _draw_line(self, line: Line, color: str) -> str:
        return _render_path(_format_path_data(*self._to_percent(line.x, line.y)), line, color)

    def _draw_rule(self, rule: Rule, color: str) -> str:
        full_range = np.array([0.0, 100.0])
        x, y = self._to_percent([rule.x or 0.0] * 2, [rule.y or 0.0] * 2)
        path_data = "" if rule.x is None else _format_path_data(x, full_range)
        path_data += "" if rule.y is None else _format_path_data(full_range, y)
        return _render_path(path_data, rule, color)

    def _draw_contours(self, contours: Contours, color: str) -> str:
        x, y, values = map(np.asarray, (contours.x, contours.y, contours.values))
        levels = np.ravel(contours.levels)
        segments = [heatmap.compute_contour_segments(x, y, values, level) for level in levels]
        endpoints = np.concatenate([np.empty((0, 2, 2)), *segments]).reshape(-1, 2)
        start_mask = np.arange(len(endpoints)) % 2 == 0
        path_data = _format_path_data(*self._to_percent(*endpoints.T), start_mask)
        return _render_path(path_data, contours, color)

    def _draw_points(self, points: Points, color: Any) -> str:
        markers_by_color: dict[str, list[str]] = defaultdict(list)
        rows = _iterate_finite_rows(*self._to_percent(points.x, points.y), points.size, color)
        for x, y, radius, item_color in rows:
            markers_by_color[item_color].append(render_marker(points.shape, x, y, radius))
        return "".join(
            f'<g {format_marker_style(points, item_color)} fill-opacity="{points.opacity:g}" '
            f'stroke-opacity="{points.opacity:g}">{"".join(markers)}</g>'
            for item_color, markers in markers_by_color.items()
        )

    def _draw_bars(self, bars: Bars, color: Any) -> str:
        centers = np.asarray(bars.x, dtype=float)
        x0, y0 = self._to_percent(centers - bars.width / 2, 0.0)
        x1, y1 = self._to_percent(centers + bars.width / 2, bars.y)
        # Zero is undefined on a log axis, so the bar starts at the bottom edge.
        y0 = np.nan_to_num(y0, nan=100)
        left, top = np.minimum(x0, x1), np.minimum(y0, y1)
        boxes = _iterate_finite_rows(left, top, abs(x1 - x0), abs(y1 - y0), color)
        return "".join(
            f'<rect x="{x:.2f}%" y="{y:.2f}%" width="{width:.2f}%" height="{height:.2f}%" '
            f'{format_style(item_color)} opacity="{bars.opacity:g}"/>'
            for x, y, width, height, item_color in boxes
        )

    def _draw_segments(self, mark: Segments, color: Any) -> str:
        endpoints = (*self._to_percent(mark.x0, mark.y0), *self._to_percent(mark.x1, mark.y1))
        rows = _iterate_finite_rows(*endpoints, mark.width, mark.opacity, color)
        return "".join(
            f'<line x1="{x0:.2f}%" y1="{y0:.2f}%" x2="{x1:.2f}%" y2="{y1:.2f}%" '
            f'{format_style(stroke=item_color)} stroke-width="{width:.2f}" opacity="{opacity:.2f}"'
            f"{_DASHES if mark.dashed else ''}/>"
            for x0, y0, x1, y1, width, opacity, item_color in rows
        )

    def _draw_labels(self, labels: Labels, color: Any) -> str:
        rows = _iterate_finite_rows(*self._to_percent(labels.x, labels.y), labels.texts, color)
        texts = "".join(
            f'<text x="{x:.2f}%" y="{y:.2f}%" dy=".35em" '
            f"{format_style(item_color, marks.BACKGROUND)}>{escape(str(text))}</text>"
            for x, y, text, item_color in rows
        )
        return (
            f'<g transform="translate({labels.dx:g} {-labels.dy:g})" font-size="{labels.size:g}" '
            f'text-anchor="{escape(labels.anchor)}" font-weight="400" '
            f'paint-order="stroke" stroke-width="{labels.halo:g}" stroke-linejoin="round">'
            f"{texts}</g>"
        )

    def _draw_image(self, image: Image, _: None) -> str:
        (left, right), (bottom, top) = self._to_percent(image.x_range, image.y_range)
        rgba = heatmap.compute_rgba(image)[
            :: 1 if top < bottom else -1, :: 1 if left < right else -1
        ]
        return (
            f'<image x="{min(left, right):.2f}%" y="{min(top, bottom):.2f}%" '
            f'width="{abs(right - left):.2f}%" height="{abs(bottom - top):.2f}%" '
            f'preserveAspectRatio="none" href="{heatmap.encode_png_url(rgba)}" '
            f'style="image-rendering:{"auto" if image.smooth else "pixelated"}"/>'
        )
