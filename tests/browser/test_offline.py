"""The service worker: opened pages work offline, and a rebuilt site serves no stale code."""

import json
import re
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler

import nbformat
from playwright.sync_api import expect

from nnbook.cli.server import BookServer

LIST_CACHED_PATHS = """async () => {
    const paths = [];
    for (const name of await caches.keys()) {
        const requests = await (await caches.open(name)).keys();
        paths.push(...requests.map(({ url }) => new URL(url).pathname));
    }
    return paths;
}"""
TRY_UPDATE = """(timeoutMs) => Promise.race([
    new Promise((resolve) => setTimeout(() => resolve(false), timeoutMs)),
    (async () => {
        const registration = await navigator.serviceWorker.ready;
        await registration.update();
        while (registration.installing || registration.waiting
                || registration.active.state !== "activated") {
            await new Promise((resolve) => setTimeout(resolve, 100));
        }
        return true;
    })(),
])"""


class CachingRequestHandler(SimpleHTTPRequestHandler):
    """Lets browsers cache every response for an hour. Drops connections while `is_offline`."""

    def handle(self):
        if not self.server.is_offline:
            super().handle()

    def end_headers(self):
        self.send_header("Cache-Control", "max-age=3600")
        super().end_headers()

    def log_message(self, *args):
        pass


@contextmanager
def serve_with_http_caching(directory):
    """Yield a server, and the URL of `directory` on it, which has a path prefix."""
    server = BookServer(directory.parent)
    server.RequestHandlerClass = partial(CachingRequestHandler, directory=directory.parent)
    server.is_offline = False
    with server.serve_in_background() as url:
        yield server, f"{url}{directory.name}/"


def wait_until_cached(page):
    expect(page.locator("html")).to_have_attribute("data-offline", "ready")


def wait_for_worker_update(page):
    """Wait until the new service worker is active.

    A browser may defer activation while the old worker runs. So between attempts, close the book
    and stop its workers, as happens between a reader's visits.
    """
    url, session = page.url, page.context.new_cdp_session(page)
    for timeout_ms in (10_000, 20_000, 40_000, 80_000):
        if page.evaluate(TRY_UPDATE, timeout_ms):
            return
        page.goto("about:blank")
        session.send("ServiceWorker.enable")
        session.send("ServiceWorker.stopAllWorkers")
        session.send("ServiceWorker.disable")
        page.goto(url)
    raise TimeoutError(f"The new service worker of {url} did not become active.")


def disconnect_network(server, page):
    """Make the server unreachable, and empty the HTTP cache, which would hide a missing file."""
    server.is_offline = True
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def test_opened_chapter_runs_figure_and_exercise_offline(site, open_page, solution_scripts):
    with (
        serve_with_http_caching(site) as (server, url),
        open_page(f"{url}chapters/01-line-to-network.html", service_workers="allow") as page,
    ):
        wait_until_cached(page)
        disconnect_network(server, page)
        page.reload()

        figure = page.locator(".nnbook-live").first
        expect(figure).to_have_attribute("data-state", "ready")
        initial_html = figure.locator(".nnbook-output").inner_html()
        figure.get_by_role("slider").first.press("ArrowRight")
        expect(figure.locator(".nnbook-output")).not_to_have_js_property("innerHTML", initial_html)

        exercise = page.locator('[data-exercise="neurons.deep"]')
        exercise.scroll_into_view_if_needed()
        exercise.get_by_role("textbox").press("ControlOrMeta+a")
        page.keyboard.insert_text(next(s for s in solution_scripts if "'neurons.deep'" in s))
        exercise.get_by_role("button", name="Check").click()
        expect(exercise.locator(".nnbook-verdict")).to_have_attribute("data-status", "right")
        assert page.locator("mjx-math").count() > 0
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")


def test_rebuild_replaces_code_online_and_offline(sample_book_factory, open_page):
    book = sample_book_factory()
    figure_cell = nbformat.read(book.directory / "chapters/figure.ipynb", as_version=4).cells[1]
    book.write_notebook("other", figure_cell)
    assert book.build().returncode == 0

    with (
        serve_with_http_caching(book.html_directory) as (server, url),
        open_page(f"{url}chapters/start.html", service_workers="allow") as page,
    ):
        figure = page.locator(".nnbook-live")
        wait_until_cached(page)
        assert not [path for path in page.evaluate(LIST_CACHED_PATHS) if path.endswith(".bin")]
        for name in ("other", "figure"):
            page.goto(f"{url}chapters/{name}.html")
            wait_until_cached(page)
        paths = json.loads(page.locator("script[data-paths]").get_attribute("data-paths"))
        old_package_path = f"/html/_static/{paths['package']}"
        assert old_package_path in page.evaluate(LIST_CACHED_PATHS)

        for name, old_text, new_text in [
            ("scenes/sample.py", "step {step}", "new step {step}"),
            ("site/static/live.js", "Live: move", "New: move"),
        ]:
            path = book.package / name
            path.write_text(path.read_text("utf-8").replace(old_text, new_text), "utf-8")
        assert book.build().returncode == 0

        def assert_new_code_runs(name):
            page.goto(f"{url}chapters/{name}.html")
            expect(figure).to_have_attribute("data-state", "ready")
            expect(figure.get_by_role("status")).to_have_text(re.compile("^New"), timeout=1)
            figure.get_by_role("slider").press("ArrowRight")
            expect(figure).to_contain_text("slope 2, intercept 0, new step 2")

        page.goto("about:blank")  # a reload would bypass the HTTP cache
        assert_new_code_runs("figure")

        wait_for_worker_update(page)
        wait_until_cached(page)
        cached_paths = page.evaluate(LIST_CACHED_PATHS)
        assert old_package_path not in cached_paths
        assert len(cached_paths) == len(set(cached_paths))

        disconnect_network(server, page)
        assert_new_code_runs("other")  # last opened before the rebuild
