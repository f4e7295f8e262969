"""Chapter 5: the substitute for `nnbook.plots.deeper`."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from nnbook.browser.display import display
from nnbook.scenes.deeper import RIPPLE_LIMIT, make_square_grid
from nnbook.scenes.marks import Frame, Image, Line, Panel


def ripple_maps(models: Mapping[str, Callable[[np.ndarray], np.ndarray]]) -> None:
    resolution, extent = 60, (-RIPPLE_LIMIT, RIPPLE_LIMIT)
    _, grid = make_square_grid(RIPPLE_LIMIT, resolution)
    panels = []
    for title, predict in models.items():
        values = predict(grid).reshape(resolution, resolution)
        image = Image(values, extent, extent, kind="diverging", limits=(-1.4, 1.4), label="y")
        panels.append(Panel([image], title=str(title), x_label="x₁", y_label="x₂", equal=True))
    display(Frame(panels))


def signal_sizes(sizes: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> None:
    panels = [
        Panel(
            [
                Line(np.arange(1, len(pair[index]) + 1), pair[index], label=str(name))
                for name, pair in sizes.items()
            ],
            title=title,
            x_label="Hidden layer",
            y_label="Root mean square",
            y_log=True,
        )
        for index, title in enumerate(["Forward: h", "Backward: δ"])
    ]
    display(Frame(panels))
