"""Runs in a kernel before its first cell. Mirrors `filterwarnings` in pyproject.toml."""

import warnings

from numpy.exceptions import VisibleDeprecationWarning

warnings.simplefilter("error", DeprecationWarning)
warnings.simplefilter("error", PendingDeprecationWarning)
warnings.simplefilter("error", FutureWarning)
warnings.simplefilter("error", VisibleDeprecationWarning)
# ipykernel warns about its own synchronous handlers, such as do_shutdown.
warnings.filterwarnings("ignore", category=PendingDeprecationWarning, module=r"ipykernel\.")

# The notebook shares this namespace, and must fail if it omits an import.
del warnings, VisibleDeprecationWarning
