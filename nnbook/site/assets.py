"""Download the browser dependencies, by package name and pinned version, to the user cache."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path
from sphinx.errors import SphinxError

PYODIDE_PYTHON_VERSION = "3.14"


class FetchError(SphinxError):
    """A browser asset could not be fetched."""

    category = "Cannot fetch the book's browser assets"


def get_cached_directory(name: str, create_directory: Callable[[Path], Path]) -> Path:
    """Return the directory ``name`` in the user cache.

    On a cache miss, ``create_directory`` receives a temporary directory, and returns the
    subdirectory of it to cache.
    """
    target = user_cache_path("nnbook", ensure_exists=True) / name
    if not target.exists():
        # The rename is atomic, so an interrupted download leaves no partial cache entry.
        with tempfile.TemporaryDirectory(dir=target.parent) as temp_directory:
            created_path = create_directory(Path(temp_directory))
            if not target.exists():  # a concurrent build may have finished first
                created_path.rename(target)
    return target


@dataclass(frozen=True)
class Asset:
    """A package, and the glob patterns of its files that a browser requests."""

    name: str
    version: str
    patterns: tuple[str, ...]

    @property
    def directory_name(self) -> str:
        """The name of the asset's directory, in the cache and in the built book."""
        return f"{self.name.split('/')[-1]}-{self.version}"

    def fetch(self) -> Path:
        """Return the asset's cache directory, after downloading it on a cache miss."""
        return get_cached_directory(self.directory_name, self._download)

    def copy_to(self, destination: Path) -> None:
        """Copy the files that match ``patterns`` to ``destination / directory_name``."""
        source = self.fetch()
        for pattern in self.patterns:
            for path in source.glob(pattern):
                target = destination / self.directory_name / path.relative_to(source)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target)

    def _download(self, directory: Path) -> Path:
        if (npm := shutil.which("npm")) is None:
            raise FetchError(
                "The first build needs npm, which is not on the PATH. Install Node.js, which "
                "includes it (from nodejs.org, or `conda install nodejs`), and build again."
            )
        specifier = f"{self.name}@{self.version}"
        self._run_command([npm, "pack", "--ignore-scripts", specifier], directory)
        shutil.unpack_archive(next(directory.glob("*.tgz")), directory, filter="data")
        return directory / "package"

    def _run_command(self, command: list[str], cwd: Path) -> None:
        result = subprocess.run(command, cwd=cwd, capture_output=True)
        if result.returncode:
            raise FetchError(
                f"{self.name} {self.version} could not be downloaded. The first build needs a "
                f"network connection.\n{result.stderr.decode(errors='replace').strip()}"
            )


class PyodideWheel(Asset):
    """A Python package compiled for the pinned Pyodide."""

    def _download(self, directory: Path) -> Path:
        pip = [sys.executable, "-m", "pip", "download", "--only-binary=:all:", "--no-deps"]
        tags = [
            "--platform=pyemscripten_2026_0_wasm32",
            f"--python-version={PYODIDE_PYTHON_VERSION}",
        ]
        requirement = f"{self.name}=={self.version}"
        self._run_command([*pip, *tags, "--dest", "wheel", requirement], directory)
        return directory / "wheel"


# The site gets Pyodide's WebAssembly file, its standard library and NumPy through bundles.py.
PYODIDE = Asset("pyodide", "314.0.8", ("pyodide*.mjs", "pyodide-lock.json"))
NUMPY = PyodideWheel("numpy", "2.6.0", ())
REQUIREJS = Asset("requirejs", "2.3.8", ("require.js",))
WIDGET_MANAGER = Asset(
    "@jupyter-widgets/html-manager",
    "1.0.15",
    ("dist/libembed-amd.js", "dist/*.woff2", "dist/*LICENSE*", "LICENSE"),
)
MATHJAX = Asset(
    "mathjax",
    "4.1.3",
    (
        "tex-chtml.js",
        "a11y/*.js",
        "input/tex/extensions/*.js",  # loaded at the first use of a macro such as \boldsymbol
        # The context menu loads these on request.
        "input/mml.js",
        "output/svg.js",
        "sre/speech-worker.js",
        "sre/mathmaps/*.json",
        "LICENSE",
    ),
)
MATHJAX_FONT = Asset(
    "@mathjax/mathjax-newcm-font",
    MATHJAX.version,
    # package.json states the licence. The SVG files serve the context menu's other renderer.
    ("chtml/woff2/*.woff2", "chtml/dynamic/*.js", "svg.js", "svg/dynamic/*.js", "package.json"),
)
SITE_ASSETS = (PYODIDE, NUMPY, REQUIREJS, WIDGET_MANAGER, MATHJAX, MATHJAX_FONT)
