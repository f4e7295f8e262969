"""Install the browser runtime in the built book: scripts, styles, Pyodide and the bundles."""

import hashlib
import json
import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from nnbook.site import assets, bundles
from nnbook.site.invalidation import hash_files

STATIC_DIRECTORY = Path(__file__).parent / "static"
HASHED_DIRECTORY = "vendor/hashed"  # under _static; each file's name has the hash of its content
PYODIDE_DIRECTORY = f"vendor/{assets.PYODIDE.directory_name}"
DIGEST_FILE_NAME = ".nnbook-runtime"
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def configure_assets(app: Sphinx, config: Config) -> None:
    """Configure the theme and the extensions to load local assets only."""
    config.html_static_path.append(str(STATIC_DIRECTORY))
    config.html_favicon = config.html_favicon or str(STATIC_DIRECTORY / "favicon.svg")
    config.mathjax_path = f"vendor/{assets.MATHJAX.directory_name}/tex-chtml.js"
    # Sphinx assigns this to window.MathJax, which MathJax 4 reads as version 3 did.
    config.mathjax3_config = {
        "loader": {"paths": {"fonts": "[mathjax]/.."}},  # the default is a CDN
        "output": {"fontPath": f"[fonts]/{assets.MATHJAX_FONT.directory_name}"},
        # Screen readers get MathML. Semantic enrichment, which generates speech in a worker, is
        # off until the reader enables it in the context menu.
        # Formulas are not tab stops, since they would outnumber a page's controls.
        "options": {
            "menuOptions": {
                "settings": {"assistiveMml": True, "enrich": False, "inTabOrder": False}
            }
        },
    }
    # runtime.js loads the widget manager after the page's load event.
    config.nb_ipywidgets_js = {}
    # Prefer a widget's text/html representation, which works without a kernel.
    config.nb_mime_priority_overrides = [("html", "text/html", 5)]


class RuntimeInstaller:
    """Copies the runtime into the site, and keeps its URLs in the pages up to date."""

    def __init__(self) -> None:
        # Both are relative to _static. runtime.js reads them by key.
        self.python_paths: dict[str, str] = {}
        self.widget_paths: dict[str, str] = {}
        self.digest = ""

    def install_assets(self, app: Sphinx) -> None:
        """Copy the runtime before any notebook runs, so that a missing npm is reported early."""
        if app.builder.format != "html":
            return
        static_path = Path(app.outdir) / "_static"
        for asset in assets.SITE_ASSETS:
            asset.copy_to(static_path / "vendor")
        bundle_paths = {
            **bundles.fetch_library_bundles(),
            "package": bundles.build_package_bundle(Path(app.doctreedir) / "nnbook-bundle"),
        }
        shutil.rmtree(static_path / HASHED_DIRECTORY, ignore_errors=True)
        self.python_paths = {
            "worker": f"worker.js?v={hash_files([STATIC_DIRECTORY / 'worker.js'])[:8]}",
            "pyodide": f"{PYODIDE_DIRECTORY}/pyodide.mjs",
        }
        for name, path in bundle_paths.items():
            self.python_paths[name] = _write_hashed(path.read_bytes(), f"{name}.bin", static_path)
        self.widget_paths = {
            "require": f"vendor/{assets.REQUIREJS.directory_name}/require.js",
            "manager": f"vendor/{assets.WIDGET_MANAGER.directory_name}/dist/libembed-amd.js",
            "anywidget": _write_hashed(read_anywidget_script(), "anywidget.js", static_path),
        }
        static_digest = hash_files(path for path in STATIC_DIRECTORY.rglob("*") if path.is_file())
        self.digest = json.dumps([static_digest, self.python_paths, self.widget_paths])
        for stylesheet in ("book.css", "live.css"):
            app.add_css_file(stylesheet, priority=900)

    def get_pages_to_write(self, app: Sphinx, env: BuildEnvironment) -> set[str]:
        """Return every page if a static file has changed, since the pages' URLs hold its hash."""
        digest_path = Path(app.outdir) / DIGEST_FILE_NAME
        if not self.digest or (digest_path.exists() and digest_path.read_text() == self.digest):
            return set()
        digest_path.unlink(missing_ok=True)  # an interrupted build leaves pages of both versions
        return env.found_docs

    def save_digest(self, app: Sphinx, exception: Exception | None) -> None:
        """Record which runtime the pages refer to, once all of them have been written."""
        if self.digest and exception is None:
            (Path(app.outdir) / DIGEST_FILE_NAME).write_text(self.digest)

    def add_scripts(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
    ) -> None:
        """Add the scripts of every page, and declare the files that they load on demand."""
        body = context.get("body", "")
        has_widgets = WIDGET_MIME_TYPE in body
        attributes: dict[str, Any] = {
            "data-paths": json.dumps(self.python_paths | self.widget_paths)
        }
        # These run before the scripts of the default priority, 500, which can therefore use
        # window.nnbook. Python also starts loading before MathJax does.
        app.add_js_file("runtime.js", priority=400, loading_method="defer", **attributes)
        app.add_js_file("page.js", loading_method="defer")
        offline_paths = context.setdefault("nnbook_offline_paths", [])
        if has_widgets:
            app.add_js_file("live.js", priority=400, loading_method="defer")
            offline_paths += self.widget_paths.values()
        if has_widgets or 'id="nnbook-notebook"' in body:
            offline_paths += self.python_paths.values()
            offline_paths += [
                f"{PYODIDE_DIRECTORY}/{name}" for name in ("pyodide.asm.mjs", "pyodide-lock.json")
            ]


def read_anywidget_script() -> bytes:
    """Return anywidget's script, with its timeout for a widget's start raised from 2 s to 120 s.

    The timeout has no setting, and a slow device that is typesetting a page exceeds 2 s.
    """
    script = (files("anywidget") / "nbextension/index.js").read_bytes()
    return script.replace(b"AbortSignal.timeout(2e3)", b"AbortSignal.timeout(12e4)")


def _write_hashed(content: bytes, file_name: str, static_path: Path) -> str:
    """Write ``content`` under a hashed ``file_name``. Return the path within ``static_path``."""
    stem, suffix = file_name.split(".")
    name = f"{HASHED_DIRECTORY}/{stem}-{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
    (static_path / HASHED_DIRECTORY).mkdir(parents=True, exist_ok=True)
    (static_path / name).write_bytes(content)
    return name
