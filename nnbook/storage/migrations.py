"""Convert what older libraries stored to what the installed ones expect.

Each migration tests for the old layout, not for a version, so it leaves a current file unchanged.
"""

import inspect
import io
import json
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import (
    LogisticRegression,
    LogisticRegressionCV,
    SGDClassifier,
    SGDRegressor,
)
from sklearn.svm import SVC, SVR, NuSVC, NuSVR, OneClassSVM
from sklearn.tree import BaseDecisionTree, DecisionTreeRegressor

# The oldest and newest scikit-learn series whose files are known to predict the same.
VERIFIED_SKLEARN = ((1, 8), (1, 10))

# The values that scikit-learn 1.8 and 1.9 used for a parameter whose default was "warn".
_WARN_DEFAULTS = {
    "alphas": 100,
    "copy": False,
    "init": "random",
    "l1_ratios": (0.0,),
    "n_init": 4,
    "quantile_method": "linear",
    "use_legacy_attributes": True,
}


def iterate_nodes(schema: Any) -> Iterator[dict[str, Any]]:
    """Yield the description of every object in a skops schema."""
    if isinstance(schema, dict):
        if isinstance(schema.get("__loader__"), str):
            yield schema
        schema = list(schema.values())
    if isinstance(schema, list):
        for child in schema:
            yield from iterate_nodes(child)


def migrate_archive(members: dict[str, bytes]) -> bytes:
    """Return an archive of ``members``, with the changes that must precede construction."""
    schema = json.loads(members["schema.json"])
    for node in iterate_nodes(schema):
        if node["__module__"] == "_loss":  # scikit-learn 1.8's name for this extension module
            node["__module__"] = "sklearn._loss._loss"
        elif node["__module__"] == "sklearn.linear_model._passive_aggressive":  # removed in 1.10
            node["__module__"] = SGDClassifier.__module__
            node["__class__"] = node["__class__"].replace("PassiveAggressive", "SGD")
    members = members | _migrate_trees(schema, members)
    members["schema.json"] = json.dumps(schema).encode()
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _migrate_trees(schema: dict[str, Any], members: dict[str, bytes]) -> dict[str, bytes]:
    """Add scikit-learn 1.10's categorical fields to ``schema``, and return the changed members."""
    converted = {}
    old_trees = [
        node
        for node in iterate_nodes(schema)
        if node["__loader__"] == "TreeNode" and len(node["__reduce__"]["args"]["content"]) == 3
    ]
    if old_trees:
        # A fitted tree is the public source of the dtype, and of the codes of split_kind.
        template = DecisionTreeRegressor().fit([[0], [1]], [0, 1]).tree_.__getstate__()["nodes"]
        numeric_kind, leaf_kind = template["split_kind"][:2]
    for tree in old_trees:
        arguments = tree["__reduce__"]["args"]["content"]
        feature_count = int(arguments[0]["content"])
        name = f"n_categories-{feature_count}.npy"
        converted[name] = _encode_array(np.full(feature_count, -1, np.intp))  # -1 means numeric
        array = {"__class__": "ndarray", "__module__": "numpy", "__loader__": "NdArrayNode"}
        arguments.append(array | {"type": "numpy", "file": name})

        name = tree["content"]["content"]["nodes"]["file"]
        old_nodes = np.load(io.BytesIO(members[name]))
        nodes = np.zeros(len(old_nodes), template.dtype)
        for field in old_nodes.dtype.names:
            nodes[field] = old_nodes[field]
        nodes["split_kind"] = np.where(nodes["left_child"] == -1, leaf_kind, numeric_kind)
        converted[name] = _encode_array(nodes)
    return converted


def _encode_array(array: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def migrate_estimator(estimator: BaseEstimator) -> None:
    """Add the parameters and fitted attributes that are newer than the file, in place."""
    state = vars(estimator)
    for name, value in _WARN_DEFAULTS.items():
        if isinstance(state.get(name), str) and state[name] == "warn":
            n_alphas = state.get("n_alphas") if name == "alphas" else None
            state[name] = n_alphas if isinstance(n_alphas, int) else value
    if isinstance(estimator, BaseDecisionTree) and "tree_" in state:
        state.setdefault("is_categorical_", None)
    if "estimators_" in state and "_n_samples_bootstrap" in state:  # a forest
        state.setdefault("is_categorical_", None)
        state.setdefault("_sample_weight", None)  # 1.8 drew its bootstrap samples uniformly
    if isinstance(estimator, SVC | NuSVC | SVR | NuSVR | OneClassSVM) and "support_" in state:
        state.setdefault("_effective_probability", bool(state["probability"]))
    if isinstance(estimator, LogisticRegression | LogisticRegressionCV):
        _migrate_logistic_regression(state)
    if isinstance(estimator, SGDClassifier | SGDRegressor) and "C" in state:  # passive-aggressive
        state["learning_rate"] = "pa2" if state["loss"].startswith("squared_") else "pa1"
        state.update(loss=state["loss"].removeprefix("squared_"), eta0=state.pop("C"))
    # XGBoost's classes inherit most of their parameters.
    for base in type(estimator).__mro__:
        if issubclass(base, BaseEstimator):
            for name, parameter in inspect.signature(base).parameters.items():
                if parameter.default is not parameter.empty:
                    state.setdefault(name, parameter.default)


def _migrate_logistic_regression(state: dict[str, Any]) -> None:
    """Express the removed ``penalty`` in other parameters, and rename ``C_`` and ``Cs_``."""
    penalty = state.pop("penalty", "deprecated")
    if penalty is None:
        state["C"] = np.inf
    elif penalty in ("l1", "l2"):
        ratio = float(penalty == "l1")
        state.update({"l1_ratios": (ratio,)} if "Cs" in state else {"l1_ratio": ratio})
    for old_name, alpha_name in [("C_", "alpha_"), ("Cs_", "alphas_")]:
        if old_name in state:
            state[f"_{old_name}"] = state.pop(old_name)
            state[alpha_name] = 1 / state[f"_{old_name}"]
