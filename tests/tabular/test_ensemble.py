import numpy as np

from nnbook.core import squared_error
from nnbook.tabular.config import Config
from nnbook.tabular.ensemble import AveragingAdam, Task, fit_ensemble, predict_ensemble


def test_validation_outputs_are_out_of_fold():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(120, 30)), np.sort(rng.normal(size=120))
    task = Task(X, y, np.ones(120), [0] * 30, squared_error, np.zeros(1))
    ensemble, outputs = fit_ensemble(task, Config(), rng)
    assert np.corrcoef(outputs[:, 0], y)[0, 1] < 0.2
    assert np.corrcoef(predict_ensemble(ensemble, X)[:, 0], y)[0, 1] > 0.5
    assert squared_error(outputs.T, y)[0] == min(ensemble["validation_curve"])


def test_averaged_weights_are_closer_to_the_minimum_of_a_noisy_loss():
    rng, theta = np.random.default_rng(0), np.ones(200)
    optimizer = AveragingAdam(theta, Config())
    for _ in range(2000):
        optimizer.step(theta, theta + rng.normal(size=200), 0.1)
    assert np.linalg.norm(optimizer.average) < np.linalg.norm(theta) / 3
