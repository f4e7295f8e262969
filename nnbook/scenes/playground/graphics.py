"""The graphics of a run: the prediction map, a tile for each unit, and the loss curves."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnbook.core import softmax
from nnbook.scenes import marks
from nnbook.scenes.common.grids import make_grid
from nnbook.scenes.diagram import network_panel
from nnbook.scenes.marks import PALETTE, Frame, Image, ImageKind, Line, Mark, Panel, Points, Shape
from nnbook.scenes.playground import data
from nnbook.scenes.playground.run import Run
from nnbook.scenes.playground.state import Settings
from nnbook.scenes.rendering import heatmap
from nnbook.scenes.rendering.axis import Axis
from nnbook.scenes.rendering.shapes import MarkRenderer

GRID_SIZE = 50  # cells per side of the map; a unit's tile samples every second cell
_MARKER_SHAPES: tuple[Shape, ...] = ("circle", "square", "triangle", "diamond")
_MAX_CURVE_POINTS = 200
_EXTENT = (-data.COORDINATE_LIMIT, data.COORDINATE_LIMIT)
_CENTERS = data.COORDINATE_LIMIT * ((2 * np.arange(GRID_SIZE) + 1) / GRID_SIZE - 1)
GRID = make_grid(_CENTERS, _CENTERS)


def render_marks(map_marks: Sequence[Mark]) -> str:
    """Return the SVG of ``map_marks``, for a square that spans the range of x1 and x2."""
    renderer = MarkRenderer(Axis(*_EXTENT), Axis(*_EXTENT))
    return "".join(renderer.draw(mark, getattr(mark, "color", None)) for mark in map_marks)


def make_diverging_image(values: np.ndarray) -> Image:
    """Return an image of ``values`` on the grid, orange at -1 and blue at 1."""
    return Image(values.reshape(-1, GRID_SIZE), _EXTENT, _EXTENT, kind="diverging", limits=(-1, 1))


def make_surface(outputs: np.ndarray, is_classification: bool) -> tuple[Image, list[Mark]]:
    """Return an image of the predictions on the grid, and the decision boundaries."""
    if not is_classification:
        return make_diverging_image(outputs), []
    logits = outputs.reshape(-1, GRID_SIZE, GRID_SIZE)
    # A class's boundary is the zero contour of its margin. The last class's would be redundant.
    margins = [logits[c] - np.delete(logits, c, axis=0).max(axis=0) for c in range(len(logits) - 1)]
    image = Image(np.moveaxis(softmax(logits), 0, -1), _EXTENT, _EXTENT, kind="classes")
    return image, [marks.Contours(_CENTERS, _CENTERS, z, [0], opacity=0.6) for z in margins]


def render_unit_tiles(layers: list[np.ndarray], is_classification: bool) -> np.ndarray:
    """Return the RGBA tiles of the features, hidden units and outputs, stacked vertically.

    ``layers`` are a run's activations on the grid. A class's output shows its probability.
    """
    values = np.concatenate([data.make_features(GRID, list(data.FEATURES)).T, *layers])
    tiles = values.reshape(-1, GRID_SIZE, GRID_SIZE)[:, ::2, ::2]
    units, outputs = np.split(tiles, [-len(layers[-1])])
    # Normalise each tile. The lower bound on the divisor keeps a near-zero unit pale.
    units = units / np.abs(units).max(axis=(1, 2), keepdims=True).clip(0.5)
    if is_classification:
        outputs = softmax(outputs)[..., None] * np.eye(len(outputs))[:, None, None]
    output_tiles = _stack_tiles(outputs, "classes" if is_classification else "diverging")
    return np.concatenate([_stack_tiles(units, "diverging"), output_tiles])


def _stack_tiles(tiles: np.ndarray, colormap: ImageKind) -> np.ndarray:
    stacked = np.concatenate(list(tiles[::-1]))  # an image's first row is its lowest
    return heatmap.compute_rgba(Image(stacked, _EXTENT, _EXTENT, kind=colormap, limits=(-1, 1)))


def make_point_marks(
    X: np.ndarray, y: np.ndarray, is_classification: bool, is_test: bool = False, size: float = 3.0
) -> list[Mark]:
    """Return rows as points. Test points are hollow in classification and square in regression."""
    if is_classification:
        return [
            Points(*X[y == c].T, color=PALETTE[c], shape=shape, size=size, hollow=is_test)
            for c, shape in enumerate(_MARKER_SHAPES)
        ]
    colors = [
        f"color-mix(in srgb,{marks.POSITIVE if value > 0 else marks.NEGATIVE} "
        f"{abs(value):.0%},{marks.BACKGROUND})"
        for value in y.clip(-1, 1).round(1)
    ]
    shape: Shape = "square" if is_test else "circle"
    return [
        Points(*X.T, color=marks.GRAY, size=size + 1.2, shape=shape),
        Points(*X.T, color=colors, size=size + 0.2, shape=shape),
    ]


def render_thumbnail(dataset: str) -> str:
    """Return the SVG of a data set's target function or sample, or "" if the data set is blank."""
    if function := data.TARGET_FUNCTIONS.get(dataset):
        return render_marks([make_diverging_image(function(*GRID.T))])
    X, y = data.make_data(dataset, rows=140)
    # One path per class, in which each point is a short line segment.
    x1, x2 = X.T[..., None] + [[[0, 0.1, np.nan]], [[0, 0, np.nan]]]
    return render_marks([Line(x1[y == c], x2[y == c], color=PALETTE[c]) for c in np.unique(y)])


def get_target_names(settings: Settings) -> dict[int, str]:
    """Return the display name of each target that a drawn point can have."""
    if settings.classifies:
        return dict(enumerate("ABCD"[: settings.classes]))
    return {-1: "−1", 0: "0", 1: "+1"}


def get_output_names(settings: Settings) -> list[str]:
    """Return the display name of each of the network's outputs."""
    return list(get_target_names(settings).values()) if settings.classifies else ["f"]


def _make_loss_lines(run: Run, opacity: float = 1.0) -> list[Line]:
    epochs = np.unique(np.linspace(0, run.epoch, _MAX_CURVE_POINTS).round().astype(int)).tolist()
    training, test = ([curve[epoch] for epoch in epochs] for curve in run.curves.values())
    return [
        Line(epochs, training, color=marks.FOREGROUND, width=1.5, opacity=opacity),
        Line(epochs, test, color=marks.PINK, dashed=True, opacity=opacity),
    ]


def make_curves_panel(run: Run, previous_run: Run | None = None) -> Panel:
    """Plot the training and test loss by epoch, with those of ``previous_run`` dimmed."""
    previous_lines = _make_loss_lines(previous_run, opacity=0.3) if previous_run else []
    return Panel(
        previous_lines + _make_loss_lines(run),
        x_label="epoch (faint: the last run)" if previous_run else "epoch",
        y_label="loss",
        x_range=(0, max(run.epoch, previous_run.epoch if previous_run else 0, 10)),
        y_log=True,
        height=76,
    )


def make_static_frame(run: Run) -> Frame:
    """Return a frame with the network, the prediction map and the loss curves of ``run``."""
    settings, weights = run.settings, run.network.weights
    with np.errstate(all="ignore"):
        image, boundaries = make_surface(run.activations(GRID)[-1], settings.classifies)
    points = make_point_marks(*run.rows["training"], settings.classifies)
    features = [data.FEATURES[name].label for name in settings.features]
    texts = [[""] * size for size in settings.sizes]
    outputs, lines = get_output_names(settings), zip(_make_loss_lines(run), run.rows, strict=True)
    panels = [
        network_panel(weights, inputs=features, outputs=outputs, node_texts=texts),
        Panel([image, *boundaries, *points], x_label="x₁", y_label="x₂", equal=True),
        replace(make_curves_panel(run), marks=[replace(line, label=name) for line, name in lines]),
    ]
    return Frame(panels, text=f"The {settings.dataset} data set, after {run.epoch:,} epochs.")
