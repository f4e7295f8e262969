"""Each layer of the package imports only from itself and from the layers that it depends on."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "nnbook"
DEPENDENCIES = {
    "core": set(),
    "scenes": {"core"},
    "grading": {"core", "scenes"},
    "browser": {"core", "scenes", "grading"},
    "modelling": {"core"},
    "display": {"core", "scenes", "grading", "modelling"},
    "tooling": {"core", "scenes", "grading", "browser", "modelling", "display"},
}
# The longest matching prefix decides. Any other module of the package is in the modelling layer.
MODULES = {
    "core": "__init__ __version__ anova core tabular",
    "scenes": "scenes",
    "grading": "exercises",
    "browser": "browser",
    "display": "exercises.__init__ exercises.display live playground plots upload",
    "tooling": "cli site",
}
# Any other library is for the tooling layer alone.
LIBRARIES = {
    "core": " ".join(["numpy", *sys.stdlib_module_names]),
    "modelling": "babel chardet clevercsv joblib pandas pyarrow python_calamine scipy sklearn "
    "skops threadpoolctl tqdm xgboost xlsxwriter",
    "display": "IPython anywidget ipywidgets markdown_it matplotlib matplotlib_inline "
    "mdit_py_plugins mpl_toolkits pygments traitlets",
}
LAYER_BY_PREFIX = {
    "": "tooling",
    "nnbook.": "modelling",
    **{f"nnbook.{name}.": layer for layer, names in MODULES.items() for name in names.split()},
    **{f"{name}.": layer for layer, names in LIBRARIES.items() for name in names.split()},
}
# These modules serve several chapters, and their import paths are released.
SHARED_MODULES = {
    "scenes": {"diagram", "marks", "scoring", "shallow"},
    "plots": {"classification", "customers"},
    "exercises": set(),
}


def get_layer(module):
    prefixes = [prefix for prefix in LAYER_BY_PREFIX if f"{module}.".startswith(prefix)]
    return LAYER_BY_PREFIX[max(prefixes, key=len)]


def find_imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute, so that this test can read them"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def get_module_name(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)


@pytest.mark.parametrize("path", sorted(PACKAGE.rglob("*.py")), ids=get_module_name)
def test_module_imports_only_from_its_dependencies(path):
    layer = get_layer(get_module_name(path))
    allowed = {layer} | DEPENDENCIES[layer]
    assert [name for name in find_imports(path) if get_layer(name) not in allowed] == []


@pytest.mark.parametrize("directory", SHARED_MODULES)
def test_top_level_modules_name_their_chapter(directory):
    paths = sorted((PACKAGE / directory).glob("[!_]*.py"))
    assert paths
    for path in paths:
        expected = "Shared" if path.stem in SHARED_MODULES[directory] else ("Chapter ", "Welcome")
        assert path.read_text(encoding="utf-8").removeprefix('"""').startswith(expected), path


def test_importing_the_package_imports_no_library():
    code = "import sys, nnbook; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_core_has_fewer_than_700_lines():
    sources = [path.read_text(encoding="utf-8") for path in (PACKAGE / "core").glob("*.py")]
    assert 0 < sum(source.count("\n") for source in sources) < 700
