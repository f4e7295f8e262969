import numpy as np
import pytest

from nnbook.datasets.simulated import house_electricity
from nnbook.scenes import descent
from nnbook.scenes.rendering.svg import to_html
from nnbook.scenes.shallow import backward, forward, loss

x, y = house_electricity()


def test_bowl_matches_network_gradient_descent():
    X, W, v = x[:, None], np.array([[15.0, -1], [-22, 1]]), np.array([10.0, 3, 4])
    for _ in range(descent.STEP_COUNT):
        v[1:] -= 0.002 * backward(X, y, v, *forward(X, W, v))[1][1:]
    frame = descent.bowl(x, y, 0.002, 3, 4)
    assert frame.numbers["loss"] == pytest.approx(loss(y, forward(X, W, v)[2]))


@pytest.mark.parametrize(
    ("rho", "is_convergent", "has_warning"),
    [(0.001, False, False), (0.02, True, False), (0.034, False, True)],
)
def test_bowl_convergence_depends_on_learning_rate(rho, is_convergent, has_warning):
    frame = descent.bowl(x, y, rho, -1, 0)
    assert (np.isfinite(frame.numbers["arrival"]), bool(frame.warning)) == (
        is_convergent,
        has_warning,
    )
    assert "nan" not in to_html(frame, alt="")


@pytest.mark.parametrize("rho", [0.031, 0.032, 0.034])
@pytest.mark.parametrize("v1", [-1, 1.1, 1.2, 1.3])
def test_bowl_draws_divergence_from_every_start(rho, v1):
    frame = descent.bowl(x, y, rho, v1, 0)
    path, losses = frame.panels[0].marks[2], frame.panels[1].marks[1].y
    assert frame.warning
    assert abs(path.x[-1] - path.x[-2]) > 1
    assert losses[-1] > 1.5 * losses.min()
    assert f"After {len(losses) - 1} steps" in frame.text


@pytest.mark.parametrize(
    ("initial_theta", "expected"), [((2, 5), (1, 4)), ((6, 9.5), (7, 8.6)), ((0, 10), (1, 8.6))]
)
def test_local_minimum_depends_on_initialization(initial_theta, expected):
    numbers = descent.valleys(*initial_theta).numbers
    assert (numbers["rise"], numbers["fall"]) == pytest.approx(expected, abs=0.1)


def test_contour_minimum_matches_final_loss():
    frame = descent.valleys(2, 5)
    contours = frame.panels[0].marks[1]
    row, column = np.unravel_index(contours.values.argmin(), contours.values.shape)
    assert (contours.x[column], contours.y[row]) == (1, 4)
    assert contours.values.min() == pytest.approx(frame.numbers["loss"], abs=1e-3)
