"""Time MARS on ten times the rows, and on ten times the features. Prints Markdown tables."""

import time

from sklearn.datasets import make_friedman1
from threadpoolctl import threadpool_limits

from nnbook.mars import MARS

ROW_GROWTH_SHAPES = [(100, 5), (1_000, 10), (10_000, 10), (10_000, 50)]
FEATURE_GROWTH_SHAPES = [(1_000, 20), (1_000, 200)]
REPEAT_COUNT = 3


def measure_fit_ms(row_count: int, feature_count: int, degree: int) -> float:
    """Return the minimum CPU time of a fit to Friedman's first function, in milliseconds."""
    X, y = make_friedman1(row_count, feature_count, noise=1, random_state=0)
    times = []
    for _ in range(REPEAT_COUNT):
        start = time.process_time()
        MARS(degree).fit(X, y)
        times.append(time.process_time() - start)
    return 1000 * min(times)


def print_growth_table(shapes: list[tuple[int, int]], axis: str) -> None:
    """Print each shape's time, and its time with ten times the `axis`, "rows" or "features"."""
    print(f"| rows x features | degree | fit (ms) | with ten times the {axis} (ms) | growth |")
    print("| --- | --- | --- | --- | --- |")
    for rows, features in shapes:
        larger_shape = (10 * rows, features) if axis == "rows" else (rows, 10 * features)
        for degree in (1, 2):
            base = measure_fit_ms(rows, features, degree)
            larger = measure_fit_ms(*larger_shape, degree)
            cells = f"{base:,.1f} | {larger:,.1f} | {larger / base:.1f}"
            print(f"| {rows:,} x {features} | {degree} | {cells} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        print_growth_table(ROW_GROWTH_SHAPES, "rows")
        print()
        print_growth_table(FEATURE_GROWTH_SHAPES, "features")
