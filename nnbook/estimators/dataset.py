"""The training set as the solvers receive it, with its sample weights and its validation split."""

from typing import NamedTuple

import numpy as np

MAX_MEAN_REPEATS = 4


class Dataset(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    sample_weight: np.ndarray | None

    def select_rows(self, rows: np.ndarray | slice) -> Dataset:
        """Return these rows, with their weights rescaled to a mean of 1."""
        weight = None if self.sample_weight is None else normalize_weights(self.sample_weight[rows])
        return Dataset(self.X[rows], self.y[rows], weight)

    def split_in_place(self, validation_mask: np.ndarray) -> tuple[Dataset, Dataset]:
        """Swap the validation rows to the end, and return views of both sets, with no copy."""
        boundary = len(self.y) - np.count_nonzero(validation_mask)
        first = np.flatnonzero(validation_mask[:boundary])
        second = boundary + np.flatnonzero(~validation_mask[boundary:])
        for values in self:
            if values is not None:
                values[first], values[second] = values[second], values[first]
        return self.select_rows(slice(boundary)), self.select_rows(slice(boundary, None))


def normalize_weights(sample_weight: np.ndarray) -> np.ndarray:
    return sample_weight / sample_weight.mean()


def draw_validation_mask(
    strata: np.ndarray, validation_fraction: float, rng: np.random.Generator
) -> np.ndarray:
    """Mark a random fraction of each stratum's rows."""
    mask = np.zeros(len(strata), bool)
    for stratum in np.unique(strata):
        rows = rng.permutation(np.flatnonzero(strata == stratum))
        # Rounding down leaves every class a training row.
        mask[rows[: int(validation_fraction * len(rows))]] = True
    if not mask.any():
        raise ValueError(
            f"Too few rows for early stopping: with n_samples={len(mask)}, "
            f"validation_fraction={validation_fraction} holds out none. "
            "Raise it, or set early_stopping=False."
        )
    return mask


def merge_duplicates(
    y: np.ndarray, row_keys: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices of the distinct rows, sorted by target, and the total weight of each.

    Rows with equal features have equal ``row_keys``. After the merge, a copy of a training row
    cannot validate it, and a repeated row equals a weighted one. A table that consists mostly of
    repeats has discrete features: there each row is an observation of its own, and none is merged.
    """
    rows = np.lexsort((row_keys, y))
    y, row_keys, weight = y[rows], row_keys[rows], weight[rows]
    starts = np.flatnonzero(np.r_[True, (y[1:] != y[:-1]) | (row_keys[1:] != row_keys[:-1])])
    if len(rows) > MAX_MEAN_REPEATS * len(starts):
        return rows, weight
    return rows[starts], np.add.reduceat(weight, starts)
