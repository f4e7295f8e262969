"""Candidates spread evenly over a search space."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, product, zip_longest
from math import prod
from typing import Any

import numpy as np
from scipy.stats import qmc
from sklearn.utils import check_random_state

Space = Mapping[str, Any]

# Points can coincide in a space of integers, so further designs replace the duplicates.
MAX_DESIGNS = 20


def space_filling(
    param_distributions: Space | Sequence[Space],
    n_candidates: int = 25,
    random_state: int | np.random.RandomState | None = None,
) -> list[dict[str, Any]]:
    """Choose distinct candidates by a Latin hypercube, which covers each parameter's whole range.

    Parameters
    ----------
    param_distributions : dict, or list of dicts
        Each parameter's name, with a list of values or a frozen SciPy distribution. Several dicts
        share the candidates equally.
    n_candidates : int
        How many to choose. A space with fewer combinations gives each of them once.
    random_state : int, RandomState or None
        Seed of the design.

    Returns
    -------
    list of dict
        Each candidate's hyperparameters.
    """
    spaces = (
        [param_distributions] if isinstance(param_distributions, Mapping) else param_distributions
    )
    if not spaces:
        raise ValueError("param_distributions is an empty list: there is nothing to search.")
    rng = np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))
    design_size = -(-n_candidates // len(spaces))
    samples = [
        list(islice(_sample_candidates(space, design_size, rng), n_candidates)) for space in spaces
    ]
    interleaved = chain.from_iterable(zip_longest(*samples))
    return [params for params in interleaved if params is not None][:n_candidates]


def _sample_candidates(
    space: Space, size: int, rng: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """Yield distinct candidates from one space, in designs of `size` points."""
    for name, values in space.items():
        is_list = isinstance(values, Sequence | np.ndarray) and not isinstance(values, str)
        if not (hasattr(values, "ppf") or (is_list and len(values))):
            raise ValueError(
                f"The parameter {name!r} needs a list of values or a frozen SciPy distribution "
                f"such as loguniform(0.001, 1), but it has {values!r}."
            )
    lists = {name: values for name, values in space.items() if not hasattr(values, "ppf")}
    if len(lists) == len(space) and prod(map(len, lists.values())) <= size:
        yield from (dict(zip(space, values, strict=True)) for values in product(*space.values()))
        return

    seen = set()
    for attempt in range(MAX_DESIGNS):
        design = qmc.LatinHypercube(
            len(space), optimization=None if attempt else "random-cd", rng=rng
        ).random(size)
        for point in zip(
            *map(_compute_quantiles, space.values(), design.T, strict=True), strict=True
        ):
            if point not in seen:
                seen.add(point)
                yield {
                    name: lists[name][value] if name in lists else value
                    for name, value in zip(space, point, strict=True)
                }


def _compute_quantiles(values: Any, probabilities: np.ndarray) -> list[Any]:
    """Map `probabilities` to quantiles of a distribution, or to indices into a list."""
    if not hasattr(values, "ppf"):
        return (probabilities * len(values)).astype(int).tolist()
    return values.ppf(probabilities).astype(int if hasattr(values, "pmf") else float).tolist()
