"""Which imports the browser can satisfy, and the substitutes for the package's display modules."""

import builtins
import importlib
import importlib.util
import sys
from collections.abc import Iterable
from functools import cache
from types import ModuleType, SimpleNamespace
from typing import Any

from nnbook.browser import display

PLOTS, SUBSTITUTE_PLOTS = "nnbook.plots", "nnbook.browser.plots"
# The longest matching prefix decides. None means that the browser has the module.
LIBRARY_BY_PREFIX = {
    "numpy": None,
    "sklearn": "scikit-learn",
    "scipy": "SciPy",
    "xgboost": "XGBoost",
    "torch": "PyTorch",
    "nnbook": "scikit-learn",
    "nnbook.plots.show_source": "IPython",
    **{
        f"nnbook.{name}": library
        for library, names in {
            None: "anova browser core datasets.simulated exercises live.still scenes",
            "pandas": "datasets metrics notices summary tables",
            "ipywidgets": "exercises.quiz live playground upload",
        }.items()
        for name in names.split()
    },
}
# Importing one of these succeeds. The attribute that is then used decides what is missing.
PARTIAL_PACKAGES = {"nnbook", "nnbook.datasets", "nnbook.live"}


@cache
def find_missing_library(path: str) -> str | None:
    """Return the library that the dotted name `path` needs and the browser lacks, if any."""
    parts = path.split(".")
    if path in PARTIAL_PACKAGES or parts[0] in sys.stdlib_module_names:
        return None
    for length in range(len(parts), 0, -1):
        prefix = ".".join(parts[:length])
        if prefix in LIBRARY_BY_PREFIX:
            return LIBRARY_BY_PREFIX[prefix]
        if prefix == PLOTS:
            return None if _has_substitute_plot(parts[length:]) else "matplotlib"
    return parts[0]


def _has_substitute_plot(attributes: list[str]) -> bool:
    target: Any = importlib.import_module(SUBSTITUTE_PLOTS)
    for attribute in attributes:
        if not isinstance(target, ModuleType):
            break
        submodule = f"{target.__name__}.{attribute}"
        if hasattr(target, "__path__") and importlib.util.find_spec(submodule):
            importlib.import_module(submodule)
        if not hasattr(target, attribute):
            return False
        target = getattr(target, attribute)
    return True


def join_names(names: Iterable[str]) -> str:
    """Join `names` in alphabetical order, as in "pandas and scikit-learn"."""
    *others, last = sorted(names, key=str.lower)
    return f"{', '.join(others)} and {last}" if others else last


class ModuleSubstitute(SimpleNamespace):
    """A module of the package, with some attributes replaced."""

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module(self.__name__), name)


def import_module(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    """The cells' ``__import__``, which substitutes the modules that display in Jupyter."""
    if name.partition(".")[0] != "nnbook":
        return builtins.__import__(name, globals, locals, fromlist, level)
    substitutes: dict[str, Any] = {
        "live": ModuleSubstitute(__name__="nnbook.live", still=display.still),
        "exercises": ModuleSubstitute(__name__="nnbook.exercises", check=display.check),
        "plots": importlib.import_module(SUBSTITUTE_PLOTS),
    }
    if f"{name}.".startswith(f"{PLOTS}."):
        module = builtins.__import__(name.replace(PLOTS, SUBSTITUTE_PLOTS), fromlist=fromlist)
    elif (module_name := name.removeprefix("nnbook.")) in substitutes:
        module = substitutes[module_name]
    else:
        submodules = [item for item in fromlist or () if item not in substitutes]
        module = builtins.__import__(name, fromlist=submodules if name == "nnbook" else fromlist)
    if name == "nnbook" or not fromlist:
        return ModuleSubstitute(__name__="nnbook", **substitutes)
    return module
