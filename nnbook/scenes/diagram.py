"""Shared by several chapters: the network diagram."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnbook.scenes import marks
from nnbook.scenes.marks import Labels, Line, Mark, Panel, Points, Segments

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MIN_WIDTH = 330  # pixels; labels are laid out so that they do not overlap at this width


def format_subscript(symbol: str, *indices: int) -> str:
    """Append ``indices`` as subscripts: ``format_subscript("w", 2, 1)`` is ``w₂₁``."""
    return symbol + "".join(map(str, indices)).translate(_SUBSCRIPTS)


def network_panel(
    weights: Sequence[ArrayLike],
    *,
    inputs: Sequence[str] | None = None,
    outputs: Sequence[str] | None = None,
    plain: bool = False,
    edge_texts: bool | Sequence[Any] = False,
    node_texts: Sequence[Sequence[str] | None] | None = None,
    highlight_edges: Collection[tuple[int, int, int]] = (),
    highlight_nodes: Collection[tuple[int, int]] = (),
    layer_names: Sequence[str] = (),
    scale: float | None = None,
    title: str = "",
    wide: bool = False,
    height: int | None = None,
) -> Panel:
    """Draw a network from left to right, with a square node marked 1 for each layer's bias.

    Parameters
    ----------
    weights : list of arrays of shape (units, 1 + inputs)
        One array per layer, with the bias in column 0, as in ``Network.weights``.
    inputs, outputs : list of str, optional
        Names written beside the first and the last nodes.
    plain : bool
        Show only the structure. Otherwise an edge is blue if its weight is positive, orange if
        it is negative, and its width grows with the weight's magnitude.
    edge_texts : bool or list
        True writes each weight on its edge. For other text, give a nested list shaped like each
        weight array, or None for a layer with none; "" leaves an edge unlabeled.
    node_texts : list of lists of str, optional
        The node labels: a list for the inputs, then one for each layer, excluding
        biases. The default, also for a list given as None, is the symbols x, h and f.
    highlight_edges : collection of (layer, unit, column)
        Edges to highlight, by their index in ``weights``. The other edges fade.
    highlight_nodes : collection of (column, unit)
        Nodes to highlight, by their index in ``node_texts``.
    layer_names : list of str
        A label under each column of nodes.
    scale : float, optional
        The weight that gets the thickest edge; by default the largest. Fix it to compare frames.
    title, wide, height
        As for :class:`~nnbook.scenes.marks.Panel`. The default height suits the widest layer.
    """
    layers = [np.asarray(layer, dtype=float) for layer in weights]
    sizes = _compute_layer_sizes(layers)
    column_texts = node_texts or [None] * len(sizes)
    node_labels = [texts or _make_symbols(sizes, i) for i, texts in enumerate(column_texts)]
    radius = max(13.0, 3.1 * max(len(text) for column in node_labels for text in column) + 3)
    node_counts = [*(size + 1 for size in sizes[:-1]), sizes[-1]]  # including biases
    row_count = max(node_counts)
    spacing = 2 * radius + (26 if edge_texts else 10)
    height = height or int(max(row_count * spacing, 220))
    radius = min(radius, height / row_count / 2 - 1)
    name_lengths = [max(map(len, names or [""])) for names in (inputs, outputs)]
    left, right = (radius + 10 + marks.CHARACTER_WIDTH * length for length in name_lengths)

    # Coordinates are pixels at _MIN_WIDTH. With edge labels, layers with more edges are wider.
    xs = np.cumsum([0, *(layer.size**0.6 if edge_texts else 1 for layer in layers)])
    xs = xs / xs[-1] * max(_MIN_WIDTH - left - right, 100)
    # With edge labels, every column spans the full height, to widen the angles between edges.
    steps = height / np.maximum(node_counts, 0 if edge_texts else 0.7 * row_count)
    offsets = [(count - 1) / 2 - np.arange(count) for count in node_counts]  # bias first
    ys = [height / 2 + offset * step for offset, step in zip(offsets, steps, strict=True)]
    ys[-1] = np.append(np.nan, ys[-1])  # the output column has no bias
    edges = [(i, *index) for i, layer in enumerate(layers) for index in np.ndindex(layer.shape)]
    endpoints = np.array([(xs[i], ys[i][k], xs[i + 1], ys[i + 1][p + 1]) for i, p, k in edges])
    values = np.nan_to_num(np.concatenate([layer.ravel() for layer in layers]))
    highlight_mask = np.array([edge in highlight_edges for edge in edges])
    panel_marks = _make_edge_marks(endpoints, values, highlight_mask, plain, scale)

    for column, texts in enumerate(node_labels):
        highlighted_units = [unit for i, unit in highlight_nodes if i == column]
        panel_marks += _make_node_marks(xs[column], ys[column], texts, highlighted_units, radius)
    if edge_texts:
        if edge_texts is True:
            texts = [f"{w:.{2 if abs(w) < 10 else 1}f}".replace("-", "−") for w in values]
        else:
            texts = ["" if edge_texts[i] is None else edge_texts[i][p][k] for i, p, k in edges]
        panel_marks.append(_make_edge_labels(endpoints, texts, radius))
    if inputs:
        panel_marks.append(Labels(0, ys[0][1:], inputs, anchor="end", dx=-radius - 5))
    if outputs:
        panel_marks.append(Labels(xs[-1], ys[-1][1:], outputs, anchor="start", dx=radius + 5))
    if layer_names:
        panel_marks.append(Labels(xs, 0, layer_names, dy=-10))
        left, right = (max(margin, 26) for margin in (left, right))
    y_min = -18 if layer_names else 0
    return Panel(
        panel_marks,
        title=title,
        x_range=(0, xs[-1]),
        y_range=(y_min, height),
        axes=False,
        wide=wide,
        height=height - y_min,
        margins=(left, right),
    )


def _compute_layer_sizes(layers: list[np.ndarray]) -> list[int]:
    """Return the number of nodes in each column, excluding biases."""
    shapes = [layer.shape for layer in layers]
    if not shapes or any(len(shape) != 2 for shape in shapes):
        raise ValueError(f"weights must be a list of 2-D arrays, one per layer; got {shapes=}")
    sizes = [shapes[0][1] - 1, *(unit_count for unit_count, _ in shapes)]
    if [column_count - 1 for _, column_count in shapes] != sizes[:-1]:
        raise ValueError(f"weights need a bias column and one per layer input; got shapes {shapes}")
    return sizes


def _make_symbols(sizes: list[int], column: int) -> list[str]:
    symbol = "x" if column == 0 else "f" if column == len(sizes) - 1 else "h"
    if sizes[column] == 1:
        return [symbol]
    return [format_subscript(symbol, unit + 1) for unit in range(sizes[column])]


def _make_edge_marks(
    endpoints: np.ndarray, values: np.ndarray, mask: np.ndarray, is_plain: bool, scale: float | None
) -> list[Mark]:
    """Return the edges and their legend entries. ``mask`` selects the highlighted edges."""
    opacity = np.where(mask, 1.0, 0.22 if mask.any() else 0.8)
    if is_plain:
        color, width = np.where(mask, marks.RED, marks.GRAY), np.where(mask, 3.0, 1.2)
        return [Segments(*endpoints.T, color=list(color), width=width, opacity=opacity)]
    magnitudes = np.minimum(np.abs(values) / (scale or np.abs(values).max() or 1.0), 1)
    color = np.select([values > 0, values < 0], [marks.POSITIVE, marks.NEGATIVE], marks.GRAY)
    width = np.maximum(0.6 + 4.4 * magnitudes, 2.0 * mask)
    return [
        Segments(*endpoints.T, color=list(color), width=width, opacity=opacity),
        Line([], [], label="positive weight", color=marks.POSITIVE),
        Line([], [], label="negative weight", color=marks.NEGATIVE),
    ]


def _make_node_marks(
    x: float, y: np.ndarray, texts: Sequence[str], highlighted_units: list[int], radius: float
) -> list[Mark]:
    bias, units = y[0], y[1:]
    return [
        Points(x, units[highlighted_units], color=marks.RED, size=radius + 4),
        Points(x, units, color=marks.BACKGROUND, size=radius),
        Points(x, units, color=marks.FOREGROUND, size=radius, hollow=True),
        Labels(x, units, texts, size=12 if max(map(len, texts)) < 4 else 11, halo=0),
        Points(x, bias, color=marks.BACKGROUND, size=10, shape="square"),
        Points(x, bias, color=marks.GRAY, size=10, shape="square", hollow=True),
        Labels(x, bias, ["1"], halo=0),
    ]


def _make_edge_labels(endpoints: np.ndarray, texts: Sequence[str], radius: float) -> Labels:
    """Position each label on its edge to minimize overlap with other labels, nodes and edges."""
    labeled_edges = [edge for edge, text in enumerate(texts) if text != ""]
    fractions = np.linspace(0.12, 0.88, 20)
    x0, y0, x1, y1 = endpoints.T[:, :, None]
    x, y = x0 + fractions * (x1 - x0), y0 + fractions * (y1 - y0)  # (edges, candidate anchors)
    half_widths = np.array([3.3 * len(text) + 2 for text in texts])
    nodes = np.unique(endpoints.reshape(-1, 2), axis=0)

    def compute_overlap(edge: int, box_x: Any, box_y: Any, x_radius: Any, y_radius: float) -> Any:
        x_overlap = half_widths[edge] + x_radius - np.abs(x[edge, :, None] - box_x)
        y_overlap = 6 + y_radius - np.abs(y[edge, :, None] - box_y)
        return (x_overlap.clip(0) * y_overlap.clip(0)).sum(axis=1)

    fixed_costs = {}
    for edge in labeled_edges:
        neighbor_y = y[endpoints[:, 0] == endpoints[edge, 0]]
        slope_factor = np.hypot(1, (y1 - y0)[edge] / (x1 - x0)[edge] / 2)
        edge_cost = (1 - np.abs(neighbor_y - y[edge]) / (12 * slope_factor)).clip(0).sum(axis=0)
        node_cost = compute_overlap(edge, nodes[:, 0], nodes[:, 1], radius, radius - 2)
        fixed_costs[edge] = node_cost + 60 * edge_cost + 10 * np.abs(fractions - 0.45)
    anchor_indices = np.full(len(endpoints), -1)
    for edge in labeled_edges * 2:  # the second pass repositions early labels given the later ones
        anchor_indices[edge] = -1
        other_edges = np.flatnonzero(anchor_indices >= 0)
        anchors = other_edges, anchor_indices[other_edges]
        label_cost = compute_overlap(edge, x[anchors], y[anchors], half_widths[other_edges], 7)
        anchor_indices[edge] = np.argmin(fixed_costs[edge] + label_cost)
    indices = labeled_edges, anchor_indices[labeled_edges]
    # The wide halo prevents an edge from resembling a minus sign.
    return Labels(x[indices], y[indices], [texts[edge] for edge in labeled_edges], size=12, halo=8)
