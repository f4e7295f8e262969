import matplotlib.pyplot as plt
import pytest

from nnbook import plots


@pytest.mark.parametrize("panel_count", [1, 2, 3, 6])
def test_panels_removes_unused_axes(panel_count):
    assert plots.panels(panel_count) == plt.gcf().axes
    assert len(plt.gcf().axes) == panel_count
