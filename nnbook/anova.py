"""The rule of the ANOVA race (Kuhn, 2014).

It needs only NumPy, so that the search and its replay in the browser share this code.
"""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np

MAX_TIED_ROUNDS = 10


def compute_margin(losses: np.ndarray, alpha: float) -> float:
    """Return the excess over the best mean loss at which a candidate is eliminated.

    `losses` has a row for each candidate and a column for each resample.
    """
    M, B = losses.shape
    residuals = losses - losses.mean(axis=1, keepdims=True) - losses.mean(axis=0) + losses.mean()
    mse = np.sum(residuals**2) / ((M - 1) * (B - 1))
    z = -NormalDist().inv_cdf(alpha / 2)
    return z * np.sqrt(2 * mse / B)


def iterate_rounds(
    losses: np.ndarray, candidates: np.ndarray, alpha: float, burn_in: int
) -> Iterator[tuple[np.ndarray, int]]:
    """Run a race, yielding each round's survivors and the number of resamples to score.

    The caller may fill in `losses[survivors, :resample_count]` after each yield.
    """
    total_resamples = losses.shape[1]
    survivors, tied_rounds = candidates, 0
    for resample_count in range(burn_in, total_resamples):
        if len(survivors) == 1 or alpha == 0:
            break
        yield survivors, resample_count
        observed = losses[survivors, :resample_count]
        means = observed.mean(axis=1)
        survivor_mask = means - means.min() < compute_margin(observed, alpha)
        tied_rounds += len(survivors) == 2
        if tied_rounds == MAX_TIED_ROUNDS:
            survivor_mask[:] = False
        survivor_mask[means.argmin()] = True
        survivors = survivors[survivor_mask]
    yield survivors, total_resamples
