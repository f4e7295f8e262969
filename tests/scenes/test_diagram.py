from xml.etree import ElementTree

import numpy as np
import pytest

from nnbook.scenes import marks
from nnbook.scenes.diagram import network_panel
from nnbook.scenes.marks import Frame
from nnbook.scenes.rendering.svg import to_html

pytestmark = pytest.mark.filterwarnings("error")
WEIGHTS = [np.array([[0.5, -2.0], [0.0, 1.0]]), np.array([[1.0, 0.25, -1.0]])]


def test_diagram_has_edge_and_label_per_weight():
    panel = network_panel(WEIGHTS, edge_texts=True)
    root = ElementTree.fromstring(to_html(Frame([panel]), alt=""))
    weights = np.concatenate([layer.ravel() for layer in WEIGHTS])
    edges = root.findall(".//line")
    assert [marks.NEGATIVE in edge.get("style") for edge in edges] == list(weights < 0)
    widths = [float(edge.get("stroke-width")) for edge in edges]
    assert np.corrcoef(widths, abs(weights))[0, 1] == pytest.approx(1)
    assert {"0.50", "−2.00", "0.25", "x", "h₂", "f"} <= set(root.itertext())


def test_diagram_rejects_incompatible_shapes():
    with pytest.raises(ValueError, match="bias column"):
        network_panel([np.ones((2, 2)), np.ones((1, 2))])
