"""Pin the behaviour of the private scikit-learn module that validates the hyperparameters."""

import numpy as np
import pytest
from sklearn.utils._param_validation import validate_parameter_constraints

from nnbook.estimators import NetworkClassifier
from nnbook.estimators.hyperparameters import CONSTRAINTS, COUNT


def test_every_parameter_but_the_seed_has_a_constraint():
    assert NetworkClassifier().get_params().keys() - CONSTRAINTS.keys() == {"random_state"}


def test_private_validator_names_parameter_and_value():
    with pytest.raises(ValueError, match="'l1' parameter of Model must be .* Got nan"):
        validate_parameter_constraints(CONSTRAINTS, {"l1": np.nan}, "Model")


def test_private_interval_tests_a_single_value():
    actual = [COUNT.is_satisfied_by(value) for value in (1, np.int64(3), 0, 1.5, None, "auto")]
    assert actual == [True, True, False, False, False, False]
