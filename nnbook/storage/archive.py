"""Write and read the model archive: skops's members, and the versions that wrote them."""

import copy
import io
import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import sklearn
import skops.io
import xgboost
from sklearn.base import BaseEstimator
from sklearn.cluster import Birch
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted
from skops.io.exceptions import UnsupportedTypeException

from nnbook import __version__
from nnbook.files import write_atomically
from nnbook.notices import notify
from nnbook.storage.migrations import (
    VERIFIED_SKLEARN,
    iterate_nodes,
    migrate_archive,
    migrate_estimator,
)
from nnbook.storage.trusted_types import TRUSTED_TYPES

FORMAT_VERSION = 1
_METADATA_MEMBER = "nnbook.json"


def save_model(model: Any, path: str | Path, *, overwrite: bool = False) -> Path:
    """Save a fitted model in the skops format.

    Parameters
    ----------
    model : estimator
        One of this package's estimators, or one from scikit-learn or XGBoost, alone or in a
        pipeline. Of a fitted search, ``best_estimator_`` is saved.
    path : str or Path
        The output path. The usual extension is ``.skops``.
    overwrite : bool, default False
        Whether to replace an existing file. It is replaced only once the new one is complete.

    Returns
    -------
    Path
        The file written.

    Raises
    ------
    FileExistsError
        If the file exists and ``overwrite`` is false.
    ValueError
        If the model is not fitted, or contains an object that `load_model` would refuse, such as
        your own function.
    """
    model = getattr(model, "best_estimator_", model)
    check_is_fitted(model)
    try:
        content = skops.io.dumps(_copy_for_storage(model), compression=ZIP_DEFLATED)
        untrusted = _list_untrusted_types(content)
    except (UnsupportedTypeException, TypeError, RecursionError) as error:
        raise ValueError(f"This model cannot be saved: {error}") from error
    if untrusted:
        raise ValueError(
            f"This model was not saved, because load_model would refuse it: it holds {untrusted}. "
            "A file stores no code, and may name only the types and functions that skops trusts "
            "and those in nnbook.storage.TRUSTED_TYPES."
        )
    metadata = {
        "format": FORMAT_VERSION,
        "nnbook": __version__,
        "scikit-learn": sklearn.__version__,
        "xgboost": xgboost.__version__,
    }
    buffer = io.BytesIO(content)
    with ZipFile(buffer, "a") as archive:
        archive.writestr(_METADATA_MEMBER, json.dumps(metadata, indent=1))
    return write_atomically(path, buffer.getvalue(), overwrite=overwrite)


def load_model(path: str | Path) -> Any:
    """Load a model that `save_model` wrote.

    The file holds data and the names of types, never code, and only a fixed list of types is
    built. Array contents are not validated: a modified file can still give wrong predictions or
    crash the process. Models saved with older libraries are migrated.

    Parameters
    ----------
    path : str or Path
        The saved model.

    Returns
    -------
    estimator
        The model, ready to predict.

    Raises
    ------
    ValueError
        If the file is damaged, is not a saved model, names an untrusted type, or requires a newer
        nnbook or XGBoost.
    """
    path = Path(path).expanduser()
    content = path.read_bytes()
    try:
        with ZipFile(io.BytesIO(content)) as archive:  # read() verifies each checksum
            members = {member.filename: archive.read(member) for member in archive.infolist()}
        metadata = json.loads(members[_METADATA_MEMBER])
        upgrade_reason = _find_upgrade_reason(metadata, members)
        if not upgrade_reason:
            is_verified = _is_verified(metadata["scikit-learn"])
            content = migrate_archive(members)
            untrusted = _list_untrusted_types(content)
    except MemoryError:
        raise
    except Exception as error:  # zipfile and its codecs raise many types for a corrupt header
        raise ValueError(
            f"{path.name} is damaged, or was not written by save_model ({error!r})."
        ) from error
    if upgrade_reason:
        raise ValueError(f"{path.name} was saved {upgrade_reason}")
    if untrusted:
        raise ValueError(
            f"{path.name} was not loaded: it holds {untrusted}, which nnbook {__version__} does "
            "not trust. If a later nnbook saved it, upgrade nnbook."
        )
    saved_version = metadata["scikit-learn"]
    try:
        with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
            model = _restore_estimators(skops.io.loads(content, trusted=list(TRUSTED_TYPES)))
    except MemoryError:
        raise
    except Exception as error:
        raise ValueError(
            f"{path.name} was saved with scikit-learn {saved_version}, and nnbook {__version__} "
            f"cannot rebuild it with scikit-learn {sklearn.__version__} ({error!r}). "
            "Upgrade nnbook and its libraries."
        ) from error
    if not is_verified:
        notify(
            f"{path.name} was saved with scikit-learn {saved_version}, and nnbook {__version__} "
            f"has not been tested on reading such files with {sklearn.__version__}. Check its "
            "predictions on known rows, or upgrade nnbook and scikit-learn."
        )
    return model


def _parse_version(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


def _is_verified(saved_version: str) -> bool:
    """Whether the installed scikit-learn is known to read the files of ``saved_version``."""
    saved, installed = _parse_version(saved_version)[:2], _parse_version(sklearn.__version__)[:2]
    oldest, newest = VERIFIED_SKLEARN
    return saved == installed or oldest <= saved <= installed <= newest


def _find_upgrade_reason(metadata: dict[str, Any], members: dict[str, bytes]) -> str | None:
    """Describe what is too old to read the file, if anything is."""
    if metadata["format"] > FORMAT_VERSION:
        return (
            f"by nnbook {metadata['nnbook']}, in a format newer than nnbook {__version__} can "
            "read. Upgrade nnbook."
        )
    saved_version = metadata["xgboost"]
    if _parse_version(saved_version) > _parse_version(xgboost.__version__) and any(
        node["__module__"].startswith("xgboost.")
        for node in iterate_nodes(json.loads(members["schema.json"]))
    ):
        return (
            f"with XGBoost {saved_version}, whose models the installed {xgboost.__version__} may "
            f'misread. Upgrade it: pip install "xgboost>={saved_version}"'
        )
    return None


def _list_untrusted_types(content: bytes) -> str:
    names = skops.io.get_untrusted_types(data=content)
    return ", ".join(name for name in names if name not in TRUSTED_TYPES)


def _copy_for_storage(model: Any) -> Any:
    """Return a copy of ``model`` in which each component has a storable equivalent."""
    model = copy.deepcopy(model)
    for estimator in _iterate_estimators(model, set()):
        state = vars(estimator)
        if isinstance(state.get("_Booster"), xgboost.Booster):
            # UBJSON is stable across versions. The default snapshot is not.
            state["_Booster"] = state["_Booster"].save_raw("ubj")
        elif isinstance(estimator, Pipeline):
            estimator.steps = [
                (name, getattr(step, "best_estimator_", step)) for name, step in estimator.steps
            ]
        elif isinstance(estimator, ColumnTransformer):
            for name in state.keys() & {"transformers", "transformers_", "_columns"}:
                state[name] = _convert_indexes(state[name])
        elif isinstance(estimator, Birch):
            raise TypeError("Birch's tree has circular references, which skops cannot store.")
    return model


def _convert_indexes(value: Any) -> Any:
    """Replace each `pandas.Index` in nested lists and tuples with a list."""
    if isinstance(value, pd.Index):
        return value.tolist()
    return type(value)(map(_convert_indexes, value)) if type(value) in (list, tuple) else value


def _restore_estimators(model: Any) -> Any:
    """Migrate every estimator in ``model``, and rebuild XGBoost's boosters."""
    for estimator in _iterate_estimators(model, set()):
        migrate_estimator(estimator)
        if isinstance(raw_booster := vars(estimator).get("_Booster"), bytearray):
            parameters = {"nthread": estimator.n_jobs or 0}
            estimator._Booster = xgboost.Booster(parameters, model_file=raw_booster)
    return model


def _iterate_estimators(value: Any, visited_ids: set[int]) -> Iterator[Any]:
    """Yield each estimator that is reachable from ``value``, once, before its components."""
    if isinstance(value, BaseEstimator):
        if id(value) in visited_ids:
            return
        visited_ids.add(id(value))
        yield value
    if isinstance(value, dict):
        children = list(value.values())
    elif isinstance(value, list | tuple):
        children = list(value)
    elif isinstance(value, np.ndarray):
        children = list(value.flat) if value.dtype == object else []
    elif isinstance(value, BaseEstimator) or type(value).__module__ == "sklearn.calibration":
        children = list(vars(value).values())
    else:
        return
    for child in children:
        yield from _iterate_estimators(child, visited_ids)
