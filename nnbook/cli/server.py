"""A static HTTP server for the built book, bound to the loopback interface."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread


class _RequestHandler(SimpleHTTPRequestHandler):
    # Browsers require these MIME types, and the Windows registry often has incorrect ones.
    extensions_map = {
        ".css": "text/css",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".svg": "image/svg+xml",
        ".wasm": "application/wasm",
    }

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # revalidate after each rebuild
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # the client disconnected during the response
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Disable the access log."""


class BookServer(ThreadingHTTPServer):
    """Serves the files in ``directory`` on localhost. ``port=0`` selects a free port."""

    request_queue_size = 64  # a page requests dozens of files concurrently
    allow_reuse_address = os.name != "nt"  # on Windows, it allows binding a port that is in use

    def __init__(self, directory: Path, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), partial(_RequestHandler, directory=str(directory)))
        self.url = f"http://127.0.0.1:{self.server_port}/"

    @contextmanager
    def serve_in_background(self) -> Iterator[str]:
        """Serve from a thread for the duration of a ``with`` block, and yield the URL."""
        with self:
            Thread(target=self.serve_forever, daemon=True).start()
            try:
                yield self.url
            finally:
                self.shutdown()
