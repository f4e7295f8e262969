"""Chapter 8: a race replayed from a full table of scores."""

from functools import partial

import numpy as np

from nnbook.anova import compute_margin, iterate_rounds
from nnbook.scenes.marks import BLUE, GRAY, ORANGE, RED, Bars, Frame, Panel, Points, Rule


def count_resamples(losses: np.ndarray, alpha: float, burn_in: int = 3) -> np.ndarray:
    """Return the number of resamples on which a race would score each candidate."""
    resample_counts = np.zeros(len(losses), int)
    for survivors, resample_count in iterate_rounds(losses, np.arange(len(losses)), alpha, burn_in):
        resample_counts[survivors] = resample_count
    return resample_counts


def replay(losses: np.ndarray, seen: int, alpha: float) -> Frame:
    """Draw the race after `seen` resamples. `losses` has a row for each candidate."""
    candidate_count, total_resamples = losses.shape
    ids = np.arange(1, candidate_count + 1)
    resample_counts = count_resamples(losses, alpha)
    active_mask = resample_counts >= seen
    survivor_mask = resample_counts >= min(seen + 1, total_resamples)
    dropped_mask = active_mask & ~survivor_mask
    means = losses[:, :seen].mean(axis=1)
    best_id = ids[active_mask][means[active_mask].argmin()]

    dropped = ids[dropped_mask], means[dropped_mask]
    score_marks: list[Points | Rule] = [
        Points(ids[survivor_mask], means[survivor_mask], label="stays", color=BLUE, size=4.5),
        Points(*dropped, label="dropped", color=RED, size=4.5, shape="cross"),
    ]
    if active_mask.sum() > 1 and seen < total_resamples:
        threshold = means[best_id - 1] + compute_margin(losses[active_mask, :seen], alpha)
        score_marks.append(Rule(y=threshold, label="best + margin", color=ORANGE, width=2))
    fit_counts = np.minimum(resample_counts, seen)
    make_panel = partial(Panel, x_label="Candidate", x_range=(0, candidate_count + 1))
    bars = Bars(ids, fit_counts, color=np.where(survivor_mask, BLUE, GRAY).tolist())
    title, y_range = f"Standings after {seen} resamples", (0, total_resamples)
    panels = [
        make_panel(score_marks, title=title, y_label="Mean RMSE (US$)"),
        make_panel([bars], title="Work done so far", y_label="Resamples scored", y_range=y_range),
    ]
    survivor_count, fit_count = float(survivor_mask.sum()), float(fit_counts.sum())
    full_means = losses.mean(axis=1)
    text = (
        f"{survivor_count:.0f} left, after {fit_count:.0f} of a full search's {losses.size} fits.\n"
        f"Candidate {best_id} leads. Its RMSE on all {total_resamples} resamples is "
        f"{full_means[best_id - 1]:.1f}; the best candidate's is {full_means.min():.1f}."
    )
    numbers = {"left": survivor_count, "fits": fit_count, "leader": int(best_id)}
    return Frame(panels, text, numbers)
