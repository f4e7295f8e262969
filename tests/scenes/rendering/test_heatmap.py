import numpy as np
import pytest

from nnbook.scenes.rendering import heatmap

pytestmark = pytest.mark.filterwarnings("error")


def test_radial_contour_is_circle():
    x = np.linspace(-2, 2, 40)
    segments = heatmap.compute_contour_segments(x, x, np.hypot(*np.meshgrid(x, x)), 1.5)
    assert np.linalg.norm(segments, axis=-1) == pytest.approx(1.5, abs=0.01)
    length = np.linalg.norm(segments[:, 0] - segments[:, 1], axis=-1).sum()
    assert length == pytest.approx(3 * np.pi, rel=0.01)
