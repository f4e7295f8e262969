"""Chapter 6: the substitute for `nnbook.plots.overfitting`."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from nnbook.browser.display import display
from nnbook.scenes.marks import BLUE, FOREGROUND, Frame, Image, Line, Mark, Panel, Points, Rule
from nnbook.scenes.overfitting import wave


def wave_fits(
    grid: np.ndarray, fits: Mapping[str, np.ndarray], rows: tuple[np.ndarray, ...] | None = None
) -> None:
    x, panels = grid.ravel(), []
    for title, fit in fits.items():
        width, opacity = (1, 0.55) if fit.ndim > 1 else (2, 1.0)
        marks: list[Mark] = [
            Line(x, f, label="" if index else "network", color=BLUE, width=width, opacity=opacity)
            for index, f in enumerate(np.atleast_2d(fit))
        ]
        marks.append(Line(x, wave(grid), label="true curve", color=FOREGROUND, dashed=True))
        if rows:
            marks.append(Points(rows[0].ravel(), rows[1], label="training rows", color=FOREGROUND))
        panels.append(
            Panel(
                marks, title=str(title), x_label="x", y_label="y", y_range=(-2.2, 2.2), height=170
            )
        )
    display(Frame(panels))


def errors_against_penalty(
    strengths: Sequence[float], errors: Mapping[str, ArrayLike], floor: float
) -> None:
    marks: list[Mark] = [
        Line(strengths, values, label=str(name), dashed=index % 2 == 1)
        for index, (name, values) in enumerate(errors.items())
    ]
    marks.append(Rule(y=floor, label="noise floor"))
    display(Panel(marks, x_label="Penalty strength λ", y_label="RMSE (units of y)", x_log=True))


def weight_maps(matrices: Mapping[str, np.ndarray]) -> None:
    limits = (0, max(abs(W).max() for W in matrices.values()))
    panels = []
    for title, W in matrices.items():
        unit_count, feature_count = W.shape
        # The offset distinguishes a small weight from an exact zero, which is transparent.
        magnitudes = np.where(W == 0, np.nan, np.maximum(abs(W), 0.15 * limits[1])).T[::-1]
        extent = (0.5, unit_count + 0.5), (0.5, feature_count + 0.5)
        image = Image(magnitudes, *extent, limits=limits, label="Size of weight", smooth=False)
        ticks = {float(feature_count - k): f"x{k + 1}" for k in range(feature_count)}
        panels.append(
            Panel([image], title=str(title), x_label="Hidden unit", y_ticks=ticks, height=150)
        )
    text = "Exact zeros are blank. Every other weight has at least a pale shade."
    display(Frame(panels, text=text))
