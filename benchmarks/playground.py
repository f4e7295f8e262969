"""Print the playground's frame rate as Markdown. The target is 30 fps on the default settings.

Usage: python benchmarks/playground.py [SITE_DIRECTORY]
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from nnbook.cli.server import BookServer
from nnbook.scenes.playground import EXPERIMENTS, Settings, State, write_link
from nnbook.scenes.playground.data import FEATURES

DURATION_SECONDS = 5
CONFIGURATIONS = {
    "the default": Settings(),
    "spiral, 3 classes, 2 layers of 8": EXPERIMENTS["optimizer"].trials["Adam"].settings,
    "4 classes, 7 inputs, 6 layers of 8": Settings(
        classes=4, features=tuple(FEATURES), hidden=(8,) * 6
    ),
}
# A frame counts if the browser displays it and it shows a new epoch.
MEASUREMENT_SCRIPT = """async (seconds) => {
    const epoch = document.querySelector(".nnp-epoch");
    const times = [await new Promise(requestAnimationFrame)];
    let lastEpoch = epoch.textContent;
    for (let now = times[0]; now < times[0] + 1000 * seconds; ) {
        now = await new Promise(requestAnimationFrame);
        if (epoch.textContent !== lastEpoch) times.push(now);
        lastEpoch = epoch.textContent;
    }
    const intervals = times.slice(1).map((time, i) => time - times[i]).sort((a, b) => a - b);
    return [intervals.length / seconds, intervals[Math.floor(0.95 * intervals.length)]];
}"""


def main() -> None:
    site_directory = (
        Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "_build" / "html"
    )
    chromium = shutil.which("chromium") or sys.exit("Chromium is not on the PATH.")
    print("| problem | frames a second | 95th percentile of a frame, ms |\n| --- | --- | --- |")
    with BookServer(site_directory).serve_in_background() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for name, settings in CONFIGURATIONS.items():
            with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
                page.goto(f"{url}chapters/13-playground.html{write_link(State(settings))}")
                page.locator(".nnp[data-state=paused] .nnp-play").click(timeout=120_000)
                frame_rate, p95_ms = page.evaluate(MEASUREMENT_SCRIPT, DURATION_SECONDS)
                print(f"| {name} | {frame_rate:.0f} | {p95_ms:.0f} |", flush=True)


if __name__ == "__main__":
    main()
