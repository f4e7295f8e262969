import re
from itertools import product

import numpy as np
import pytest

from nnbook.core import GradientDescent, Network, Objective
from nnbook.scenes import clinic
from nnbook.scenes.marks import Frame
from nnbook.scenes.rendering.playback import Player, SceneSpec
from nnbook.scenes.rendering.svg import to_html


# The RMSEs are multiples of the unscaled data's irreducible error. No run is chaotic: a relative
# perturbation of 1e-9 in the initial weights changes them by less than 1e-4, so rounding
# differences between processors are far below the tolerance.
@pytest.mark.parametrize(
    ("fault", "initial_rmse", "training_rmse", "validation_rmse", "dead_unit_count"),
    [
        ("none", 12.74, 0.9565, 1.033, 0),
        ("unscaled input", 6699, 1.807, 1.911, 0),
        ("unscaled target", 1.260e6, 1.231e6, 1.176e6, 1),
        ("leaked target", 6.179, 0.1108, 0.1610, 0),
        ("equal weights", 5.310, 1.322, 1.409, 0),
        ("lost sign", 12.74, 3.450, 3.594, 8),
    ],
)
def test_fault_produces_expected_rmse_and_dead_units(
    fault, initial_rmse, training_rmse, validation_rmse, dead_unit_count
):
    *_, frame = clinic.train_with_fault(fault, "Adam", 0.01, 16, 200)
    errors = np.array([frame.numbers[name] for name in ("first", "training", "validation")])
    expected = [initial_rmse, training_rmse, validation_rmse]
    assert errors / clinic.healthy_rows().floor == pytest.approx(expected, rel=0.01)
    assert frame.numbers["dead"] == dead_unit_count


def test_equal_weights_preserve_symmetry():
    *_, frame = clinic.train_with_fault("equal weights", "Adam", 0.01, 16, 200)
    active_fractions = frame.panels[2].marks[0].y
    assert len(active_fractions) == 16 and np.ptp(active_fractions) == 0


def test_lost_sign_increases_training_error():
    *_, frame = clinic.train_with_fault("lost sign", "Adam", 0.01, 16, 200)
    training_curve = frame.panels[0].marks[0].y
    assert training_curve[-1] / training_curve.min() == pytest.approx(1.185, rel=0.01)


def test_lost_sign_negates_only_hidden_gradient():
    rows, network = clinic.healthy_rows(), Network([2, 4, 1], rng=0)
    layers = []
    for objective in Objective(network), clinic.LostSign(network):
        objective.load(rows.X, rows.y)
        layers.append(network.as_layers(objective.evaluate()[1]))
    (hidden, output), (faulty_hidden, faulty_output) = layers
    assert np.array_equal(faulty_hidden, -hidden) and np.array_equal(faulty_output, output)


def test_examine_warns_of_divergence_without_cause():
    objective = Objective(Network([2, 16, 1], rng=0))
    chart = clinic.examine(objective, GradientDescent(1.0), clinic.healthy_rows())
    assert chart.panels and chart.warning and "learning rate" not in chart.warning


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("fault", "optimizer"), list(product(clinic.FAULTS, ["Adam", "gradient descent"]))
)
def test_extreme_hyperparameters_render(fault, optimizer):
    constant_arguments = {"fault": fault, "optimizer": optimizer, "units": 64, "count": 10}
    player = Player(
        SceneSpec(clinic.train_with_fault, constant_arguments, {}, frozenset(), "A chart")
    )
    html = player.start({"learning_rate": 3.0}, seconds=np.inf)["html"]
    assert html.count("<svg") >= 3 and "nan%" not in html


def test_run_that_diverges_after_one_epoch_has_markers_and_short_text():
    arguments = {"fault": "unscaled input", "optimizer": "gradient descent", "units": 16}
    spec = SceneSpec(clinic.train_with_fault, arguments, {}, frozenset(), "A chart")
    *_, frame = spec.generate_frames({"learning_rate": 0.1, "count": 200})
    assert re.search(r"After 1 epoch the RMSE is [\d.]{1,4}×10", frame.text)
    html = to_html(Frame(frame.panels[:1]), alt="")
    positions = re.findall(r'<circle cx="(.+?)%" cy="(.+?)%"', html)
    assert len(positions) == 2
    assert all(0 < float(percent) < 100 for position in positions for percent in position)
