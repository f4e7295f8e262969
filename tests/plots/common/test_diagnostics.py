import matplotlib.pyplot as plt
import numpy as np

from nnbook import plots


def test_learning_curves_starts_at_epoch_one_and_labels_lines():
    plots.learning_curves({"_long": [3, 2, 1], "$a_$": [4, 2]}, levels={"floor": 0.5})
    ax = plt.gca()
    assert [list(line.get_xdata()) for line in ax.lines[:2]] == [[1, 2, 3], [1, 2]]
    assert [text.get_text() for text in ax.get_legend().texts] == ["_long", r"\$a_\$", "floor"]
    plt.gcf().canvas.draw()  # "$a_$" would raise here if it were parsed as mathtext


def test_predicted_against_observed_shares_limits():
    results = {"near": ([1, 2], [1.5, 2.5]), "far": ([1, 2], [0, 9])}
    plots.predicted_against_observed(results, quantity="$a_$")
    accurate_ax, inaccurate_ax = plt.gcf().axes
    assert np.array_equal(accurate_ax.collections[0].get_offsets(), [[1, 1.5], [2, 2.5]])
    assert accurate_ax.get_xlim() == accurate_ax.get_ylim() == inaccurate_ax.get_ylim()
    plt.gcf().canvas.draw()
