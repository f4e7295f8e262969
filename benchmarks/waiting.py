"""Time imports, a clean build, each chapter in it, and a rebuild after one edit, as Markdown.

The builds run in a temporary copy of the book.
"""

import pickle
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
MODULES = ["nnbook", "nnbook.core", "nnbook.estimators", "sklearn.neural_network"]
BUILD_SCRIPT = "from jupyter_book.cli.main import main; main()"


def time_command(code: str, *arguments: object) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-c", code, *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def print_row(label: str, duration: float) -> None:
    print(f"| {label} | {duration:.2f} |", flush=True)


def read_chapter_times(book: Path) -> dict[str, float]:
    """Return each notebook's execution time in seconds, from MyST-NB's metadata."""
    environment = pickle.loads((book / "_build/.doctrees/environment.pickle").read_bytes())
    runs = {page: metadata.get("exec_data") for page, metadata in environment.nb_metadata.items()}
    return {Path(page).name: run["runtime"] for page, run in sorted(runs.items()) if run}


def main() -> None:
    print("| waiting for | seconds |\n| --- | --- |")
    for module in MODULES:
        print_row(
            f"Python, and `import {module}`",
            min(time_command(f"import {module}") for _ in range(3)),
        )
    with tempfile.TemporaryDirectory() as directory:
        book = Path(directory)
        shutil.copytree(ROOT / "chapters", book / "chapters")
        for name in "_config.yml", "_toc.yml":
            shutil.copy(ROOT / name, book)
        print_row("a clean build", time_command(BUILD_SCRIPT, "build", book))
        for chapter, duration in read_chapter_times(book).items():
            print_row(chapter, duration)
        next(book.glob("chapters/04-*.ipynb")).touch()
        print_row("a rebuild after an edit to chapter 4", time_command(BUILD_SCRIPT, "build", book))


if __name__ == "__main__":
    main()
