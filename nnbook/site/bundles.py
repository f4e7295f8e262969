"""Build the bundles that the browser downloads: the interpreter, stdlib, NumPy and this package.

Compiling sources takes most of stock Pyodide's start-up time, so the bundles hold bytecode.
Pyodide compiles it under Node.js, which makes it independent of the build's Python version.

Each bundle is gzipped, because many static hosts compress nothing. Python code is in a ZIP archive
whose entries are not compressed: the result is smaller, and the browser decompresses it natively.
"""

import gzip
import io
import shutil
import subprocess
import tempfile
import zipfile
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from nnbook.site import assets
from nnbook.site.invalidation import PACKAGE, hash_files

COMPILER_SCRIPT = Path(__file__).with_name("compile_bytecode.mjs")
BYTECODE_TAG = f"cpython-{assets.PYODIDE_PYTHON_VERSION.replace('.', '')}"
BROWSER_SOURCE_PATTERNS = (
    "__init__.py",
    "anova.py",
    "browser/**/*.py",
    "core/**/*.py",
    "datasets/__init__.py",
    "datasets/simulated.py",
    "exercises/**/*.py",
    "scenes/**/*.py",
)
NUMPY_INCLUDED_PATTERNS = ("*.py", "*.so", "*.dist-info/METADATA", "*.dist-info/licenses/*")
NUMPY_EXCLUDED_PATTERNS = (
    "*/tests/*",
    "*/_examples/*",
    "numpy/_pyinstaller/*",
    "numpy/conftest.py",
    "numpy/f2py/*",  # needs a Fortran compiler
)
# The standard library's modules and packages that Pyodide, NumPy and this package import.
# The others stay as source, which is smaller than bytecode and is compiled on import.
COMPILED_STDLIB_MODULES = """
    __future__ _collections_abc _colorize _compat_pickle _opcode_metadata _py_warnings _pyodide
    _sitebuiltins _ssl _weakrefset abc annotationlib ast asyncio base64 bisect bz2 codecs codeop
    collections compression concurrent contextlib contextvars copy copyreg ctypes dataclasses
    datetime decimal difflib dis encodings/__init__ encodings/aliases encodings/ascii
    encodings/cp437 encodings/utf_8 enum fnmatch fractions functools genericpath glob hashlib heapq
    hmac html importlib inspect io ipaddress json keyword linecache locale logging lzma ntpath
    numbers opcode operator os pathlib pickle pkgutil platform posixpath pyodide random re reprlib
    secrets selectors shutil signal site socket ssl stat statistics string struct subprocess
    symtable sysconfig tempfile textwrap threading token tokenize traceback types typing
    urllib/__init__ urllib/parse warnings weakref zipfile
"""


def list_browser_sources() -> list[Path]:
    """Return the package's files that run in the browser."""
    return sorted(path for pattern in BROWSER_SOURCE_PATTERNS for path in PACKAGE.glob(pattern))


def fetch_library_bundles() -> dict[str, Path]:
    """Return the bundles ``numpy``, ``stdlib`` and ``wasm``, building them on a cache miss."""
    key = f"bytecode-{assets.PYODIDE.version}-{assets.NUMPY.version}-{_hash_compiler()}"
    directory = assets.get_cached_directory(key, _build_library_bundles)
    return {name: directory / f"{name}.bin" for name in ("numpy", "stdlib", "wasm")}


def build_package_bundle(cache_directory: Path) -> Path:
    """Return the package's bundle in ``cache_directory``, rebuilt if a source has changed."""
    paths = list_browser_sources()
    name = f"nnbook-{assets.PYODIDE.version}-{_hash_compiler()}-{hash_files(paths)[:16]}.bin"
    bundle_path = cache_directory / name
    if not bundle_path.exists():
        entries = {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
        # The sources stay in this bundle, for tracebacks and `inspect.getsource`.
        for source_name, bytecode in compile_sources(entries).items():
            source = PurePosixPath(source_name)
            entries[f"{source.parent}/__pycache__/{source.stem}.{BYTECODE_TAG}.pyc"] = bytecode
        shutil.rmtree(cache_directory, ignore_errors=True)
        cache_directory.mkdir(parents=True)
        partial_path = bundle_path.with_suffix(".partial")
        partial_path.write_bytes(_create_bundle(entries))
        partial_path.rename(bundle_path)
    return bundle_path


def compile_sources(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the content of a .pyc file for Pyodide for each of ``sources``, by the same name."""
    pyodide_directory = assets.PYODIDE.fetch()
    if (node := shutil.which("node")) is None:
        raise assets.FetchError(
            "The build needs node, which is not on the PATH, to compile Python for the browser. "
            "Install Node.js (from nodejs.org, or `conda install nodejs`), and build again."
        )
    with tempfile.TemporaryDirectory() as directory:
        input_path, output_path = Path(directory, "input.zip"), Path(directory, "output.zip")
        input_path.write_bytes(_create_archive(sources))
        command = [node, COMPILER_SCRIPT, pyodide_directory, input_path, output_path]
        result = subprocess.run(list(map(str, command)), capture_output=True)
        if result.returncode:
            raise assets.FetchError(
                f"Pyodide (Python {assets.PYODIDE_PYTHON_VERSION}) could not compile the code for "
                f"the browser.\n{result.stderr.decode(errors='replace').strip()[-2000:]}"
            )
        return _read_archive(output_path)


def _hash_compiler() -> str:
    return hash_files([Path(__file__), COMPILER_SCRIPT])[:8]


def _matches_any(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _build_library_bundles(directory: Path) -> Path:
    stdlib_entries = _read_archive(assets.PYODIDE.fetch() / "python_stdlib.zip")
    numpy_entries = {
        name: content
        for name, content in _read_archive(next(assets.NUMPY.fetch().glob("*.whl"))).items()
        if _matches_any(name, NUMPY_INCLUDED_PATTERNS)
        and not _matches_any(name, NUMPY_EXCLUDED_PATTERNS)
    }
    compiled_patterns = tuple(
        f"{module}{suffix}"
        for module in ["numpy", *COMPILED_STDLIB_MODULES.split()]
        for suffix in (".py", "/*.py")
    )
    all_entries = stdlib_entries | numpy_entries
    bytecode = compile_sources(
        {name: all_entries[name] for name in all_entries if _matches_any(name, compiled_patterns)}
    )
    (output_directory := directory / "bundles").mkdir()
    for bundle_name, entries in [("stdlib", stdlib_entries), ("numpy", numpy_entries)]:
        for name in entries.keys() & bytecode.keys():
            del entries[name]
            entries[f"{name}c"] = bytecode[name]
        (output_directory / f"{bundle_name}.bin").write_bytes(_create_bundle(entries))
    wasm = (assets.PYODIDE.fetch() / "pyodide.asm.wasm").read_bytes()
    (output_directory / "wasm.bin").write_bytes(gzip.compress(wasm, compresslevel=9, mtime=0))
    return output_directory


def _read_archive(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _create_archive(entries: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in sorted(entries):
            archive.writestr(zipfile.ZipInfo(name), entries[name])  # with a constant timestamp
    return buffer.getvalue()


def _create_bundle(entries: Mapping[str, bytes]) -> bytes:
    return gzip.compress(_create_archive(entries), compresslevel=9, mtime=0)
