"""Time fit and predict beside scikit-learn and PyTorch, and print the ratios as Markdown."""

import argparse
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from peers import Job, make_models, make_nnbook_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss, mean_squared_error
from threadpoolctl import threadpool_limits

SMALL_BATCHES = Job(6259, 9, (64, 32), "adam", 10, 32)
LARGE = Job(100_000, 50, (128, 64), "adam", 3, 256, dtype=np.float32)
FITS = {
    "800 x 2, (8), gradient descent": (4, Job(800, 2, (8,), "sgd", 2000, learning_rate=0.01)),
    "1,408 x 9, (27), full-batch Adam": (3, Job(1408, 9, (27,), "adam", 500, learning_rate=0.01)),
    "938 x 8, (2, 2), 3 classes, L-BFGS": (
        2,
        Job(938, 8, (2, 2), "lbfgs", 100, class_count=3, activation="logistic"),
    ),
    "6,259 x 9, (64, 32), batches of 32": (4, SMALL_BATCHES),
    "100,000 x 50, (128, 64), regression": (2, LARGE),
    "100,000 x 50, (128, 64), 10 classes": (2, replace(LARGE, class_count=10)),
    "tanh, 3,000 x 20, (48, 48), 64": (2, Job(3000, 20, (48, 48), "adam", 20, 64, 0, "tanh")),
    "dropout, 20,000 x 30, (100), 128": (2, Job(20_000, 30, (100,), "adam", 5, 128, dropout=0.2)),
    "early stopping, 10,000 x 12, (40), 4 classes, 100": (
        2,
        Job(10_000, 12, (40,), "adam", 10, 100, class_count=4, early_stopping=True),
    ),
    "150 x 4, (10), 3 classes, 16": (4, Job(150, 4, (10,), "adam", 200, 16, class_count=3)),
    "20,000 x 200, (512, 256), 512": (
        2,
        Job(20_000, 200, (512, 256), "adam", 2, 512, dtype=np.float32),
    ),
}
PREDICTIONS = {
    "9 inputs, (64, 32)": SMALL_BATCHES,
    "50 inputs, 10 classes": replace(LARGE, class_count=10),
}


def measure_best_times(
    calls: dict[str, Callable], rounds: int, repeats: int = 1
) -> dict[str, float]:
    """Each call's best time, interleaved so that background load affects all equally."""
    times = dict.fromkeys(calls, np.inf)
    for _ in range(rounds):
        for name, call in calls.items():
            time.sleep(0.15)  # the last library's threads spin for a while before they sleep
            start = time.perf_counter()
            for _ in range(repeats):
                call()
            times[name] = min(times[name], (time.perf_counter() - start) / repeats)
    return times


def print_row(workload: str, target: float, times: dict[str, float], losses: str = "") -> None:
    ratio = min(seconds for name, seconds in times.items() if name != "nnbook") / times["nnbook"]
    cells = " / ".join(f"{seconds * 1e3:.4g}" for seconds in times.values())
    verdict = "" if ratio >= target else " (missed)"
    print(f"| {workload} | {cells} | {ratio:.2f}{verdict} | {target} | {losses} |", flush=True)


def format_final_loss(model, job: Job, X: np.ndarray, y: np.ndarray) -> str:
    if not job.class_count:
        return f"{mean_squared_error(y, model.predict(X)):.3f}"
    loss = f"{log_loss(y, model.predict_proba(X)):.3f}"
    if job.optimizer == "lbfgs":
        loss += f" ({getattr(model, 'n_iter_', None) or len(model.loss_curve_)} iterations)"
    return loss


def print_comparison(rounds: int, name_filter: str) -> None:
    print("| work | ms: nnbook / PyTorch / scikit-learn | times faster | target | final losses |")
    print("| --- | --- | --- | --- | --- |")
    for workload, (target, job) in FITS.items():
        if name_filter in workload:
            models, (X, y) = make_models(job), job.make_data()
            times = measure_best_times(
                {name: partial(m.fit, X, y) for name, m in models.items()}, rounds
            )
            print_row(
                workload,
                target,
                times,
                " / ".join(format_final_loss(m, job, X, y) for m in models.values()),
            )
    for workload, job in PREDICTIONS.items():
        if name_filter in f"predict {workload}":
            models = {name: m.fit(*job.make_data(2000)) for name, m in make_models(job).items()}
            for row_count, repeats in (1, 1000), (1_000_000, 1):
                X = job.make_data(row_count + 1)[0][:row_count]
                calls = {name: partial(model.predict, X) for name, model in models.items()}
                print_row(
                    f"predict {row_count:,} x {workload}",
                    1.5,
                    measure_best_times(calls, rounds, repeats),
                )


def print_scaling() -> None:
    model = make_nnbook_model(replace(LARGE, epochs=1))
    small, large = LARGE.make_data(100_000), LARGE.make_data(1_000_000)
    for step, call in ("fit", model.fit), ("predict", lambda X, _: model.predict(X)):
        times = measure_best_times(
            {"small": partial(call, *small), "large": partial(call, *large)}, 3
        )
        tracemalloc.start()
        call(*large)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(
            f"{step}: ten times the rows takes {times['large'] / times['small']:.1f} times as "
            f"long, and extra memory is {peak / large[0].nbytes:.2f} times the data."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="", help="run the rows whose name holds this text")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)  # the epochs are fixed on purpose
    for threads in options.threads:
        print(f"\nThreads: {threads}\n")
        torch.set_num_threads(threads)
        with threadpool_limits(threads):
            print_comparison(options.rounds, options.only)
    if not options.only:
        print()
        print_scaling()


if __name__ == "__main__":
    main()
