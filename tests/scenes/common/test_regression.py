import numpy as np
import pytest

from nnbook.core import GradientDescent, Network, Objective, train
from nnbook.scenes.common.regression import compute_active_fractions, format_rmse, track_scores
from nnbook.scenes.ramp import split_ramp


def test_track_scores_spans_run_and_excludes_penalty():
    rows, network = split_ramp().rows(), Network([2, 3, 1], rng=0)
    run = train(Objective(network, l2=0.5), rows.X, rows.y, GradientDescent(0.05), 301)
    *_, scores = track_scores(network, run, 301, rows, rmse_scale=10)
    assert (scores.epochs[0], scores.epochs[-1]) == (0, 301) and len(scores.epochs) < 100
    for name, X, y in [("training", rows.X, rows.y), ("validation", rows.X_valid, rows.y_valid)]:
        rmse = np.sqrt(np.mean((network.predict(X)[:, 0] - y) ** 2))
        assert np.isclose(scores.get_latest()[name], 10 * rmse)


def test_track_scores_limits_interval_in_long_run():
    rows, network = split_ramp().rows(), Network([2, 3, 1], rng=0)
    *_, scores = track_scores(network, range(4000), 4000, rows)
    assert np.diff(scores.epochs).max() == 40


@pytest.mark.parametrize(
    ("value", "expected"),
    [(0.1234, "0.123"), (206155.3, "206,155"), (4.567e21, "4.57×10²¹"), (np.inf, "inf")],
)
def test_format_rmse(value, expected):
    assert format_rmse(value) == expected


def test_unit_is_inactive_at_zero():
    hidden_weights = np.array([[0.0, 1.0], [-9.0, 1.0], [9.0, 1.0]])
    network = Network.from_weights([hidden_weights, np.ones((1, 4))])
    X = np.array([[-1.0], [0.0], [1.0], [2.0]])
    assert list(compute_active_fractions(network, X)) == [0.5, 0, 1]
