import numpy as np
import pytest

from nnbook.core import Diverged
from nnbook.scenes.stepwise import learn_ramp

DEFAULT_ARGUMENTS = {
    "units": 8,
    "learning_rate": 0.1,
    "epochs": 500,
    "seed": 0,
    "linear_rmse": 0.14,
}


def compute_last_frame(**overrides):
    *_, frame = learn_ramp(**{**DEFAULT_ARGUMENTS, **overrides})
    return frame


def test_fitted_contours_match_true_surface():
    frame = compute_last_frame()
    true_contours, fitted_contours = frame.panels[1].marks
    assert np.median(abs(true_contours.values - fitted_contours.values)) < 0.05
    assert 0.09 < frame.numbers["validation"] < 0.13


@pytest.mark.parametrize(
    "overrides", [{"units": 1}, {"learning_rate": 0.01}, {"epochs": 100}, {"seed": 1}]
)
def test_each_control_changes_result(overrides):
    assert compute_last_frame(**overrides).numbers != compute_last_frame().numbers


def test_high_learning_rate_causes_dead_units_or_divergence():
    assert "Dead units: 8 of 8" in compute_last_frame(learning_rate=1.0).text
    with pytest.raises(Diverged):
        compute_last_frame(learning_rate=2.0)


def test_run_that_ends_worse_warns_and_stays_in_view():
    *earlier_frames, frame = learn_ramp(**{**DEFAULT_ARGUMENTS, "learning_rate": 2.0, "seed": 1})
    assert "ended worse than it began" in frame.warning
    assert frame.panels[0].y_range[1] > frame.numbers["training"] > 2
    assert not any(earlier_frame.warning for earlier_frame in earlier_frames)
    assert not compute_last_frame().warning
