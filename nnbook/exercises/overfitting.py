"""Chapter 6: penalties, dropout and early stopping."""

from collections.abc import Callable

import numpy as np

from nnbook.exercises.grading.comparison import InvalidResultError, require_array
from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import make_fixed_inputs


def _zero_biases(W: np.ndarray) -> np.ndarray:
    return W * (np.arange(W.shape[1]) > 0)


def _compute_ridge(w: np.ndarray, lam: float) -> tuple[float, np.ndarray]:
    return lam / 2 * np.sum(w**2), lam * w


def _call_preserving_weights(answer: Callable, W: np.ndarray, lam: float) -> object:
    W_argument = W.copy()
    result = answer(W_argument, lam)
    if not np.array_equal(W_argument, W):
        raise InvalidResultError("Your function changed the caller's `W`. Work on `W.copy()`.")
    return result


ridge = Exercise(
    inputs=lambda rng: (rng.normal(size=(3, 4)), rng.uniform(0.1, 0.9)),
    solution=lambda W, lam: _compute_ridge(_zero_biases(W), lam),
    observe=_call_preserving_weights,
    boundary_cases={
        "a penalty of zero": make_fixed_inputs([[1, 2], [3, 4]], 0.0),
        "one unit with one weight": make_fixed_inputs([[5, -3]], 2.0),
        "weights of zero beside large biases": make_fixed_inputs([[50, 0], [-70, 0]], 0.5),
    },
    mistakes={
        "Column 0 holds the biases, which are not penalised.": _compute_ridge,
        "The biases are the first column, not the first row.": (
            lambda W, lam: _compute_ridge(_zero_biases(W.T).T, lam)
        ),
        "The gradient needs the shape of W: give the biases a column of zeros.": (
            lambda W, lam: _compute_ridge(W[:, 1:], lam)
        ),
        "The penalty has lambda / 2 in front, so that its gradient is just lambda times w.": (
            lambda W, lam: _compute_ridge(_zero_biases(W), 2 * lam)
        ),
    },
)


def _apply_dropout(H: np.ndarray, q: float, rng: np.random.Generator) -> np.ndarray:
    return H * (rng.random(H.shape) >= q) / (1 - q)


def _summarize_dropout(answer: Callable, H: np.ndarray, q: float) -> dict[str, object]:
    """Return statistics that do not depend on how the answer samples its mask."""
    rng = np.random.default_rng(0)
    factors = require_array(answer(H.copy(), q, rng), H.shape) / H
    zero_mask = factors == 0
    kept_factors = factors[~zero_mask] if not zero_mask.all() else np.zeros(1)
    standard_deviation = np.sqrt(q * (1 - q))
    # A share within 5.5 standard errors of q, or of a mistake's 1 - q, counts as that value.
    share = float(zero_mask.mean())
    max_error = 5.5 * standard_deviation / np.sqrt(H.size)
    share = next((value for value in (q, 1 - q) if abs(share - value) <= max_error), share)
    # Along each axis, the shares vary as binomial ones do, unless entries share a random draw.
    is_independent = all(
        zero_mask.mean(axis).std() <= 2 * standard_deviation / np.sqrt(H.shape[axis])
        for axis in (0, 1)
    )
    first_result, second_result = (answer(H[:5].copy(), q, rng) for _ in range(2))
    return {
        "share silenced": share,
        "least scale of the others": kept_factors.min(),
        "greatest scale of the others": kept_factors.max(),
        "each entry has its own draw": is_independent,
        "each call has a new mask": q == 0 or not np.array_equal(first_result, second_result),
    }


drop = Exercise(
    inputs=lambda rng: (rng.uniform(1, 2, (120, 80)), rng.uniform(0.15, 0.35)),
    solution=_apply_dropout,
    observe=_summarize_dropout,
    boundary_cases={
        "a rate of 0": make_fixed_inputs([[1, 2, 3], [4, 5, 6]], 0.0),
        "a rate above a half": lambda rng: (rng.uniform(1, 2, (60, 60)), 0.8),
        "negative outputs, as from tanh": lambda rng: (rng.uniform(-1, -0.1, (60, 60)), 0.3),
    },
    mistakes={
        "The survivors must be scaled up, so that the mean is unchanged.": (
            lambda H, q, rng: _apply_dropout(H, q, rng) * (1 - q)
        ),
        "q is the chance of being silenced, not of being kept.": (
            lambda H, q, rng: _apply_dropout(H, 1 - q, rng)
        ),
        "Divide by the chance of being kept, 1 - q.": (
            lambda H, q, rng: _apply_dropout(H, q, rng) * (1 - q) / q
        ),
        "Every row needs a mask of its own: draw one number for each entry of H.": (
            lambda H, q, rng: H * (rng.random(H.shape[1]) >= q) / (1 - q)
        ),
        "Every call silences the same entries. Draw from the `rng` that you are given.": (
            lambda H, q, rng: _apply_dropout(H, q, np.random.default_rng(1))
        ),
    },
)


def _sample_loss_curve(rng: np.random.Generator) -> tuple[list[float], int]:
    """Sample losses with a short increase, a long increase, and a minimum after the stop."""
    levels = [9, 8, 8.5, 7, *np.linspace(6, 5, rng.integers(2, 6)), 7, 6.5, 6, 6.8, 6.2, 7.5, 4]
    return [float(level + rng.uniform(0, 0.05)) for level in levels], int(rng.integers(2, 6))


def _find_stop(losses: list[float], patience: int) -> tuple[int, int]:
    for epoch in range(1, len(losses) + 1):
        best_epoch = 1 + int(np.argmin(losses[:epoch]))
        if epoch - best_epoch >= patience:
            break
    return epoch, best_epoch


stop_early = Exercise(
    inputs=_sample_loss_curve,
    solution=_find_stop,
    boundary_cases={
        "losses that fall until the list ends": lambda rng: ([4.0, 3.0, 2.0, 1.0], 2),
        "a list that ends before the patience does": lambda rng: ([4.0, 2.0, 3.0, 2.5], 5),
        "a loss that ties with the best": lambda rng: ([3.0, 2.0, 2.0, 2.0, 1.0], 2),
        "a very small improvement": lambda rng: ([3.0, 2.0, 2 - 1e-9, 2.5, 2.5, 1.0], 2),
        "a first epoch that is the best": lambda rng: ([1.0, 4.0, 3.0, 2.0, 1.5], 3),
        "a patience of 1": lambda rng: ([300.0, 200.0, 250.0, 100.0], 1),
        "an improvement just in time": lambda rng: ([3.0, 4.0, 2.0, 4.0, 0.0, 4.0, 4.0, 4.0], 2),
        "a single epoch": lambda rng: ([1.0], 3),
    },
    mistakes={
        "Count the epochs from 1.": lambda *args: tuple(np.subtract(_find_stop(*args), 1)),
        "That waits one epoch too long.": lambda losses, patience: _find_stop(losses, patience + 1),
        "Keep the best epoch's weights, not the last one's.": (
            lambda *args: (_find_stop(*args)[0],) * 2
        ),
        "Training never sees the losses that come after it stops.": (
            lambda losses, patience: (_find_stop(losses, patience)[0], 1 + np.argmin(losses))
        ),
        "A loss that equals the best so far has not beaten it.": lambda losses, patience: (
            _find_stop([loss - 1e-12 * index for index, loss in enumerate(losses)], patience)
        ),
        "Training also stops when the list ends. Return the two epochs after the loop too.": (
            lambda losses, patience: (
                None
                if np.subtract(*_find_stop(losses, patience)) < patience
                else _find_stop(losses, patience)
            )
        ),
    },
)
