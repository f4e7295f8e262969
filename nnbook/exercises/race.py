"""Chapter 8: tree splits, the ANOVA race, and confidence intervals from folds."""

import numpy as np

from nnbook.anova import compute_margin
from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import Inputs, make_fixed_inputs, make_normal_inputs


def _find_threshold(x: np.ndarray, y: np.ndarray, is_weighted: bool = True) -> float:
    def compute_cost(threshold: float) -> float:
        children = y[x < threshold], y[x > threshold]
        return sum(child.var() * (len(child) if is_weighted else 1) for child in children)

    sorted_x = np.sort(x)
    return min((sorted_x[:-1] + sorted_x[1:]) / 2, key=compute_cost)


best_split = Exercise(
    inputs=lambda rng: (rng.uniform(0, 10, 15), rng.normal(size=15)),
    solution=_find_threshold,
    boundary_cases={
        "two rows": make_fixed_inputs([5, 1], [0, 1]),
        "a best split after the lowest `x`": make_fixed_inputs([3, 1, 4, 2], [0, 9, 1, 1]),
        "a best split before the highest `x`": make_fixed_inputs([3, 1, 4, 2], [0, 1, 9, 1]),
        "a split that leaves no error": make_fixed_inputs([-4, -1, -3, -2, 6], [5, 7, 5, 7, 7]),
        "large values of `y`": make_fixed_inputs([1, 2, 3, 4, 5], [9e5, 1e5, 8e5, 2e5, 1e5]),
    },
    mistakes={
        "Add the two sides' sums of squares, not their means: a larger side counts for more.": (
            lambda x, y: _find_threshold(x, y, is_weighted=False)
        ),
        "The threshold should lie halfway between two neighbouring values of `x`.": (
            lambda x, y: x[x < _find_threshold(x, y)].max()
        ),
    },
)


def _sample_losses(rng: np.random.Generator) -> tuple[np.ndarray]:
    """Sample losses close enough that an incorrect margin changes the set of survivors."""
    return (rng.normal(200, 5, (40, 4)) + rng.normal(0, 20, 4) + rng.uniform(0, 10, (40, 1)),)


def _find_survivors(losses: np.ndarray, margin: float) -> np.ndarray:
    means = losses.mean(axis=1)
    return means - means.min() < margin


def _make_margin_inputs(candidate_count: int, resample_count: int, *gaps: float) -> Inputs:
    """Return inputs whose first candidates trail the last, the best, by `gaps` times the margin."""

    def sample_losses(rng: np.random.Generator) -> tuple[np.ndarray]:
        losses = rng.normal(0, 5, (candidate_count, resample_count))
        losses += 200 - losses.mean(axis=1, keepdims=True)
        # Shifting a row leaves the residuals, and so the margin, unchanged.
        losses[: len(gaps)] += np.array(gaps)[:, None] * compute_margin(losses, 0.05)
        return (losses,)

    return sample_losses


survivors = Exercise(
    inputs=_sample_losses,
    solution=lambda L: _find_survivors(L, compute_margin(L, 0.05)),
    boundary_cases={
        "two candidates, one just inside the margin": _make_margin_inputs(2, 2, 0.999),
        "two candidates, one just outside the margin": _make_margin_inputs(2, 3, 1.001),
        "more resamples than candidates": _make_margin_inputs(3, 20, 0.999, 1.001),
        "as many resamples as candidates": _make_margin_inputs(4, 4, 1.001, 0.999, 5),
        "a tie for the best mean": _make_margin_inputs(3, 5, 2),
    },
    mistakes={
        "A difference of two means has twice the variance of one: the 2 is missing.": (
            lambda L: _find_survivors(L, compute_margin(L, 0.05) / np.sqrt(2))
        ),
        "The noise still holds the resamples' difficulty. Subtract the column means too.": (
            lambda L: _find_survivors(L, 1.96 * np.sqrt(L.var(axis=1, ddof=1).mean() / 2))
        ),
        "Divide the sum of squares by (M - 1)(B - 1), not by the number of scores.": (
            lambda L: _find_survivors(L, compute_margin(L, 0.05) * np.sqrt(39 * 3 / 160))
        ),
        "Those are the candidates that go. Return `True` for those that stay.": (
            lambda L: ~_find_survivors(L, compute_margin(L, 0.05))
        ),
    },
)


def _compute_interval(differences: np.ndarray, variance: float, factor: float) -> tuple:
    half_width = 1.96 * np.sqrt(variance * factor)
    return differences.mean() - half_width, differences.mean() + half_width


paired_interval = Exercise(
    inputs=lambda rng: tuple(rng.normal([[200], [190]], 5, (2, 20)) + rng.normal(0, 20, 20)),
    solution=lambda a, b: _compute_interval(a - b, np.var(a - b, ddof=1), 1 / len(a) + 1 / 9),
    boundary_cases={
        "10 resamples": make_normal_inputs(10, 10),
        "50 resamples": make_normal_inputs(50, 50),
        "scores that differ by a constant": lambda rng: (np.arange(10.0), np.arange(10.0) + 3),
    },
    mistakes={
        "That treats the resamples as independent. Add 1/9 to 1/B.": (
            lambda a, b: _compute_interval(a - b, np.var(a - b, ddof=1), 1 / 20)
        ),
        "Subtract resample by resample first, and take the spread of the differences.": (
            lambda a, b: _compute_interval(a - b, a.var(ddof=1) + b.var(ddof=1), 1 / 20 + 1 / 9)
        ),
        "The standard deviation should divide by B - 1: pass `ddof=1`.": (
            lambda a, b: _compute_interval(a - b, np.var(a - b), 1 / 20 + 1 / 9)
        ),
    },
)
