"""Fail the build on any warning, and fail each incremental build until its cause is fixed.

Sphinx warns only while it reads or writes a page, and skips both for an unchanged page. A failed
build therefore saves the names of the pages that warned, and the next build processes them again.
"""

import json
import logging
from contextlib import suppress
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.logging import is_suppressed_warning


class WarningTracker(logging.Handler):
    """A log handler that persists the names of the pages with warnings between builds."""

    def __init__(self, app: Sphinx) -> None:
        super().__init__(logging.WARNING)
        self.app = app
        self.path = Path(app.doctreedir) / "failed-pages.json"
        self.previous_pages = set(json.loads(self.path.read_bytes()) if self.path.exists() else ())
        self.failed_pages: set[str] = set()
        self.has_warnings = False

    def start_tracking(self, app: Sphinx) -> None:
        """Enable the behaviour of ``-W --keep-going``: build every page, then fail."""
        app.keep_going = True
        logging.getLogger("sphinx").addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        """Record the warning and the current page, unless ``suppress_warnings`` matches it."""
        category, subtype = getattr(record, "type", ""), getattr(record, "subtype", "")
        if not is_suppressed_warning(category, subtype, self.app.config.suppress_warnings):
            self.has_warnings = True
            with suppress(KeyError):  # no page is being processed
                self.failed_pages.add(self.app.env.docname)

    def get_pages_to_read(self, app: Sphinx, env: BuildEnvironment, *_: set[str]) -> set[str]:
        """Return the pages that warned in the previous build."""
        return env.found_docs & self.previous_pages

    def get_pages_to_write(self, app: Sphinx, env: BuildEnvironment) -> set[str]:
        """Return every page after a failed build: the write phase detects broken links."""
        return env.found_docs if self.path.exists() else set()

    def save_failed_pages(self, app: Sphinx, error: Exception | None) -> None:
        """Write ``self.path`` if the build failed, and delete it otherwise."""
        logging.getLogger("sphinx").removeHandler(self)
        if error is not None:  # the build may have aborted before it read previous_pages
            self.failed_pages |= self.previous_pages
        if error is not None or self.has_warnings:
            self.path.write_text(json.dumps(sorted(self.failed_pages)), encoding="utf-8")
        else:
            self.path.unlink(missing_ok=True)
