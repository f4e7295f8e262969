"""The scores and errors of a race, and the ranking computed from them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.stats import rankdata


@dataclass
class FitResult:
    """The `metrics` of one candidate on one split, or the `error` that its fit raised."""

    candidate: int
    split: int
    metrics: dict[str, float] = field(default_factory=dict)
    error: str = ""


class Scoreboard:
    """One array for each metric, of shape (candidates, splits)."""

    def __init__(
        self,
        candidates: list[dict[str, Any]],
        split_count: int,
        metrics: list[str],
        raced_metric: str,
    ) -> None:
        self.candidates = candidates
        self.raced_key = f"test_{raced_metric}"
        keys = ["fit_time", "score_time", *(f"test_{metric}" for metric in metrics)]
        self.tables = {key: np.full((len(candidates), split_count), np.nan) for key in keys}
        self.losses = np.full((len(candidates), split_count), np.nan)
        self.errors: dict[int, tuple[int, str]] = {}
        # The indices of the candidates in the current round; empty once the race is complete.
        self.running = np.arange(len(candidates))

    def get_valid_candidates(self) -> np.ndarray:
        """Return the indices of the candidates that have not failed."""
        return np.array([j for j in range(len(self.candidates)) if j not in self.errors], int)

    def get_pending_fits(self, split_count: int) -> list[tuple[int, int]]:
        """Return the unscored (running candidate, split) pairs among the first `split_count`."""
        pairs = ((int(j), b) for b in range(split_count) for j in self.running)
        return [pair for pair in pairs if np.isnan(self.losses[pair])]

    def record_result(self, result: FitResult) -> None:
        """Store one result. A raced score that is not finite counts as a failure."""
        score = result.metrics.get(self.raced_key, np.nan)
        if not np.isfinite(score):
            error = result.split, result.error or f"Its score is {score}."
            # Results arrive in any order; the lowest split's error is the one reported.
            self.errors[result.candidate] = min(error, self.errors.get(result.candidate, error))
            return
        for key, table in self.tables.items():
            table[result.candidate, result.split] = result.metrics[key]
        self.losses[result.candidate, result.split] = -score

    def format_results(self) -> dict[str, Any]:
        """Return the scores in the format of scikit-learn's `cv_results_`."""
        scored = np.isfinite(self.losses)
        candidates, splits = map(np.arange, scored.shape)
        failed = np.isin(candidates, list(self.errors))
        interrupted = np.isin(candidates, self.running)
        # Means use each candidate's first `split_counts` splits. Interrupted candidates are
        # compared on the splits that they have in common.
        split_counts = np.where(failed, 0, scored.cumprod(axis=1).sum(axis=1))
        comparable = interrupted & (split_counts > 0)
        split_counts[comparable] = split_counts[comparable].min(initial=len(splits))
        results: dict[str, Any] = {
            "params": self.candidates,
            "status": np.select(
                [failed, interrupted, split_counts == len(splits)],
                ["failed", "interrupted", "finished"],
                "dropped",
            ),
            "n_resamples": scored.sum(axis=1),
            "error": [self.errors.get(j, (0, ""))[1] for j in range(len(candidates))],
        }
        for name in dict.fromkeys(name for params in self.candidates for name in params):
            values = np.fromiter((params.get(name) for params in self.candidates), object)
            absent = [name not in params for params in self.candidates]
            results[f"param_{name}"] = np.ma.masked_array(values, absent)
        for key, table in self.tables.items():
            masked = np.ma.masked_array(table, splits >= split_counts[:, None])
            means = results[f"mean_{key}"] = masked.mean(axis=1).filled(np.nan)
            results[f"std_{key}"] = masked.std(axis=1).filled(np.nan)
            if key.startswith("test_"):
                results |= {f"split{b}_{key}": column for b, column in enumerate(table.T)}
                priorities = split_counts + len(splits) * comparable
                results[f"rank_{key}"] = _rank_candidates(priorities, means)
        return results


def _rank_candidates(priorities: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Rank by priority, then by mean: means over different splits are not comparable."""
    mean_ranks = rankdata(np.where(np.isnan(means), np.inf, -means), method="min")
    return rankdata(mean_ranks - priorities * len(means), method="min").astype(int)
