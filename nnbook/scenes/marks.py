"""Shared by all scenes: a frame contains panels, and a panel contains marks (arrays and text).

Positions are in data units; sizes and widths are in pixels. Marks are drawn in order, the last on
top. A mark with a ``label`` appears in the legend, and one with no ``color`` takes the next color
of the palette. A "per-item" field takes a scalar, or a sequence with one value per item.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

from numpy.typing import ArrayLike

# Okabe and Ito's palette, distinguishable with the common color vision deficiencies.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
PINK = "#CC79A7"
SKY = "#56B4E9"
RED = "#D55E00"
YELLOW = "#F0E442"
PALETTE = (BLUE, ORANGE, GREEN, PINK, SKY, RED, YELLOW)
GRAY = "#8A8A8A"
FOREGROUND = "currentColor"  # the page's text color: dark on a light page, light on a dark one
BACKGROUND = "var(--pst-color-background,var(--jp-layout-color0,Canvas))"  # the page's color
POSITIVE, NEGATIVE = BLUE, ORANGE
CHARACTER_WIDTH = 6.6  # the mean width in pixels, in the figures' 12-pixel font

Colors = str | Sequence[str] | None
Range = tuple[float, float]
Shape = Literal["circle", "square", "triangle", "diamond", "cross"]
ImageKind = Literal["sequential", "diverging", "classes"]


@dataclass
class Line:
    """A curve through the points ``(x, y)``, broken wherever a value is not finite."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    label: str = ""
    color: str | None = None
    width: float = 2.0
    dashed: bool = False
    opacity: float = 1.0


@dataclass
class Rule:
    """A reference line that spans the panel: vertical at ``x``, or horizontal at ``y``."""

    _: KW_ONLY
    x: float | None = None
    y: float | None = None
    label: str = ""
    color: str | None = GRAY
    width: float = 1.2
    dashed: bool = True
    opacity: float = 1.0


@dataclass
class Points:
    """Markers at ``(x, y)``, with per-item ``color`` and ``size`` (the radius)."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    label: str = ""
    color: Colors = None
    size: ArrayLike = 3.0
    shape: Shape = "circle"
    hollow: bool = False
    opacity: float = 1.0


@dataclass
class Bars:
    """Bars from zero to ``y``, centered on ``x``: per-item ``color``, ``width`` in data units."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    label: str = ""
    color: Colors = None
    width: float = 0.8
    opacity: float = 1.0


@dataclass
class Segments:
    """Lines from ``(x0, y0)`` to ``(x1, y1)``: per-item ``color``, ``width`` and ``opacity``."""

    x0: ArrayLike
    y0: ArrayLike
    x1: ArrayLike
    y1: ArrayLike
    _: KW_ONLY
    label: str = ""
    color: Colors = None
    width: ArrayLike = 1.5
    dashed: bool = False
    opacity: ArrayLike = 1.0


@dataclass
class Labels:
    """Plain ``texts`` at ``(x, y)``, offset ``dx`` pixels right and ``dy`` pixels up.

    ``halo`` is the width of an outline in the background color, which masks other marks.
    """

    x: ArrayLike
    y: ArrayLike
    texts: Sequence[str]
    _: KW_ONLY
    color: Colors = FOREGROUND
    size: float = 12.0
    anchor: Literal["start", "middle", "end"] = "middle"
    dx: float = 0.0
    dy: float = 0.0
    halo: float = 3.5


@dataclass
class Image:
    """A heat map over the rectangle ``x_range`` by ``y_range``.

    Parameters
    ----------
    values : array of shape (rows, columns), or (rows, columns, classes) for ``"classes"``
        Row 0 is at the bottom, as ``numpy.meshgrid`` lays it out. NaN is transparent.
    kind : {"sequential", "diverging", "classes"}
        Transparent to blue; orange through transparent to blue; or the most probable class's
        color, with opacity set by its margin. ``FOREGROUND`` is legible on all three.
    limits : (low, high), optional
        The bounds of the color scale. Fix them if frames are to be compared.
    label : str
        The title of the color bar. An empty label omits the color bar.
    smooth : bool
        Interpolate between cells (a surface), or draw each in one color (a table).
    """

    values: ArrayLike
    x_range: Range
    y_range: Range
    _: KW_ONLY
    kind: ImageKind = "sequential"
    limits: Range | None = None
    label: str = ""
    smooth: bool = True


@dataclass
class Contours:
    """The curves on which ``values``, of shape (len(y), len(x)), equal each of ``levels``."""

    x: ArrayLike
    y: ArrayLike
    values: ArrayLike
    levels: ArrayLike
    _: KW_ONLY
    label: str = ""
    color: str | None = FOREGROUND
    width: float = 1.0
    opacity: float = 0.45


Mark = Line | Rule | Points | Bars | Segments | Labels | Image | Contours


@dataclass
class Panel:
    """One plot.

    Parameters
    ----------
    marks : sequence
        The marks, such as :class:`Line` and :class:`Points`, in drawing order.
    title, x_label, y_label : str
        Plain text above the plot and along its axes.
    x_range, y_range : (low, high), optional
        By default they fit the marks. Fix them to keep the axes constant while a slider moves.
        Give (high, low) to reverse an axis.
    x_log, y_log : bool
        Use a logarithmic axis, which omits values that are not positive.
    x_ticks, y_ticks : mapping from position to text, optional
        Explicit tick labels, which replace the automatic ticks.
    axes : bool
        False for a diagram: no ticks, no grid and no clipping.
    wide : bool
        Span the full width. Other panels are laid out two per row if they fit.
    equal : bool
        Use the same scale on both axes.
    height : int
        The height of the plotting area in pixels. Its width follows the page.
    margins : (left, right), optional
        Padding in pixels beside the plotting area, for labels that overflow it.
    """

    marks: Sequence[Mark]
    _: KW_ONLY
    title: str = ""
    x_label: str = ""
    y_label: str = ""
    x_range: Range | None = None
    y_range: Range | None = None
    x_log: bool = False
    y_log: bool = False
    x_ticks: Mapping[float, str] | None = None
    y_ticks: Mapping[float, str] | None = None
    axes: bool = True
    wide: bool = False
    equal: bool = False
    height: int = 220
    margins: tuple[float, float] | None = None


@dataclass
class Frame:
    """One output of a scene.

    Parameters
    ----------
    panels : sequence of Panel
        The plots, in reading order.
    text : str
        Plain text under the panels. Line breaks are preserved.
    numbers : dict
        The key results. They are not drawn: tests and notebooks read them.
    warning : str
        A message about a failure, such as divergence. It is displayed above the panels.
    text_first : bool
        Put the text above the panels, so that it is visible with the controls on a narrow screen.
    """

    panels: Sequence[Panel]
    text: str = ""
    numbers: dict[str, float] = field(default_factory=dict)
    warning: str = ""
    text_first: bool = False
