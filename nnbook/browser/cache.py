"""The results of earlier runs, which are reused until their code or their values change."""

import hashlib
import io
import pickle
from contextlib import suppress
from dataclasses import dataclass
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from nnbook.browser.display import Output
from nnbook.browser.libraries import ModuleSubstitute


class _StatePickler(pickle.Pickler):
    """Serialises a value's mutable state. Code is represented by its identity."""

    def reducer_override(self, value: Any) -> Any:
        if value is tuple:
            return NotImplemented
        if isinstance(value, FunctionType) and value.__module__ == "__main__":
            variables = [cell.cell_contents for cell in value.__closure__ or ()]
            # The third item is serialised after the function is memoised, which ends a cycle.
            return tuple, ([id(value)],), [value.__defaults__, variables]
        if isinstance(value, FunctionType | BuiltinFunctionType | ModuleType | ModuleSubstitute):
            return tuple, ([getattr(value, "__name__", "")],)
        if isinstance(value, type) and value.__module__ == "__main__":
            attributes = [item for name, item in vars(value).items() if not name.startswith("_")]
            return (
                tuple,
                ([id(value)],),
                [item for item in attributes if not hasattr(item, "__get__")],
            )
        return NotImplemented


def compute_fingerprint(value: Any) -> bytes | None:
    """Return a digest of the state of `value`, or None if it is unreadable, as a generator's is."""
    stream = io.BytesIO()
    with suppress(Exception):  # pickling can run the reader's own methods
        _StatePickler(stream).dump([value])
        return hashlib.blake2b(stream.getbuffer()).digest()
    return None


def get_numpy_state() -> bytes:
    """Serialise NumPy's print options, error handling and global random generator."""
    return pickle.dumps((np.get_printoptions(), np.geterr(), np.random.get_state()))  # noqa: NPY002


def set_numpy_state(state: bytes) -> None:
    """Restore the result of `get_numpy_state`."""
    print_options, error_handling, random_state = pickle.loads(state)
    np.set_printoptions(**print_options)
    np.seterr(**error_handling)
    np.random.set_state(random_state)  # noqa: NPY002


@dataclass
class CacheEntry:
    """The effects of running a cell, or one statement of it."""

    signature: int  # of its code and the code that it depends on
    upstream_keys: set[Any]  # the entries whose values it may refer to
    values: dict[str, Any]
    deleted_names: set[str]
    numpy_state: bytes | None  # if the run changed it
    outputs: list[Output]

    def __post_init__(self) -> None:
        self.fingerprints = {name: compute_fingerprint(item) for name, item in self.values.items()}

    def find_mutated_names(self) -> set[str]:
        """Return the names whose values have changed since the run."""
        return {
            name
            for name, fingerprint in self.fingerprints.items()
            if fingerprint != compute_fingerprint(self.values[name])
        }

    def is_reusable(self, signature: int) -> bool:
        return (
            signature == self.signature
            and None not in self.fingerprints.values()
            and not self.find_mutated_names()
        )

    def restore(self, namespace: dict[str, Any]) -> None:
        """Apply the run's effects to `namespace`."""
        namespace.update(self.values)
        for name in self.deleted_names:
            namespace.pop(name, None)
        if self.numpy_state:
            set_numpy_state(self.numpy_state)
