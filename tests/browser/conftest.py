"""Chromium, and the built book under a URL prefix. NNBOOK_SITE overrides the HTML directory."""

import os
import shutil
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from nnbook.cli.server import BookServer

TIMEOUT_MS = 120_000  # long enough for a loaded machine: these tests do not measure latency
WAIT_FOR_LOAD = """async () => {
    await window.MathJax?.startup?.promise;
    await window.nnbook?.widgetManager;
}"""


def skip_or_fail(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def find_program():
    """A function that returns the path of the first of `names` that is on the PATH."""

    def find_first(*names):
        path = next(filter(None, map(shutil.which, names)), None)
        return path or skip_or_fail(f"{names[0]} is not on the PATH.")

    return find_first


@pytest.fixture(scope="session")
def chromium(find_program):
    return find_program("chromium", "chromium-browser", "google-chrome")


# Module scope: Playwright's running event loop conflicts with notebook clients.
@pytest.fixture(scope="module")
def browser(chromium):
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="session")
def site():
    default_directory = Path(__file__).parents[2] / "_build" / "html"
    directory = Path(os.environ.get("NNBOOK_SITE", default_directory)).resolve()
    if not (directory / "index.html").exists():
        skip_or_fail("The book has not been built: run `jupyter-book build .` first.")
    return directory


@pytest.fixture(scope="session")
def serve_directory():
    """A function that serves a directory and returns its URL, which has a path prefix."""
    with ExitStack() as servers:

        def start_server(directory):
            root_url = servers.enter_context(BookServer(directory.parent).serve_in_background())
            return f"{root_url}{directory.name}/"

        yield start_server


@pytest.fixture(scope="session")
def site_url(site, serve_directory):
    return serve_directory(site)


@contextmanager
def open_monitored_page(browser, url, **options):
    """Open a page whose `errors` lists console errors and requests to other hosts.

    The service worker is blocked unless `service_workers="allow"`, since it bypasses `route`.
    """
    default_options = {"viewport": {"width": 1280, "height": 900}, "service_workers": "block"}
    with browser.new_context(**default_options | options) as context:
        context.set_default_timeout(TIMEOUT_MS)
        page = context.new_page()
        page.errors = []

        def record_console_error(message):
            if message.type == "error":
                page.errors.append(f"{message.text} {message.location['url']}")

        def record_external_request(request):
            if urlsplit(request.url).netloc not in ("", urlsplit(url).netloc):
                page.errors.append(f"a request to another host: {request.url}")

        context.on("console", record_console_error)
        context.on("request", record_external_request)
        context.on("weberror", lambda error: page.errors.append(str(error.error)))
        page.goto(url)
        if options.get("java_script_enabled", True):
            page.evaluate(WAIT_FOR_LOAD)
        yield page
        assert page.errors == []


@pytest.fixture(scope="module")
def open_page(browser):
    """`open_monitored_page`, for a fixture that keeps one page open for several tests."""
    return partial(open_monitored_page, browser)


@pytest.fixture
def visit_page(open_page):
    """A function that opens a URL, with Playwright's options for a browser context.

    The test fails if any page that it opened has `errors` at teardown.
    """
    with ExitStack() as pages:
        yield lambda url, **options: pages.enter_context(open_page(url, **options))
