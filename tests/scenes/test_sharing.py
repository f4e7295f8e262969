import numpy as np
import pytest

from nnbook.scenes.sharing import make_bar_image, make_bars, moving_bar

VERTICAL_FILTER = np.array([-2, 0, 1, 0, 0, 1, 0, 0, 1, 0.0])  # a bias, then a filter
HORIZONTAL_FILTER = np.array([-2, 0, 0, 0, 1, 1, 1, 0, 0, 0.0])
CONV_WEIGHTS = np.array([VERTICAL_FILTER, HORIZONTAL_FILTER]), np.array([0, 1, -1.0])
DENSE_WEIGHTS = np.r_[0, make_bar_image(3, 2, True).ravel()][None], np.array([0, 1.0])


@pytest.mark.parametrize("is_upright", [True, False])
@pytest.mark.parametrize(("row", "column"), [(1, 1), (3, 2), (2, 6)])
def test_convolution_is_translation_invariant(row, column, is_upright):
    frame = moving_bar(row, column, is_upright, CONV_WEIGHTS, DENSE_WEIGHTS)
    assert frame.numbers["convolutional"] == (1 if is_upright else -1)
    assert frame.numbers["connected"] == np.sum(
        make_bar_image(row, column, is_upright) * make_bar_image(3, 2, True)
    )
    _, max_marker = frame.panels[1 if is_upright else 2].marks
    assert (max_marker.x, max_marker.y) == ([column], [-row])


def test_make_bars_matches_columns_and_targets():
    images, y = make_bars(50, [5], seed=0)
    assert ((images[:, :, 5].sum(axis=1) > 2) == (y == 1)).mean() > 0.9
    assert abs(images[:, :, :4].mean()) < 0.02


def test_make_bar_image_rejects_border_pixel():
    with pytest.raises(ValueError, match="from 1 to 6"):
        make_bar_image(0, 3, is_upright=True)
