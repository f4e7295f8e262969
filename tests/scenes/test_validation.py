import numpy as np
import pytest

from nnbook.scenes.validation import ROW_COUNT, folds, grid


@pytest.mark.parametrize("n_folds", [2, 7, 10])
def test_folds_validate_each_row_once(n_folds):
    validation_points = folds(n_folds, 1, 1).panels[0].marks[1]
    assert sorted(validation_points.x) == list(range(1, ROW_COUNT + 1))
    assert np.ptp(np.bincount(validation_points.y)[1:]) <= 1


def test_folds_reshuffle_on_each_repeat():
    assert folds(5, 2, 1).text != folds(5, 2, 2).text
    assert folds(5, 2, 2).numbers == {"fit": 24, "validate": 6}


def test_folds_clamp_fold_number():
    assert folds(3, 9, 1).text == folds(3, 3, 1).text


def test_grid_averages_first_folds_of_slice():
    rmse = np.full((2, 2, 2, 3, 4), 300.0)
    rmse[1, 0, 1, 2] = [100, 200, 900, 900]
    frame = grid(rmse, [2, 8], [0.001, 0.01, 0.1], layers=1, dropout=True, n_folds=2)
    best_marker = frame.panels[0].marks[-1]
    assert (frame.numbers["lowest_shown"], best_marker.x, best_marker.y) == (150, [2], [1])
    other_frame = grid(rmse, [2, 8], [0.001, 0.01, 0.1], layers=2, dropout=True, n_folds=2)
    assert other_frame.numbers == {"lowest_shown": 300, "lowest": 150}
