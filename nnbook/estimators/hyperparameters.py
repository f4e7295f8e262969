"""The valid values of the estimators' hyperparameters, and their valid combinations."""

from numbers import Integral, Real
from typing import Any

# scikit-learn's public check_scalar accepts NaN, and has no sets of options.
from sklearn.utils._param_validation import Interval, StrOptions, validate_parameter_constraints

from nnbook.core import ACTIVATIONS, SCHEDULES

COUNT = Interval(Integral, 1, None, closed="left")
NON_NEGATIVE = Interval(Real, 0, None, closed="left")
FRACTION = Interval(Real, 0, 1, closed="left")
CONSTRAINTS = {
    "hidden": [tuple, list],
    "activation": [StrOptions(set(ACTIVATIONS))],
    "optimizer": [StrOptions({"sgd", "adam", "lbfgs"})],
    "learning_rate": [Interval(Real, 0, None, closed="neither")],
    "epochs": [COUNT],
    "batch_size": [COUNT, StrOptions({"auto"}), None],
    "momentum": [FRACTION],
    "schedule": [StrOptions(set(SCHEDULES))],
    "l1": [NON_NEGATIVE],
    "l2": [NON_NEGATIVE, StrOptions({"auto"})],
    "weight_decay": [NON_NEGATIVE],
    "dropout": [FRACTION],
    "early_stopping": ["boolean"],
    "validation_fraction": [Interval(Real, 0, 1, closed="neither")],
    "patience": [COUNT],
    "n_starts": [COUNT],
    "standardize": ["boolean"],
    "outputs": [StrOptions({"all", "all_but_one"})],
}


def validate_hyperparameters(params: dict[str, Any], estimator_name: str, row_count: int) -> None:
    """Raise a ValueError that names an invalid parameter and its value."""
    validate_parameter_constraints(CONSTRAINTS, params, estimator_name)
    if not all(COUNT.is_satisfied_by(unit_count) for unit_count in params["hidden"]):
        raise ValueError(f"hidden must hold integers of at least 1, not {params['hidden']!r}.")
    if params["momentum"] and params["optimizer"] != "sgd":
        raise ValueError(
            f"momentum={params['momentum']!r} requires optimizer='sgd', "
            f"not {params['optimizer']!r}."
        )
    batch_size = params["batch_size"]
    lbfgs_conflicts = {
        "l1": params["l1"],
        "dropout": params["dropout"],
        "batch_size": COUNT.is_satisfied_by(batch_size) and batch_size < row_count,
        "weight_decay": params["weight_decay"],
        "schedule": params["schedule"] != "constant",
    }
    for name, is_conflict in lbfgs_conflicts.items():
        if is_conflict and params["optimizer"] == "lbfgs":
            raise ValueError(
                "L-BFGS minimises one smooth, fixed objective and chooses its own step sizes, so "
                f"it cannot be used with {name}={params[name]!r}. Use optimizer='adam'."
            )
