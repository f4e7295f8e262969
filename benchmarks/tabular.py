"""Compare the tabular estimators with tuned XGBoost, RealMLP and TabM, and ablate their parts."""

import argparse
import time
import tracemalloc
import warnings
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from public_tables import (
    DEVELOPMENT_TABLES,
    HELD_OUT_TABLES,
    Fold,
    make_folds,
    make_linear_model,
    score_model,
)
from scipy.stats import gmean
from sklearn.metrics import log_loss
from tabular_peers import PyTabKitModel, TunedXGBoost, import_pytabkit
from threadpoolctl import threadpool_limits

from nnbook.estimators import TabularClassifier, TabularRegressor
from nnbook.notices import Notice
from nnbook.tabular import config

# RealMLP and TabM are slow, so they get the first fold of these tables.
SMALL_TABLES = ("Hitters", "Carseats", "attrition", "OJ")
PEER_TABLES = {
    "RealMLP_TD": (*SMALL_TABLES, "concrete", "Computers", "mlc_churn", "hpc_data"),
    "TabM_D": SMALL_TABLES,
}
COVERAGES = (0.5, 0.8, 0.9)
ABLATIONS: dict[str, dict[str, Any]] = {
    "piecewise-linear components": {"bin_count": 0},
    "feature scales": {"scale_rate": 0.0},
    "the lasso on the scales": {"scale_l1": 0.0},
    "the linear path": {"linear_gain": 0.0},
    "weight decay": {"weight_decay": 0.0},
    "weight averaging": {"averaging_fraction": 0.0},
    "half of the members": {"member_count": 3},
    "embeddings (one-hot instead)": {"max_one_hot_levels": 10**6},
}


def make_model(folds: list[Fold]) -> TabularClassifier | TabularRegressor:
    model_type = TabularClassifier if folds[0].is_classification else TabularRegressor
    return model_type(random_state=0, progress=False)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def print_row(*cells: Any) -> None:
    texts = (cell if isinstance(cell, str) else f"{cell:.3f}" for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def print_quality() -> None:
    """Errors as ratios to tuned XGBoost's. The targets are 0.97 in the mean, and 1.08 at worst."""
    for title, tables in ("development", DEVELOPMENT_TABLES), ("held-out", HELD_OUT_TABLES):
        print_header(f"{title} table", "linear", "nnbook", "CPU s, nnbook", "CPU s, XGBoost")
        rows = []
        for table in tables:
            folds = make_folds(table)
            baseline, baseline_seconds = score_model(TunedXGBoost(), folds)
            linear, _ = score_model(make_linear_model(folds[0].is_classification), folds)
            error, seconds = score_model(make_model(folds), folds)
            rows.append([linear / baseline, error / baseline, seconds, baseline_seconds])
            print_row(table.name, *rows[-1])
        print_row("geometric mean", *gmean(rows))
        print_row("maximum", *np.max(rows, axis=0))


def print_peers() -> None:
    """Errors as ratios to tuned XGBoost's. The target is a tenth of RealMLP's CPU time."""
    import_pytabkit()  # outside the timed fits
    for peer, names in PEER_TABLES.items():
        print_header("table", "nnbook", peer, "CPU s, nnbook", f"CPU s, {peer}", "time ratio")
        rows = []
        for table in DEVELOPMENT_TABLES:
            if table.name.endswith(names):
                folds = make_folds(table)[:1]
                models = make_model(folds), PyTabKitModel(peer)
                errors, seconds = np.transpose([score_model(model, folds) for model in models])
                errors /= score_model(TunedXGBoost(), folds)[0]
                rows.append([*errors, *seconds, seconds[0] / seconds[1]])
                print_row(table.name, *rows[-1])
        print_row("geometric mean", *gmean(rows))


def print_ablation() -> None:
    """Errors without one ingredient, as ratios to the full model's, on the first two folds."""
    tables = {table.name: make_folds(table)[:2] for table in DEVELOPMENT_TABLES}

    def score_tables() -> pd.Series:
        return pd.Series({name: score_model(make_model(f), f)[0] for name, f in tables.items()})

    print_header("without", "geometric mean", "minimum", "maximum", "table of the maximum")
    full = score_tables()
    for name, changes in ABLATIONS.items():
        with patch.multiple(
            config,
            REGRESSION=config.REGRESSION._replace(**changes),
            CLASSIFICATION=config.CLASSIFICATION._replace(**changes),
        ):
            ratios = score_tables() / full
        print_row(name, gmean(ratios), ratios.min(), ratios.max(), ratios.idxmax())


def print_calibration() -> None:
    """Interval coverage, and the effect of the temperature, on the tables of 1,000 rows or more."""
    print_header("table", "coverage of 0.5, 0.8, 0.9", "log loss at temperature 1, as a ratio")
    for table in DEVELOPMENT_TABLES + HELD_OUT_TABLES:
        folds, results = make_folds(table), []
        if sum(len(fold.y_test) for fold in folds) < 1000:
            continue
        for X_train, y_train, X_test, y_test in folds:
            model = make_model(folds).fit(X_train, y_train)
            if isinstance(model, TabularRegressor):
                bounds = [model.predict_interval(X_test, coverage).T for coverage in COVERAGES]
                results.append(
                    [np.mean((low <= y_test) & (y_test <= high)) for low, high in bounds]
                )
            else:
                calibrated = log_loss(y_test, model.predict_proba(X_test))
                model.temperature_ = 1.0
                results.append([log_loss(y_test, model.predict_proba(X_test)) / calibrated])
        text = ", ".join(f"{value:.3f}" for value in np.mean(results, axis=0))
        print_row(table.name, *(("", text) if folds[0].is_classification else (text, "")))


def print_scaling() -> None:
    """The targets: ten times the rows in ten times the time, and under 4 times the data's size."""
    rng = np.random.default_rng(0)
    print_header(
        "table", "n_jobs", "seconds", "extra memory, MB", "as a multiple of the data", "test R²"
    )
    for row_count, level_count, n_jobs in [
        (10**5, 0, 1),
        (10**5, 0, 2),
        (10**6, 0, 1),
        (10**5, 50_000, 1),
    ]:
        X = pd.DataFrame(rng.standard_normal((row_count + 5000, 50), np.float32)).add_prefix("x")
        y = np.sin(2 * X["x0"]) + X["x1"] * X["x2"] + (X["x3"] > 0) + rng.normal(0, 0.3, len(X))
        if level_count:
            codes = rng.permutation(len(X)) % level_count
            X["x49"], y = pd.Categorical(codes), y + rng.normal(0, 0.5, level_count)[codes]
        model = TabularRegressor(random_state=0, n_jobs=n_jobs, progress=False)
        tracemalloc.start()
        start = time.perf_counter()
        model.fit(X[:row_count], y[:row_count])
        seconds, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        name = f"{row_count:,} x 50" + (f", {level_count:,} levels" if level_count else "")
        ratio = peak / X[:row_count].memory_usage().sum()
        print_row(
            name,
            str(n_jobs),
            f"{seconds:.0f}",
            f"{peak / 1e6:.0f}",
            ratio,
            model.score(X[row_count:], y[row_count:]),
        )


SECTIONS = {
    "quality": print_quality,
    "peers": print_peers,
    "ablation": print_ablation,
    "calibration": print_calibration,
    "scaling": print_scaling,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", choices=SECTIONS, help="default: all")
    warnings.simplefilter("ignore", Notice)  # test folds hold unseen levels
    with threadpool_limits(1):
        for section in parser.parse_args().sections or SECTIONS:
            print(f"\n{SECTIONS[section].__doc__}")
            SECTIONS[section]()
