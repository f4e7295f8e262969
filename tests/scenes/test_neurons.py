import numpy as np
import pytest

from nnbook.datasets.simulated import turbine_power
from nnbook.scenes import neurons
from nnbook.scenes.rendering.svg import to_html

TRUE_WEIGHTS = {"w10": -3.0, "w11": 1.0, "v1": 1.0, "w20": -12.0, "w21": 1.0, "v2": -1.0, "v0": 0.0}


def make_hinges_frame(**overrides):
    return neurons.hinges(*turbine_power(), **TRUE_WEIGHTS | overrides)


def test_true_weights_reach_irreducible_error():
    frame = make_hinges_frame()
    assert frame.numbers["rmse"] == pytest.approx(0.3, abs=0.05)
    assert "kink at 3.0 m/s" in frame.text and "kink at 12.0 m/s" in frame.text


@pytest.mark.parametrize("name", TRUE_WEIGHTS)
def test_perturbing_any_weight_increases_rmse(name):
    assert make_hinges_frame(**{name: TRUE_WEIGHTS[name] + 1}).numbers["rmse"] > 0.6


def test_terms_sum_to_prediction():
    terms_panel, sum_panel = make_hinges_frame(v0=2.0, w21=-0.5, w20=4.0).panels
    first_term, second_term, bias = terms_panel.marks
    assert np.allclose(first_term.y + second_term.y + bias.y, sum_panel.marks[-1].y)


def test_zero_weight_unit_is_constant():
    assert "Unit 1 is constant." in make_hinges_frame(w11=0.0).text


@pytest.mark.parametrize("curve", neurons.CURVES)
def test_approximation_interpolates_knots_and_converges(curve):
    coarse_frame, fine_frame = neurons.approximation(curve, 1), neurons.approximation(curve, 40)
    network_line = fine_frame.panels[0].marks[-2]
    assert np.allclose(network_line.y[1:-1], neurons.CURVES[curve](np.linspace(0, 1, 41)))
    assert fine_frame.numbers["gap"] < coarse_frame.numbers["gap"] / 10


def test_diagram_labels_weights_with_subscripts():
    html = to_html(neurons.labelled_network(), alt="")
    assert all(name in html for name in ["w₂₀", "w₂₁", "w₂₂", "v₀", "v₃"])
