"""Add the code editor and the reader's stored work to the pages."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from nnbook.site.assets import Asset, FetchError

STATIC_DIRECTORY = Path(__file__).parent / "static"
BUNDLE_NAME = "libraries.js"
BUNDLER = "esbuild-wasm@0.28.2"
# Every package in the bundle, including the transitive dependencies.
BUNDLED_PACKAGES = {
    "@codemirror/autocomplete": "6.20.4",
    "@codemirror/commands": "6.11.2",
    "@codemirror/lang-python": "6.2.1",
    "@codemirror/language": "6.13.2",
    "@codemirror/state": "6.7.6",
    "@codemirror/streamparser": "6.0.0",
    "@codemirror/view": "6.45.0",
    "@lezer/common": "1.5.7",
    "@lezer/highlight": "1.2.5",
    "@lezer/lr": "1.4.15",
    "@lezer/python": "1.1.22",
    "@marijn/find-cluster-break": "1.0.4",
    "crelt": "1.0.7",
    "dompurify": "3.5.3",
    "style-mod": "4.1.5",
    "w3c-keyname": "2.2.8",
}
BUNDLE_ENTRY_POINT = """
export { defaultKeymap, history, historyKeymap, indentLess, indentMore, isolateHistory }
  from "@codemirror/commands";
export { pythonLanguage } from "@codemirror/lang-python";
export { bracketMatching, HighlightStyle, indentOnInput, indentUnit, syntaxHighlighting }
  from "@codemirror/language";
export { EditorState, StateEffect, StateField } from "@codemirror/state";
export { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers }
  from "@codemirror/view";
export { tags } from "@lezer/highlight";
export { default as DOMPurify } from "dompurify";
"""


class LibraryBundle(Asset):
    """``BUNDLED_PACKAGES`` as one minified ES module. CodeMirror publishes no browser build."""

    def _download(self, directory: Path) -> Path:
        npm, node = shutil.which("npm"), shutil.which("node")
        if npm is None or node is None:
            raise FetchError(
                "The first build needs npm and node on the PATH. Install Node.js, which includes "
                "both (from nodejs.org, or `conda install nodejs`), and build again."
            )
        specifiers = [f"{name}@{version}" for name, version in BUNDLED_PACKAGES.items()]
        npm_options = ["--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund"]
        self._run_command([npm, "install", *npm_options, BUNDLER, *specifiers], directory)
        (directory / "entry.js").write_text(BUNDLE_ENTRY_POINT, encoding="utf-8")
        esbuild = [node, "node_modules/esbuild-wasm/bin/esbuild", "entry.js"]
        options = ["--bundle", "--minify", "--format=esm", f"--outfile=bundle/{BUNDLE_NAME}"]
        self._run_command([*esbuild, *options], directory)
        licenses = [
            f"{name}\n\n{path.read_text(encoding='utf-8')}"
            for name in BUNDLED_PACKAGES
            for path in sorted((directory / "node_modules" / name).glob("LICENSE*"))
        ]
        (directory / "bundle" / "LICENSE").write_text("\n\n".join(licenses), encoding="utf-8")
        return directory / "bundle"


def compute_digest(content: bytes) -> str:
    """Return a short hash of ``content``, for cache busting."""
    return hashlib.sha256(content).hexdigest()[:8]


LIBRARIES = LibraryBundle(
    "editor-libraries",
    compute_digest(json.dumps([BUNDLER, BUNDLED_PACKAGES, BUNDLE_ENTRY_POINT]).encode()),
    (BUNDLE_NAME, "LICENSE"),
)
ASSETS = (LIBRARIES,)


def install_assets(app: Sphinx) -> None:
    """Copy the libraries into the site, and register the stylesheet."""
    if app.builder.format == "html":
        LIBRARIES.copy_to(Path(app.outdir) / "_static" / "vendor")
        app.add_css_file("editor.css", priority=900)


def get_module_paths() -> dict[str, str]:
    """Map each editor module's path, relative to ``_static``, to that path with a content hash."""
    return {
        f"editor/{path.name}": f"editor/{path.name}?v={compute_digest(path.read_bytes())}"
        for path in sorted((STATIC_DIRECTORY / "editor").glob("*.js"))
    }


def add_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Add the loader, and an import map that gives every module a versioned URL."""
    static_url = f"./{context['pathto']('_static', resource=True)}/"
    module_paths = get_module_paths()
    bundle_path = f"vendor/{LIBRARIES.directory_name}/{BUNDLE_NAME}"
    imports = {static_url + path: static_url + target for path, target in module_paths.items()}
    imports["editor-libraries"] = static_url + bundle_path
    # A browser may ignore an import map that follows the first module load.
    app.add_js_file(None, priority=100, type="importmap", body=json.dumps({"imports": imports}))
    app.add_js_file("editor.js", loading_method="defer")
    offline_paths = context.setdefault("nnbook_offline_paths", [])
    offline_paths += [*module_paths.values(), bundle_path, "exercises.json"]


def connect_handlers(app: Sphinx) -> None:
    """Register the event handlers of this module."""
    app.connect("builder-inited", install_assets, priority=400)
    app.connect("html-page-context", add_scripts)
