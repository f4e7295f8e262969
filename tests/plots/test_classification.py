import matplotlib.pyplot as plt
import numpy as np

from nnbook.metrics import confusion_matrix
from nnbook.plots import classification


def test_confusion_matrices_puts_predictions_on_y_axis():
    classification.confusion_matrices({"": confusion_matrix(["a", "a"], ["b", "b"])})
    ax = plt.gca()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Actual", "Predicted")
    assert {text.get_position(): text.get_text() for text in ax.texts}[0, 1] == "2"


def test_confusion_matrices_escapes_mathtext():
    classification.confusion_matrices({"$a_$": confusion_matrix(["$a_$"], ["<b>x</b>"])})
    plt.gcf().canvas.draw()
    assert [label.get_text() for label in plt.gca().get_yticklabels()] == [r"\$a_\$", "<b>x</b>"]


def test_calibration_plots_frequency_against_mean_probability():
    forecast = ([False, False, False, True, True], [0.0, 0.1, 0.2, 0.1, 0.9])
    classification.calibration({"": forecast}, edges=[0, 0.3, 0.6, 1], event="rain")
    _diagonal, *points = plt.gca().lines
    np.testing.assert_allclose([point.get_xydata()[0] for point in points], [[0.1, 0.25], [0.9, 1]])
