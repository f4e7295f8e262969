"""Fit and score one candidate on one split."""

import warnings
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from joblib import parallel_config
from sklearn.model_selection import GridSearchCV

from nnbook.racing.scoreboard import FitResult


@dataclass
class Evaluator:
    """The estimator, scorers and data that all fits of a race share.

    Each fit is a `GridSearchCV` of one candidate and one split, so sample weights and other
    metadata in `params` reach the estimator and the scorers exactly as they do there.
    """

    estimator: Any
    scoring: Any
    X: Any
    y: Any
    params: dict[str, Any]
    is_parallel: bool

    def compute_metrics(self, candidate: dict[str, Any], split: tuple) -> dict[str, float]:
        """Return the times and test scores, by their `cv_results_` keys without ``mean_``."""
        grid = {name: [value] for name, value in candidate.items()}
        search = GridSearchCV(
            self.estimator, grid, scoring=self.scoring, cv=[split], refit=False, error_score="raise"
        )
        # Nested parallelism would oversubscribe the cores.
        nested_jobs = parallel_config(backend="sequential") if self.is_parallel else nullcontext()
        with nested_jobs, warnings.catch_warnings():
            # The race reports a non-finite score as a failure.
            warnings.filterwarnings("ignore", "One or more of the test scores are non-finite")
            warnings.filterwarnings("ignore", "invalid value", module="sklearn.model_selection")
            results = search.fit(self.X, self.y, **self.params).cv_results_
        return {
            key.removeprefix("mean_"): results[key][0] for key in results if key.startswith("mean_")
        }

    def run_fit(
        self, indices: tuple[int, int], candidate: dict[str, Any], split: tuple
    ) -> FitResult:
        """Evaluate `candidate`, returning an exception as text, which any worker can serialise."""
        try:
            with warnings.catch_warnings():
                if any(indices):  # The race's first fit has issued this warning.
                    warnings.filterwarnings("ignore", "(?s)The scoring .* support sample_weight")
                return FitResult(*indices, self.compute_metrics(candidate, split))
        except Exception as error:
            return FitResult(*indices, error=f"{type(error).__name__}: {error}")
