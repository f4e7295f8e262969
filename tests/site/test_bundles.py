import gzip
import io
import zipfile

import pytest

from nnbook.site import assets, bundles


def read_bundle(path):
    return zipfile.ZipFile(io.BytesIO(gzip.decompress(path.read_bytes())))


def test_numpy_bundle_has_licence_and_no_sources_or_tests():
    path = bundles.fetch_library_bundles()["numpy"]
    names = read_bundle(path).namelist()
    assert any(name.endswith("licenses/LICENSE.txt") for name in names)
    assert [
        name for name in names if name.endswith((".py", ".pyi", ".h")) or "/tests/" in name
    ] == []
    assert path.stat().st_size < 0.7 * next(assets.NUMPY.fetch().glob("*.whl")).stat().st_size


def test_package_bytecode_matches_browser_python(sample_book):
    """Python ignores a cached .pyc file with another magic number, and compiles the source."""
    (path,) = sample_book.html_directory.glob("_static/vendor/hashed/package-*")
    bytecode = read_bundle(path).read(f"nnbook/__pycache__/anova.{bundles.BYTECODE_TAG}.pyc")
    stdlib_bytecode = read_bundle(bundles.fetch_library_bundles()["stdlib"]).read("enum.pyc")
    assert bytecode[:4] == stdlib_bytecode[:4]


def test_syntax_error_names_file():
    with pytest.raises(assets.FetchError, match=r"(?s)could not compile.*nnbook/broken\.py"):
        bundles.compile_sources({"nnbook/broken.py": b"def ("})


def test_missing_node_suggests_nodejs(monkeypatch):
    assets.PYODIDE.fetch()
    monkeypatch.setenv("PATH", "")
    with pytest.raises(assets.FetchError, match="Install Node.js"):
        bundles.compile_sources({})
