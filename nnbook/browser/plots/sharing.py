"""Chapter 16: the substitute for `nnbook.plots.sharing`."""

from collections.abc import Sequence

import numpy as np

from nnbook.browser.display import display
from nnbook.scenes.marks import GRAY, Frame, Image, Labels, Line, Mark, Panel


def pictures(images: np.ndarray, titles: Sequence[str]) -> None:
    max_magnitude = np.abs(images).max()
    limits = (-max_magnitude, max_magnitude)
    marks: list[Mark] = []
    for index, (image, title) in enumerate(zip(images, titles, strict=True)):
        left, right = 1.1 * index, 1.1 * index + 1
        marks += [
            Image(
                image[::-1], (left, right), (0, 1), kind="diverging", limits=limits, smooth=False
            ),
            Line([left, right, right, left, left], [0, 0, 1, 1, 0], color=GRAY, width=1),
            Labels([left + 0.5], [1], [title], dy=10),
        ]
    x_range = (0, 1.1 * len(images) - 0.1)
    panel = Panel(marks, x_range=x_range, y_range=(0, 1.25), axes=False, equal=True, height=160)
    display(Frame([panel], text="Blue is above zero, and orange is below it."))
