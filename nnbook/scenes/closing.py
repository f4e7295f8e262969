"""Chapter 9: piecewise-linear encoding of a feature, and RMSE by ensemble size."""

from functools import partial

import numpy as np

from nnbook.scenes import marks
from nnbook.scenes.marks import Frame, Line, Panel, Points, Rule, Segments

MARGINS = 68, 20  # equal margins align each basis function with its bin


def compute_mean_by_value(
    x: np.ndarray, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the unique values of ``x``, and the mean of ``y`` and the row count at each."""
    values, group_indices, counts = np.unique(x, return_inverse=True, return_counts=True)
    return values, np.bincount(group_indices, y) / counts, counts


def ramps_and_their_sum(
    column: str, bins: int, columns: dict[str, tuple[np.ndarray, np.ndarray]]
) -> Frame:
    """Fit least squares on a feature's piecewise-linear encoding; validate on the odd rows.

    `columns` maps each feature's axis label to its values and the prices.
    """
    x, y = columns[column]
    training, validation = slice(0, None, 2), slice(1, None, 2)
    edges = np.unique(np.quantile(x[training], np.linspace(0, 1, bins + 1), method="nearest"))
    # The intercept and the basis functions, evaluated at the bin edges.
    basis = np.triu(np.ones((len(edges), len(edges))))
    # Weighted least squares on the group means gives the same fit from fewer rows.
    values, means, counts = compute_mean_by_value(x[training], y[training])
    design = np.column_stack([np.interp(values, edges, heights) for heights in basis])
    weights = np.linalg.lstsq(design * np.sqrt(counts)[:, None], means * np.sqrt(counts))[0]
    squared_errors = (y - np.interp(x, edges, weights.cumsum())) ** 2
    training_rmse = float(np.sqrt(squared_errors[training].mean()))
    validation_rmse = float(np.sqrt(squared_errors[validation].mean()))

    x_range = float(x.min()), float(x.max())
    ramp_count = len(edges) - 1
    colors = [marks.PALETTE[index % 4] for index in range(ramp_count)]
    basis_segments = Segments(edges[:-1], 0, edges[1:], 1, color=colors, width=2)
    first_basis_line = Line(edges, basis[1], color=marks.PALETTE[0], dashed=True, width=1.2)
    radii = 1.5 + np.sqrt(counts) / 2
    mean_points = Points(values, means, size=radii, color=marks.GRAY, label="Mean price")
    fit_line = Line(edges, weights.cumsum(), color=marks.BLUE, label="Weighted sum of the ramps")
    make_panel = partial(Panel, x_range=x_range, wide=True, margins=MARGINS)
    return Frame(
        [
            make_panel([first_basis_line, basis_segments], y_label="Ramp", height=70),
            make_panel([mean_points, fit_line], x_label=column, y_label="Adjusted price (US$)"),
        ],
        text=f"Ramps: {ramp_count}. RMSE in dollars: {training_rmse:.0f} on the rows fitted, "
        f"{validation_rmse:.0f} on the rows held out.",
        numbers={"ramps": ramp_count, "fitted": training_rmse, "held_out": validation_rmse},
    )


def growing_ensemble(size: int, errors: np.ndarray, scores: np.ndarray, rival: float) -> Frame:
    """Show the first `size` members' errors on a few computers, and the ensemble's score.

    `errors` is (computers, members), `scores` has the RMSE of each size, and `rival` is XGBoost's.
    """
    x, sizes = np.arange(1, len(errors) + 1), np.arange(1, len(scores) + 1)
    y_limit = 1.1 * float(np.abs(errors).max())
    member_errors = errors[:, :size]
    members = Points(x.repeat(size), member_errors.ravel(), label="Members", opacity=0.8)
    means = member_errors.mean(1)
    average = Points(x, means, label="Average", color=marks.FOREGROUND, shape="diamond", size=4)
    error_panel = Panel(
        [Rule(y=0), members, average],
        x_label="Computer",
        y_label="Predicted less actual (US$)",
        y_range=(-y_limit, y_limit),
    )
    score = float(scores[size - 1])
    score_panel = Panel(
        [
            Rule(y=rival, label="XGBoost", color=marks.ORANGE, width=2),
            Line(sizes, scores, label="Ensemble", color=marks.BLUE),
            Points([size], [score], color=marks.FOREGROUND, size=5),
        ],
        x_label="Members",
        y_label="Cross-validated RMSE (US$)",
        y_range=(min(scores.min(), rival) - 1, max(scores.max(), rival) + 1),
    )
    text = f"RMSE in dollars: {score:.1f} for an ensemble of {size}, {rival:.1f} for XGBoost."
    return Frame([error_panel, score_panel], text, {"rmse": score})
