"""Print the default network's error on public tables, as a ratio to a tuned linear model's."""

from public_tables import (
    DEVELOPMENT_TABLES,
    HELD_OUT_TABLES,
    Table,
    make_folds,
    make_linear_model,
    make_standardized_model,
    score_model,
)
from scipy.stats import gmean
from threadpoolctl import threadpool_limits

from nnbook.estimators import NetworkClassifier, NetworkRegressor

MEAN_TARGET, WORST_TARGET = 0.92, 1.10


def print_comparison(tables: tuple[Table, ...]) -> None:
    print("| table | metric | linear | network | ratio | CPU s a fit |")
    print("| --- | --- | --- | --- | --- | --- |")
    ratios = []
    for table in tables:
        folds = make_folds(table)
        if folds[0].is_classification:
            metric, network = "log loss", NetworkClassifier(random_state=0)
        else:
            metric, network = "RMSE", NetworkRegressor(random_state=0)
        linear_error, _ = score_model(make_linear_model(folds[0].is_classification), folds)
        error, seconds = score_model(make_standardized_model(network), folds)
        ratios.append(error / linear_error)
        print(
            f"| {table.name} | {metric} | {linear_error:.5g} | {error:.5g} | {ratios[-1]:.2f} "
            f"| {seconds:.1f} |",
            flush=True,
        )
    print()
    for name, value, target in [
        ("Geometric mean", gmean(ratios), MEAN_TARGET),
        ("Worst table", max(ratios), WORST_TARGET),
    ]:
        print(f"{name}: {value:.3f} (target {target:.2f}{', missed' if value > target else ''})")


if __name__ == "__main__":
    with threadpool_limits(1):
        for title, tables in ("Development", DEVELOPMENT_TABLES), ("Held-out", HELD_OUT_TABLES):
            print(f"\n{title} tables\n")
            print_comparison(tables)
