"""Tell a gross error in the target from the tail of a skewed distribution."""

import numpy as np

TAIL_SIZE, MIN_GAP_RATIO, MAX_OUTLIER_FRACTION = 30, 2.0, 0.01
GAP_THRESHOLD = 8.0  # a gap of a smooth tail exceeds this with a probability near exp(-8)
MIN_GAP_COUNT, DEFAULT_MEAN_GAP = 8, 0.6  # with too few distinct values, assume a heavy tail


def find_outliers(y: np.ndarray) -> np.ndarray:
    """Mark the values beyond a gap that the rest of the tail makes implausible.

    Sort the distances from the median, largest first. In a smooth tail, however heavy,
    i * log(distance[i] / distance[i + 1]) is about exponential, with one mean for every rank i
    (Hill, 1975). So the other gaps show how large a gap this tail can have.
    """
    distances = np.abs(y - np.median(y))
    tail = np.unique(distances[distances > 0])[::-1]
    tail_size = min(TAIL_SIZE, len(tail) // 2)
    log_ratios = -np.diff(np.log(tail[: TAIL_SIZE + 1]))
    gaps = np.arange(1, len(log_ratios) + 1) * log_ratios
    for index in reversed(range(min(len(gaps), TAIL_SIZE // 3))):
        others, is_outlier = gaps[index + 1 : tail_size], distances >= tail[index]
        mean_gap = others.mean() if len(others) >= MIN_GAP_COUNT else DEFAULT_MEAN_GAP
        is_beyond_gap = log_ratios[index] > max(np.log(MIN_GAP_RATIO), GAP_THRESHOLD * mean_gap)
        if is_beyond_gap and is_outlier.sum() <= max(1, MAX_OUTLIER_FRACTION * len(y)):
            return is_outlier
    return np.zeros(len(y), bool)
