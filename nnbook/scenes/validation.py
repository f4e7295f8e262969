"""Chapter 7: cross-validation folds, and validation error over a hyperparameter grid."""

from collections.abc import Sequence

import numpy as np

from nnbook.scenes import marks
from nnbook.scenes.marks import Frame, Image, Labels, Mark, Panel, Points, Segments

ROW_COUNT = 30


def folds(n_folds: int, fold: int, repeat: int) -> Frame:
    """Draw one repeat of cross-validation on a small table, with ``fold`` highlighted."""
    fold = min(fold, n_folds)
    row_folds = np.random.default_rng(repeat).permutation(ROW_COUNT) % n_folds + 1
    x, y = np.meshgrid(np.arange(1, ROW_COUNT + 1), np.arange(1, n_folds + 1))
    mask = row_folds == y  # True for the validation rows of each fold
    validation_count = int(mask[fold - 1].sum())
    box_x = np.array([0, 0, 1, 1, 0]) * (ROW_COUNT + 0.4) + 0.3
    box_y = np.array([0, 1, 1, 0, 0]) - 0.5 + fold
    panel_marks: list[Mark] = [
        Points(x[~mask], y[~mask], label="fit", color=marks.BLUE, size=2.5),
        Points(x[mask], y[mask], label="validate", color=marks.ORANGE, size=4.5, shape="square"),
        Segments(box_x[:-1], box_y[:-1], box_x[1:], box_y[1:], color=marks.FOREGROUND),
    ]
    panel = Panel(
        panel_marks,
        x_label="Training row",
        y_label="Round",
        x_range=(0, ROW_COUNT + 1),
        y_range=(n_folds + 0.7, 0.3),
        y_ticks={tick: str(tick) for tick in range(1, n_folds + 1)},
        wide=True,
    )
    rows = ", ".join(map(str, x[0, mask[fold - 1]]))
    training_count = ROW_COUNT - validation_count
    text = f"Round {fold} of {n_folds} fits {training_count} rows, and validates on rows {rows}."
    return Frame([panel], text, {"fit": training_count, "validate": validation_count})


def grid(
    rmse: np.ndarray,
    units: Sequence[int],
    penalties: Sequence[float],
    layers: int,
    dropout: bool,
    n_folds: int,
) -> Frame:
    """Draw the mean RMSE of the first `n_folds` folds, for each width and penalty.

    `rmse` has the axes (dropout off or on, layers, units, penalty, fold).
    """
    means = rmse[..., :n_folds].mean(axis=-1)
    slice_means = means[int(dropout), layers - 1]
    x, y = np.meshgrid(np.arange(len(penalties)), np.arange(len(units)))
    argmin = slice_means.argmin()
    # Clip the colour scale at the upper quartile, to distinguish the best candidates.
    limits = tuple(np.quantile(rmse.mean(axis=-1), [0, 0.75]))
    extent = (-0.5, len(penalties) - 0.5), (-0.5, len(units) - 0.5)
    panel_marks: list[Mark] = [
        Image(slice_means, *extent, limits=limits, label="Validation RMSE (US$)", smooth=False),
        Labels(x, y, [f"{value:.0f}" for value in slice_means.flat], size=15, halo=0),
        Points([x.flat[argmin]], [y.flat[argmin]], color=marks.ORANGE, size=23, hollow=True),
    ]
    panel = Panel(
        panel_marks,
        x_label="Penalty λ",
        y_label="Units a layer",
        x_ticks=dict(enumerate(map(np.format_float_positional, penalties))),
        y_ticks=dict(enumerate(map(str, units))),
        wide=True,
    )
    slice_min, grid_min = slice_means.min(), means.min()
    text = f"Lowest here (ringed): {slice_min:.1f}. Lowest in the whole grid: {grid_min:.1f}."
    return Frame([panel], text, {"lowest_shown": slice_min, "lowest": grid_min})
