"""``nnbook serve``: build the book incrementally, and serve it on localhost."""

import subprocess
import sys
import webbrowser
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

from nnbook.cli.init import CONFIG_FILES
from nnbook.cli.server import BookServer

BUILD_DEPENDENCIES = ("jupyter_book", "sphinx_exercise", "anywidget", "matplotlib")


class CommandError(Exception):
    """An error that the user can fix. It is printed without a traceback."""


def build_book(directory: Path) -> None:
    """Update the HTML of the book in ``directory``. Only changed chapters are executed."""
    if missing_modules := [name for name in BUILD_DEPENDENCIES if not find_spec(name)]:
        raise CommandError(
            f"the build needs {', '.join(missing_modules)}. Reinstall nnbook with the extra "
            '[book]: for example, pip install ".[book]" in its source directory.'
        )
    from nnbook.site import assets, bundles, editor, search

    print("Building changed pages. The first build runs every chapter, for minutes.", flush=True)
    try:
        # Sphinx would report a FetchError with a traceback.
        for asset in assets.SITE_ASSETS:
            asset.fetch()
        for module in (editor, search):
            for asset in getattr(module, "ASSETS", ()):
                asset.fetch()
        bundles.fetch_library_bundles()
    except assets.FetchError as error:
        raise CommandError(str(error)) from error
    # The jupyter-book executable is on the PATH only if the environment is active.
    jupyter_book = [sys.executable, "-P", "-c", "from jupyter_book.cli.main import main; main()"]
    if subprocess.run([*jupyter_book, "build", str(directory)]).returncode:
        raise CommandError(
            f"the build failed in {directory}; the log above names the page and the cause. "
            "To serve the existing pages, add --no-build."
        )


def serve_book(directory: Path, *, port: int, should_build: bool, should_open: bool) -> None:
    """Serve the book in ``directory`` until interrupted. ``should_open`` opens a browser."""
    if not all((directory / name).is_file() for name in CONFIG_FILES):
        raise CommandError(f'no book in {directory}. Create one with: nnbook init "{directory}"')
    html_directory = directory / "_build" / "html"
    try:
        server = BookServer(html_directory, port)  # bind first, to fail before a long build
    except (OSError, OverflowError) as error:
        raise CommandError(f"cannot use port {port} ({error}). Choose one with --port.") from error
    with server:
        if should_build:
            build_book(directory)
        if not (html_directory / "index.html").is_file():
            raise CommandError(f"the book in {directory} has not been built. Omit --no-build.")
        print(f"The book is at {server.url} (press Ctrl+C to stop)", flush=True)
        if should_open:
            # A text-mode browser blocks its caller, which would deadlock with the server.
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.serve_forever()
