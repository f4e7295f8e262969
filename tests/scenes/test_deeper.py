import numpy as np
import pytest

from nnbook.scenes.deeper import learn_ripple, ripple, ripple_rows, valley_race


@pytest.mark.parametrize("tilt", [0, 30])
def test_gradient_descent_matches_closed_form(tilt):
    theta = np.array([-2.5, 0.6]) * (1 - 0.03 * np.array([1, 50])) ** 60
    expected = (theta[0] ** 2 + 50 * theta[1] ** 2) / 2
    numbers = valley_race(0.03, 0.0, 0.1, tilt).numbers
    assert numbers["gradient descent"] == numbers["momentum"] == pytest.approx(expected)


def test_warning_names_diverged_optimizers():
    assert not valley_race(0.038, 0.7, 0.1, 0).warning
    assert "Diverged: gradient descent." in valley_race(0.05, 0.7, 0.1, 0).warning
    assert "gradient descent and momentum" in valley_race(0.08, 0.7, 0.1, 0).warning


def test_ripple_features_are_standardized():
    rows = ripple_rows()
    assert np.allclose(rows.X.mean(axis=0), 0, atol=0.1)
    assert np.allclose(rows.X.std(axis=0), 1, atol=0.05)
    assert np.isclose(np.std(rows.y - ripple(rows.X)), rows.floor, rtol=0.1)


def test_learn_ripple_depends_on_each_hyperparameter():
    def compute_metrics(layers=3, batch_size=32, optimizer="Adam"):
        *_, frame = learn_ripple(layers, batch_size, optimizer)
        return frame.numbers

    assert compute_metrics()["validation"] < 0.2
    for ablation_metrics in (
        compute_metrics(layers=1),
        compute_metrics(batch_size=800),
        compute_metrics(optimizer="gradient descent"),
    ):
        assert ablation_metrics["validation"] > 0.3
    assert compute_metrics(batch_size=256)["steps"] == 60 * 4
