"""Factories for the argument generators of an exercise's trials."""

from collections.abc import Callable
from typing import Any

import numpy as np

Inputs = Callable[[np.random.Generator], tuple[Any, ...]]


def make_normal_inputs(*shapes: int | tuple[int, ...] | None) -> Inputs:
    """Return a generator of one standard normal array per shape, or of a float for None."""
    return lambda rng: tuple(rng.normal(size=shape) for shape in shapes)


def make_fixed_inputs(*values: Any) -> Inputs:
    """Return a generator of `values`, with each list converted to a new array of floats."""
    return lambda rng: tuple(
        np.array(value, dtype=float) if isinstance(value, list) else value for value in values
    )


# For the exercises of several chapters that standardise new rows by the training rows' statistics.
SCALING_CASES = {
    "a single new row": make_normal_inputs((5, 3), (1, 3)),
    "a single column": make_normal_inputs((5, 1), (3, 1)),
    "as many rows as columns": make_normal_inputs((3, 3), (3, 3)),
    "new rows far outside the training range": make_fixed_inputs(
        [[1, 0.2], [3, 0.4]], [[90, -7], [-50, 8]]
    ),
}
