"""Chapter 14: the sampling error of a test score."""

from collections.abc import Mapping

import numpy as np

from nnbook.scenes.marks import BLUE, GRAY, ORANGE, Bars, Frame, Panel, Range, Rule

RESAMPLE_COUNT = 400
BIN_COUNT = 40
MIN_ROW_COUNT = 10


def luck_of_the_draw(rows: int, losses: Mapping[str, np.ndarray], root: bool) -> Frame:
    """Score two models on bootstrap resamples of the test set.

    Parameters
    ----------
    rows : int
        The size of each resample.
    losses : dict
        Two models' names, each with its loss on every test row.
    root : bool
        Whether a score is the root of the mean loss (RMSE), or the mean (cross-entropy).
    """
    first_name, second_name = losses
    loss_matrix = np.array(list(losses.values()))
    metric_name = "RMSE" if root else "Cross-entropy"
    # The smallest resample size sets the axis ranges, so that they do not depend on `rows`.
    min_size_scores = _bootstrap_scores(loss_matrix, MIN_ROW_COUNT, root)
    scores = _bootstrap_scores(loss_matrix, rows, root)
    x_range = (0.0, float(np.quantile(min_size_scores, 0.99)) or 1.0)
    limit = float(np.quantile(np.abs(min_size_scores[0] - min_size_scores[1]), 0.99)) or 1.0
    differences = scores[0] - scores[1]
    low, high = np.quantile(scores[0], [0.025, 0.975])
    win_fraction = float(np.mean(differences < 0))
    format_spec = ",.0f" if high >= 1000 else ".3g"
    histograms = [
        _make_histogram(scores[0], x_range, first_name, BLUE),
        _make_histogram(scores[1], x_range, second_name, ORANGE),
    ]
    score_panel = Panel(
        histograms,
        title="Each model's score",
        x_label=metric_name,
        y_label="Test sets",
        x_range=x_range,
    )
    difference_panel = Panel(
        [_make_histogram(differences, (-limit, limit), "", GRAY), Rule(x=0)],
        title="The difference",
        x_label=f"{first_name} minus {second_name}",
        y_label="Test sets",
        x_range=(-limit, limit),
    )
    return Frame(
        [score_panel, difference_panel],
        text=f"Of {RESAMPLE_COUNT} test sets of {rows} rows, 95% give the {first_name} a score "
        f"from {low:{format_spec}} to {high:{format_spec}}. "
        f"It beats {second_name} on {win_fraction:.0%} of them.",
        numbers={"low": float(low), "high": float(high), "first_wins": win_fraction},
    )


def _bootstrap_scores(losses: np.ndarray, row_count: int, is_rmse: bool) -> np.ndarray:
    rng = np.random.default_rng(0)
    indices = rng.integers(losses.shape[1], size=(RESAMPLE_COUNT, row_count), dtype=np.int32)
    means = np.array([model_losses[indices].mean(axis=1) for model_losses in losses])
    return np.sqrt(means) if is_rmse else means


def _make_histogram(values: np.ndarray, x_range: Range, label: str, color: str) -> Bars:
    counts, edges = np.histogram(np.clip(values, *x_range), BIN_COUNT, x_range)
    width = edges[1] - edges[0]
    return Bars(edges[:-1] + width / 2, counts, width=width, label=label, color=color, opacity=0.7)
