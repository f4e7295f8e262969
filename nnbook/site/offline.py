"""Write the service worker that keeps opened pages available offline, with the site's manifest."""

import base64
import hashlib
import json
import posixpath
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from sphinx.application import Sphinx

from nnbook.site import assets, runtime

# At the site's root, because a service worker controls only the URLs under its own directory.
SERVICE_WORKER_NAME = "service-worker.js"
RESOURCE_LINK_TYPES = {"icon", "modulepreload", "preload", "stylesheet"}


class _ResourceParser(HTMLParser):
    """Collects the URLs that a page's tags load, and those that it declares for offline use."""

    def __init__(self) -> None:
        super().__init__()
        self.urls: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if tag in ("script", "img"):
            self.urls.append(attributes.get("src", ""))
            self.urls += json.loads(attributes.get("data-offline-urls", "[]"))
        elif tag == "link" and RESOURCE_LINK_TYPES.intersection(attributes.get("rel", "").split()):
            self.urls.append(attributes.get("href", ""))


def add_script(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Add the script that registers the service worker.

    A handler of lower priority appends to ``context["nnbook_offline_paths"]`` each file that its
    scripts load on demand, as a URL relative to ``_static``.
    """
    static_url = posixpath.relpath("_static", posixpath.dirname(page) or ".")
    urls = [f"{static_url}/{path}" for path in context.get("nnbook_offline_paths", [])]
    attributes: dict[str, Any] = {"data-offline-urls": json.dumps(urls)}
    app.add_js_file("offline.js", loading_method="defer", **attributes)


def create_manifest(site_directory: Path) -> dict[str, Any]:
    """Return the ``MANIFEST`` that service_worker.js describes, for a built site."""
    hashes = {}
    for path in sorted(site_directory.rglob("*")):
        name = path.relative_to(site_directory).as_posix()
        if path.is_file() and name != SERVICE_WORKER_NAME and not path.name.startswith("."):
            hashes[name] = base64.b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()
    pages = {}
    for name in hashes:
        if name.endswith(".html") and not name.startswith("_static/"):
            parser = _ResourceParser()
            parser.feed((site_directory / name).read_text(encoding="utf-8"))
            urls = {posixpath.normpath(f"{name}/../{url}") for url in parser.urls}
            pages[name] = sorted(url for url in urls if unquote(urlsplit(url).path) in hashes)
    directories = [f"vendor/{asset.directory_name}" for asset in assets.SITE_ASSETS]
    prefixes = [f"_static/{name}/" for name in [runtime.HASHED_DIRECTORY, *directories]]
    return {"hashes": hashes, "pages": pages, "immutablePrefixes": prefixes}


def write_service_worker(app: Sphinx, exception: Exception | None) -> None:
    """Write the service worker. Its content changes with any file, so browsers then update it."""
    if app.builder.format != "html" or exception is not None:
        return
    manifest = json.dumps(create_manifest(Path(app.outdir)), separators=(",", ":"))
    source = Path(__file__).with_name("service_worker.js").read_text(encoding="utf-8")
    (Path(app.outdir) / SERVICE_WORKER_NAME).write_text(
        f"const MANIFEST = {manifest};\n\n{source}", encoding="utf-8"
    )
