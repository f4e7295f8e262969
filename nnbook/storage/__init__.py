"""Save a fitted model, and load it again without running code from the file."""

from nnbook.storage.archive import FORMAT_VERSION, load_model, save_model
from nnbook.storage.trusted_types import TRUSTED_TYPES

__all__ = ["FORMAT_VERSION", "TRUSTED_TYPES", "load_model", "save_model"]
