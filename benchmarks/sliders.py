"""Time the built book in Chromium: each page's start-up, its sliders and its exercises' checks.

Usage: python benchmarks/sliders.py [DIRECTORY] [--pages PREFIX ...] [--repeats N]
DIRECTORY is _build/html by default. `--pages 01 04` selects pages by the start of their names.
"""

import argparse
import gzip
import runpy
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
from playwright.sync_api import Browser, Locator, Page, sync_playwright

from nnbook.cli.server import BookServer
from nnbook.scenes.rendering.playback import unpack_player
from nnbook.site import assets

ROOT = Path(__file__).parents[1]
STARTUP_RATIO_LIMIT = 1.2
LATENCY_LIMIT_MS = 100
CHECK_LIMIT_MS = 300
# The baseline: stock Pyodide and the stock NumPy wheel, downloaded concurrently on an empty page.
BASELINE_HTML = """<!doctype html><link rel="icon" href="data:,"><script type="module">
import { loadPyodide } from "./pyodide.mjs";
const wheelPromise = fetch("numpy.whl").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide();
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
pyodide.unpackArchive(await wheelPromise, "zip", { extractDir });
pyodide.runPython("import numpy");
window.readyTime = performance.now();
</script>"""
# Sets `readyTime` when every figure of the page is live and has finished its first run.
RECORD_READY_TIME = """new MutationObserver(() => {
    const figures = [...document.querySelectorAll(".nnbook-live")];
    if (figures.every(({ dataset }) => dataset.state === "ready")) {
        window.readyTime ??= performance.now();
    }
}).observe(document, { subtree: true, attributeFilter: ["data-state"] })"""
# Timing starts at the click, or once Python has loaded, and stops after the verdict's paint.
MEASURE_CHECK = """async (cell) => {
    const status = cell.querySelector(".nnbook-run-status");
    const waitUntil = async (predicate) => {
        while (!predicate()) {
            await new Promise((resolve) => {
                const observer = new MutationObserver(() => resolve(observer.disconnect()));
                observer.observe(cell, { attributes: true, childList: true, subtree: true });
            });
        }
    };
    let start = performance.now();
    [...cell.querySelectorAll("button")].find((button) => button.textContent === "Check").click();
    if (status.textContent.startsWith("Loading")) {
        await waitUntil(() => !status.textContent.startsWith("Loading"));
        start = performance.now();
    }
    await waitUntil(() => !cell.hasAttribute("data-running"));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const duration = performance.now() - start;
    if (!cell.querySelector('.nnbook-verdict[data-status="right"]')) {
        throw new Error(cell.innerText);
    }
    return duration;
}"""
# Each control is set to both bounds, then to its initial value. Timing stops after the
# paint: a task queued from an animation frame runs just after that frame.
MEASURE_LATENCIES = """async (figure) => {
    const manager = await window.nnbook.widgetManager;
    const container = figure.querySelector(".nnbook-output");
    const waitForMutation = () => new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(observer.disconnect()));
        observer.observe(figure, { attributes: true });
    });
    const waitUntil = async (predicate) => { while (!predicate()) await waitForMutation(); };
    const waitForPaint = () =>
        new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const timings = [];
    for (const { id, trait, bounds } of Object.values(JSON.parse(figure.dataset.controls))) {
        const model = await manager.get_model(id);
        for (const value of [...bounds, model.get(trait)]) {
            if (value === model.get(trait)) continue;
            const previousFrame = container.firstChild;
            const start = performance.now();
            model.set(trait, value);
            await waitUntil(() =>
                container.firstChild !== previousFrame || figure.dataset.state === "error");
            await waitForPaint();
            const latency = performance.now() - start;
            await waitUntil(() => figure.dataset.state !== "running");
            if (figure.dataset.state === "error") throw new Error(figure.innerText);
            timings.push({ latency, duration: performance.now() - start });
        }
    }
    return timings;
}"""


@dataclass(frozen=True)
class PageLoad:
    """A page that was opened with empty caches, and the files that it requested until ready."""

    page: Page
    seconds: float
    paths: frozenset[Path]


@contextmanager
def load_page(browser: Browser, directory: Path, name: str) -> Iterator[PageLoad]:
    """Open ``directory / name`` in a new context, and wait until it is ready, if it has figures."""
    with BookServer(directory).serve_in_background() as url, browser.new_context() as context:
        context.set_default_timeout(120_000)
        context.add_init_script(RECORD_READY_TIME)
        request_urls: list[str] = []
        context.on("request", lambda request: request_urls.append(request.url))
        page = context.new_page()
        page.goto(url + name)
        seconds = 0.0
        if name == "baseline.html" or page.locator(".nnbook-live").count():
            seconds = page.wait_for_function("window.readyTime", polling=100).json_value() / 1000
        paths = {directory / unquote(urlsplit(item).path[1:]) for item in request_urls}
        yield PageLoad(page, seconds, frozenset(path for path in paths if path.is_file()))


@cache
def get_gzipped_size(path: Path) -> int:
    """Return the bytes that a host with gzip compression sends for ``path``."""
    return min(path.stat().st_size, len(gzip.compress(path.read_bytes(), compresslevel=6)))


def format_download_size(paths: frozenset[Path]) -> str:
    """Return the total size of ``paths`` in MB, without and with a host's compression."""
    sizes = sum(path.stat().st_size for path in paths), sum(map(get_gzipped_size, paths))
    return " / ".join(f"{size / 1e6:.1f}" for size in sizes)


def format_row(*cells: object) -> str:
    """Return a row of a Markdown table."""
    return "| " + " | ".join(map(str, cells)) + " |"


def format_verdict(value: float, limit: float) -> str:
    """Return the table cell that says whether ``value`` is within ``limit``."""
    return "yes" if value <= limit else "**no**"


def measure_figure(page_name: str, figure: Locator) -> str:
    """Measure one figure, and return its table row."""
    figure.scroll_into_view_if_needed()
    scene_name = unpack_player(figure.get_attribute("data-spec")).spec.scene.__name__
    timings = figure.evaluate(MEASURE_LATENCIES)
    latencies = [timing["latency"] for timing in timings]
    return format_row(
        page_name,
        f"`{scene_name}`",
        len(timings),
        f"{statistics.median(latencies):.0f}",
        f"{max(latencies):.0f}",
        format_verdict(max(latencies), LATENCY_LIMIT_MS),
        f"{max(timing['duration'] for timing in timings):.0f}",
    )


def measure_exercises(page_name: str, page: Page) -> Iterator[str]:
    """Check each exercise's printed solution twice, and yield its table row.

    The first check also runs the chapter's cells that the exercise depends on.
    """
    notebook = nbformat.read(ROOT / "chapters" / f"{page_name}.ipynb", as_version=4)
    scripts = runpy.run_path(str(ROOT / "conftest.py"))["build_solution_scripts"](notebook)
    for cell in page.locator("[data-exercise]").all():
        exercise_id = cell.get_attribute("data-exercise")
        cell.scroll_into_view_if_needed()
        cell.get_by_role("textbox").press("ControlOrMeta+a")
        page.keyboard.insert_text(next(s for s in scripts.values() if repr(exercise_id) in s))
        durations = [cell.evaluate(MEASURE_CHECK) for _ in range(2)]
        yield format_row(
            page_name,
            f"`{exercise_id}`",
            *(f"{duration:.0f}" for duration in durations),
            format_verdict(max(durations), CHECK_LIMIT_MS),
        )


def measure_startup(
    browser: Browser, baseline_directory: Path, site_directory: Path, name: str, repeat_count: int
) -> tuple[float, str]:
    """Load the baseline and the page in turns. Return the median ratio, and the table row."""
    pairs = []
    for _ in range(repeat_count):
        with load_page(browser, baseline_directory, "baseline.html") as baseline:
            pass
        with load_page(browser, site_directory, f"chapters/{name}.html") as chapter:
            pairs.append((baseline.seconds, chapter.seconds))
    ratio = statistics.median(seconds / baseline_seconds for baseline_seconds, seconds in pairs)
    return ratio, format_row(
        name,
        *(f"{statistics.median(column):.1f}" for column in zip(*pairs, strict=True)),
        f"{ratio:.2f}",
        format_verdict(ratio, STARTUP_RATIO_LIMIT),
        format_download_size(baseline.paths),
        format_download_size(chapter.paths),
    )


@contextmanager
def create_baseline_site() -> Iterator[Path]:
    """Yield a temporary directory that holds ``baseline.html`` and its files."""
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        shutil.copytree(assets.PYODIDE.fetch(), directory, dirs_exist_ok=True)
        shutil.copyfile(next(assets.NUMPY.fetch().glob("*.whl")), directory / "numpy.whl")
        (directory / "baseline.html").write_text(BASELINE_HTML, encoding="utf-8")
        yield directory


def print_header(*titles: str) -> None:
    """Print the header of a Markdown table."""
    print(f"\n{format_row(*titles)}\n{format_row(*['---'] * len(titles))}", flush=True)


def print_startup_table(
    browser: Browser, site_directory: Path, names: list[str], repeat_count: int
) -> None:
    """Print the start-up times and download sizes of the pages in ``names``."""
    print_header(
        "page",
        "Pyodide and NumPy (s)",
        "figures live (s)",
        "ratio",
        f"within {STARTUP_RATIO_LIMIT}",
        "Pyodide and NumPy, MB plain / gzip",
        "page, MB plain / gzip",
    )
    ratios = []
    with create_baseline_site() as baseline_directory:
        for name in names:
            ratio, row = measure_startup(
                browser, baseline_directory, site_directory, name, repeat_count
            )
            ratios.append(ratio)
            print(row, flush=True)
    print(f"\nStart-up ratio: median {statistics.median(ratios):.2f}, worst {max(ratios):.2f}.")


def print_interaction_tables(browser: Browser, site_directory: Path, names: list[str]) -> None:
    """Print the latencies of the figures and the exercises of the pages in ``names``."""
    print_header(
        "page",
        "figure",
        "moves",
        "first picture, median (ms)",
        "first picture, worst (ms)",
        f"within {LATENCY_LIMIT_MS} ms",
        "whole run, worst (ms)",
    )
    exercise_rows: list[str] = []
    for name in names:
        with load_page(browser, site_directory, f"chapters/{name}.html") as chapter:
            for figure in chapter.page.locator(".nnbook-live").all():
                print(measure_figure(name, figure), flush=True)
            exercise_rows += measure_exercises(name, chapter.page)
    print_header(
        "page", "exercise", "first check (ms)", "second check (ms)", f"within {CHECK_LIMIT_MS} ms"
    )
    print(*exercise_rows, sep="\n")


def main() -> None:
    """Print the tables for the pages that the command line selects."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", nargs="?", type=Path, default=ROOT / "_build" / "html")
    parser.add_argument("--pages", nargs="+", default=[""], metavar="PREFIX")
    parser.add_argument("--repeats", type=int, default=1, help="start-ups per page, if not 0")
    arguments = parser.parse_args()
    documents = {
        path.stem: path.read_bytes()
        for path in sorted(arguments.directory.glob("chapters/*.html"))
        if path.name.startswith(tuple(arguments.pages))
    }
    figure_pages = [name for name, html in documents.items() if b"data-spec=" in html]
    names = [
        name
        for name, html in documents.items()
        if name in figure_pages or b"data-exercise=" in html
    ]
    if not names:
        sys.exit(f"No page in {arguments.directory} with a figure or an exercise matches --pages.")
    if not (chromium := shutil.which("chromium")):
        sys.exit("This needs chromium on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        if figure_pages and arguments.repeats > 0:
            print_startup_table(browser, arguments.directory, figure_pages, arguments.repeats)
        print_interaction_tables(browser, arguments.directory, names)


if __name__ == "__main__":
    main()
