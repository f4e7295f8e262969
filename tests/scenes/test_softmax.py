import numpy as np
import pytest
from scipy.special import softmax

from nnbook.scenes.softmax import decision_regions, logits_to_probabilities


@pytest.mark.parametrize("shift", [-4, 0, 4])
def test_softmax_is_shift_invariant(shift):
    frame = logits_to_probabilities(2, 1, -1, shift)
    logits, probabilities = (panel.marks[0].y for panel in frame.panels)
    np.testing.assert_allclose(logits, np.array([2, 1, -1]) + shift)
    np.testing.assert_allclose(probabilities, softmax([2, 1, -1]))


def test_pinwheel_requires_hidden_units():
    *_, linear_frame = decision_regions(units=0, twist=0.75)
    first_frame, *_, last_frame = decision_regions(units=8, twist=0.75)
    assert linear_frame.numbers["accuracy"] < 0.6 < 0.95 < last_frame.numbers["accuracy"]
    assert last_frame.numbers["held_out"] < first_frame.numbers["held_out"] / 5


def test_decision_regions_match_class_labels():
    *_, frame = decision_regions(units=8, twist=0.5)
    image, *class_points = frame.panels[0].marks
    axis = np.linspace(*image.x_range, len(image.values))
    for c, points in enumerate(class_points):
        column, row = (
            np.abs(axis - values[:, None]).argmin(axis=1) for values in (points.x, points.y)
        )
        assert np.mean(image.values[row, column].argmax(axis=1) == c) > 0.9
