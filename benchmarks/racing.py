"""Compare racing with scoring the same candidates on every fold, and print Markdown tables."""

import time
from typing import Any

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GridSearchCV, RepeatedKFold
from threadpoolctl import threadpool_limits

from nnbook.datasets import computers_folds, computers_split
from nnbook.families import SCORING, families
from nnbook.racing import RaceSearchCV


def measure_cpu_seconds(search: Any, X: Any, y: Any) -> float:
    start = time.process_time()
    search.fit(X, y)
    return time.process_time() - start


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_heading(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))


def compare_families() -> None:
    X, _ = computers_split()
    y, folds = X.pop("price"), computers_folds()
    print_heading(
        "family",
        "fits, race / full",
        "CPU s, race / full",
        "share of CPU time",
        "RMSE, race / full",
        "RMSE increase",
    )
    costs, regrets = [], []
    for name, family in families().items():
        race = family.race(cv=folds, refit=False, progress=False)
        race_time = measure_cpu_seconds(race, X, y)
        grid = [{key: [value] for key, value in c.items()} for c in race.cv_results_["params"]]
        full = GridSearchCV(family.pipeline, grid, cv=folds, scoring=SCORING, refit=False)
        full_time = measure_cpu_seconds(full, X, y)
        race_rmse, best = -race.best_score_, -full.cv_results_["mean_test_rmse"].max()
        costs.append([race.cv_results_["n_resamples"].sum(), len(grid) * len(folds)])
        costs[-1] += [race_time, full_time]
        regrets.append(race_rmse / best - 1)
        print_row(
            name, *format_costs(*costs[-1]), f"{race_rmse:.1f} / {best:.1f}", f"{regrets[-1]:.2%}"
        )
    print_row(
        "**all nine**", *format_costs(*np.sum(costs, axis=0)), "", f"at most {max(regrets):.2%}"
    )


def format_costs(race_fits: float, full_fits: float, race: float, full: float) -> list[str]:
    return [f"{race_fits:.0f} / {full_fits:.0f}", f"{race:.1f} / {full:.1f}", f"{race / full:.0%}"]


def measure_overhead() -> None:
    """Time each search on an estimator with negligible fit time."""
    X, y = np.zeros((1000, 1)), np.random.default_rng(0).normal(size=1000)
    model, grid = DummyRegressor(strategy="constant"), {"constant": np.linspace(-0.1, 0.1, 25)}
    cv = RepeatedKFold(n_splits=10, n_repeats=2, random_state=0)
    searches = {
        "GridSearchCV": GridSearchCV(model, grid, cv=cv),
        "RaceSearchCV, dropping none": RaceSearchCV(model, grid, cv=cv, alpha=0, progress=False),
        "RaceSearchCV": RaceSearchCV(model, grid, cv=cv, progress=False),
    }
    print_heading("search on a trivial estimator", "fits", "CPU ms a fit")
    for name, search in searches.items():
        seconds = min(measure_cpu_seconds(search, X, y) for _ in range(3))
        results = search.cv_results_
        fits = sum(np.isfinite(results[key]).sum() for key in results if key.startswith("split"))
        print_row(name, fits, f"{1000 * seconds / fits:.2f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        measure_overhead()
        print()
        compare_families()
