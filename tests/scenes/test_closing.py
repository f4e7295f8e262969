import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.pipeline import make_pipeline

from nnbook.encoding import PiecewiseLinearEncoder
from nnbook.scenes.closing import compute_mean_by_value, growing_ensemble, ramps_and_their_sum


@pytest.mark.parametrize("bins", [1, 5, 128])
def test_piecewise_linear_fit_matches_sklearn_pipeline(bins):
    rng = np.random.default_rng(0)
    x = rng.lognormal(size=300).round(1)
    y = np.sin(x) + rng.normal(0, 0.1, 300)
    model = make_pipeline(PiecewiseLinearEncoder(bins), LinearRegression())
    model.fit(x[::2, None], y[::2])

    frame = ramps_and_their_sum("x", bins, {"x": (x, y)})
    assert frame.numbers["held_out"] == pytest.approx(rmse(y[1::2], model.predict(x[1::2, None])))
    fit_line = frame.panels[1].marks[1]
    assert fit_line.y == pytest.approx(model.predict(fit_line.x[:, None]))


def test_compute_mean_by_value_groups_rows():
    actual = compute_mean_by_value(np.array([4, 2, 4]), np.array([1.0, 7.0, 2.0]))
    assert np.array_equal(actual, [[2, 4], [7, 1.5], [1, 2]])


def test_ensemble_averages_first_members():
    errors = np.array([[1.0, 3.0, 50.0], [-4.0, 0.0, 50.0]])
    frame = growing_ensemble(2, errors, np.array([9.0, 8.0, 7.0]), rival=7.5)
    _, members, average = frame.panels[0].marks
    assert (members.x.tolist(), members.y.tolist()) == ([1, 1, 2, 2], [1, 3, -4, 0])
    assert average.y.tolist() == [2, -2]
    assert frame.numbers == {"rmse": 8}
