"""Choose the ridge penalty for ``l2="auto"``, from pilot fits with early stopping."""

from collections.abc import Callable

import numpy as np

from nnbook.estimators.dataset import Dataset, merge_duplicates

# benchmarks/defaults.py measures these constants, on the tables they were tuned on and on others.
PILOT_L2, MAX_L2, L2_SCALE = 1e-3, 0.1, 0.8
UNDERFITTING_RATIO, BACKOFF_FACTOR = 1.15, 3
MAX_PILOT_ROWS, VALIDATION_STRIDE = 5000, 5


def select_l2(
    data: Dataset, class_count: int, run_pilot: Callable[[Dataset, Dataset, float], float]
) -> float:
    """Return a penalty that grows with the noise and with the number of features per row.

    ``run_pilot(training, validation, l2)`` returns the best validation loss of one fit, and
    ``class_count`` is 1 for regression. The first pilot estimates the noise. Later ones lower the
    penalty while it makes this architecture underfit.
    """
    direction = np.random.default_rng(0).normal(size=data.X.shape[1])
    keys = np.einsum("ik,k->i", data.X, direction)
    weight = np.ones(len(keys)) if data.sample_weight is None else data.sample_weight
    rows, weight = merge_duplicates(data.y, keys, weight)
    row_count, feature_count = len(rows), data.X.shape[1]
    if row_count < VALIDATION_STRIDE:
        return PILOT_L2
    # The rows are sorted by target, so a regular stride is a stratified sample.
    sample = np.linspace(0, row_count - 1, min(row_count, MAX_PILOT_ROWS)).round().astype(int)
    is_validation = np.arange(len(sample)) % VALIDATION_STRIDE == VALIDATION_STRIDE // 2
    pilot = Dataset(data.X[rows[sample]], data.y[rows[sample]], weight[sample])
    training, validation = pilot.select_rows(~is_validation), pilot.select_rows(is_validation)

    pilot_loss = run_pilot(training, validation, PILOT_L2)
    l2 = min(L2_SCALE * pilot_loss * (feature_count / row_count) ** 0.5 / class_count, MAX_L2)
    while l2 > PILOT_L2 and run_pilot(training, validation, l2) > UNDERFITTING_RATIO * pilot_loss:
        l2 /= BACKOFF_FACTOR
    return l2
