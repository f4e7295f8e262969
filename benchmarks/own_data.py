"""Time chapter 14 on a large table, and `read_table` against `pandas.read_csv`.

Usage: python benchmarks/own_data.py [reading | regression | classification] ...
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import psutil
import pyarrow.csv
from nbclient import NotebookClient

from nnbook.tables import read_table

CHAPTER = Path(__file__).parents[1] / "chapters" / "14-your-own-data.ipynb"
ROW_COUNT = 100_000
TARGETS = {"regression": "amount", "classification": "grade"}


def write_csv(row_count: int, path: Path) -> None:
    """Write 50 columns: an identifier, 39 numeric with missing values, 8 categorical, 2 targets."""
    rng = np.random.default_rng(0)
    x, codes = rng.normal(size=(row_count, 39)), rng.integers(6, size=(row_count, 8))
    signal = np.sin(2 * x[:, 0]) + x[:, 1] * x[:, 2] + x[:, 3:9].sum(axis=1) / 3 + codes[:, 0] % 2
    amount = signal + rng.normal(0, 0.3, row_count)
    x[rng.random(x.shape) < 0.02] = np.nan
    table = pd.DataFrame(x.round(4)).add_prefix("x")
    for index, column in enumerate(codes.T):
        table[f"category {index}"] = pd.Categorical.from_codes(column, list("abcdef"))
    grade = pd.cut(amount, [-np.inf, 0, 2, np.inf], labels=["low", "medium", "high"])
    table = table.assign(id=np.arange(row_count), amount=amount.round(4), grade=grade)
    pyarrow.csv.write_csv(pyarrow.Table.from_pandas(table), path)


def measure_cpu_seconds(reader: Callable[[Path], pd.DataFrame], path: Path) -> float:
    start = time.process_time()
    reader(path)
    return time.process_time() - start


def time_reading(directory: Path) -> None:
    print("| rows | MB | read_table, CPU s | pandas.read_csv, CPU s |\n| --- | --- | --- | --- |")
    path = directory / "read.csv"
    write_csv(10, path)
    read_table(path)  # the first call loads chardet's tables
    for row_count in (ROW_COUNT // 10, ROW_COUNT, ROW_COUNT * 10):
        write_csv(row_count, path)
        seconds = [measure_cpu_seconds(reader, path) for reader in (read_table, pd.read_csv)]
        megabytes = path.stat().st_size / 1e6
        print(f"| {row_count:,} | {megabytes:.0f} | {seconds[0]:.2f} | {seconds[1]:.2f} |")


def build_notebook(path: Path, task: str) -> nbformat.NotebookNode:
    """Return the chapter up to its saved model, with only the parameters cell changed."""
    notebook = nbformat.read(CHAPTER, as_version=4)
    index_by_tag = {
        tag: index
        for index, cell in enumerate(notebook.cells)
        for tag in cell.metadata.get("tags", [])
    }
    other_targets = [target for other, target in TARGETS.items() if other != task]
    parameters = f"FILE, TARGET, LEAVE_OUT = {str(path)!r}, {TARGETS[task]!r}, {other_targets}"
    notebook.cells[index_by_tag["parameters"]].source = parameters
    report = "print(*(f'{name} {score:.3f}' for name, score in scores[measure].items()), sep=', ')"
    notebook.cells[index_by_tag["saves-model"] + 1 :] = [nbformat.v4.new_code_cell(report)]
    return notebook


def time_chapter(directory: Path, task: str) -> str:
    path = directory / "table.csv"
    write_csv(ROW_COUNT, path)
    client = NotebookClient(
        build_notebook(path, task), resources={"metadata": {"path": str(directory)}}
    )
    start, cpu_seconds, peak_bytes = time.perf_counter(), 0.0, 0
    with ThreadPoolExecutor() as pool:
        future = pool.submit(client.execute)
        while not future.done():
            with suppress(psutil.Error):  # the kernel may end while it is being measured
                processes = psutil.Process().children(recursive=True)
                cpu_seconds = max(
                    cpu_seconds, sum(sum(process.cpu_times()[:2]) for process in processes)
                )
                peak_bytes = max(
                    peak_bytes, sum(process.memory_info().rss for process in processes)
                )
            time.sleep(0.05)
    scores = future.result().cells[-1].outputs[0].text.strip()
    wall_seconds = time.perf_counter() - start
    megabytes = peak_bytes / 1e6
    return f"| {task} | {wall_seconds:.0f} | {cpu_seconds:.0f} | {megabytes:,.0f} | {scores} |"


def main(benchmarks: list[str]) -> None:
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as directory:
        if tasks := [task for task in TARGETS if task in benchmarks]:
            title = f"{ROW_COUNT:,} x 50, file to saved model"
            print(f"| {title} | wall s | CPU s | peak MB | test loss |")
            print("| --- | --- | --- | --- | --- |")
            print(*(time_chapter(Path(directory), task) for task in tasks), "", sep="\n")
        if "reading" in benchmarks:
            time_reading(Path(directory))


if __name__ == "__main__":
    main(sys.argv[1:] or ["reading", *TARGETS])
