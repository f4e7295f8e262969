import numpy as np

from nnbook.scenes.ramp import NOISE_SD, make_ramp, make_ramp_grid, ramp, split_ramp


def test_make_ramp_has_expected_range_and_noise():
    X, y = make_ramp(20_000)
    assert np.allclose([X.min(axis=0), X.max(axis=0)], [[-2, 0], [2, 4]], atol=0.01)
    assert np.isclose(np.std(y - ramp(X)), NOISE_SD, rtol=0.02)
    assert np.isclose(ramp(np.array([[1.0, 4.0]]))[0], 2.3)


def test_split_ramp_scales_by_training_statistics():
    split, (X, y) = split_ramp(), make_ramp()
    training_set = np.column_stack([split.X_train, split.y_train])
    assert np.allclose(training_set.mean(axis=0), 0) and np.allclose(training_set.std(axis=0), 1)
    assert np.allclose(split.X_mean + split.X_sd * split.X_held, X[800:])
    assert np.allclose(split.y_mean + split.y_sd * split.y_held, y[800:])


def test_ramp_grid_varies_x1_fastest():
    x1, x2, grid = make_ramp_grid(3)
    assert np.array_equal(grid.reshape(3, 3, 2)[2, 0], [x1[0], x2[2]])
