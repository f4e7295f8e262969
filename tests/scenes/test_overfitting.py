import numpy as np
import pytest

from nnbook.scenes.overfitting import NOISE_SD, make_wave, tame_wave, wave
from nnbook.scenes.scoring import Rows

ROWS = Rows(*make_wave(20, seed=2), *make_wave(200, seed=100), NOISE_SD)


def compute_final_errors(units=32, penalty="ridge", strength=1e-5, dropout=0.0):
    *_, frame = tame_wave(ROWS, units, penalty, strength, dropout)
    training, validation, _ = frame.panels[1].marks
    return training.y[-1], validation.y[-1]


def test_wave_depends_only_on_first_feature():
    X, y = make_wave(5000, seed=0, inputs=3)
    assert np.isclose(np.std(y - wave(X[:, :1])), NOISE_SD, rtol=0.03)


@pytest.mark.parametrize(
    "regularizer",
    [{"strength": 3e-3}, {"penalty": "lasso", "strength": 1e-3}, {"dropout": 0.1}, {"units": 3}],
)
def test_regularizer_raises_training_and_lowers_validation_error(regularizer):
    baseline_errors, regularized_errors = (
        compute_final_errors(),
        compute_final_errors(**regularizer),
    )
    assert regularized_errors[0] > baseline_errors[0] and regularized_errors[1] < baseline_errors[1]


def test_lasso_and_ridge_differ():
    assert (
        compute_final_errors(strength=0.03, penalty="lasso")[0]
        > 1.2 * compute_final_errors(strength=0.03)[0]
    )
