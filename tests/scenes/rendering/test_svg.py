"""Tests of the SVG elements that the renderer outputs."""

import base64
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from nnbook.scenes import marks
from nnbook.scenes.diagram import network_panel
from nnbook.scenes.marks import Frame, Panel
from nnbook.scenes.rendering.svg import to_html

pytestmark = pytest.mark.filterwarnings("error")
UNIT_AXES = {"x_range": (0, 1), "y_range": (0, 1), "axes": False}
WEIGHTS = [np.array([[0.5, -2.0], [0.0, 1.0]]), np.array([[1.0, 0.25, -1.0]])]


def render_panels(*panels, **frame_options):
    return ElementTree.fromstring(to_html(Frame(panels, **frame_options), alt="a picture"))


def make_all_marks(values, text="label"):
    x, grid = np.arange(len(values), dtype=float), np.tile(values, (2, 1))
    return [
        marks.Image(grid, (1, 2), (1, 2), label=text),
        marks.Image(grid, (1, 2), (1, 2), kind="diverging", label=text + "2"),
        marks.Image(np.dstack([grid, grid[::-1]]), (1, 2), (1, 2), kind="classes"),
        marks.Contours(x, [1, 2], grid, [0.5], label=text),
        marks.Line(x, values, label=text),
        marks.Points(values, values, shape="triangle", label=text),
        marks.Bars(x, values, label=text),
        marks.Segments(x, values, values, x, label=text),
        marks.Labels(x, values, [text] * len(x)),
        *(marks.Rule(y=value, label=text) for value in values),
    ]


def test_text_is_escaped():
    text = '<b>x</b> & "$a_$"'
    labels = dict.fromkeys(["title", "x_label", "y_label"], text)
    panel = Panel(make_all_marks([1.0], text), x_ticks={1: text}, y_ticks={1: text}, **labels)
    diagram = network_panel(WEIGHTS, inputs=[text], outputs=[text], layer_names=[text] * 3)
    root = ElementTree.fromstring(to_html(Frame([panel, diagram], text, warning=text), alt=text))
    assert root.find(".//b") is None
    assert root.find("*[@role='img']").get("aria-label") == text
    assert "".join(root.itertext()).count(text) == 15


@pytest.mark.parametrize("is_log", [False, True])
@pytest.mark.parametrize(
    "values",
    [
        [1, np.nan, np.inf, -np.inf, 2],
        [np.nan, np.nan],
        [1e308, -1e308, 1],
        [5e-324, 0],
        [7, 7],
        [1e15, 1e15 + 1],
        [-1, 0],
    ],
    ids=str,
)
def test_extreme_values_give_finite_coordinates(values, is_log):
    root = render_panels(Panel(make_all_marks(values), x_log=is_log, y_log=is_log))
    attributes = [
        value for element in root.iter() for name, value in element.attrib.items() if name != "href"
    ]
    assert not re.search(r"nan|inf", " ".join(attributes))


def test_empty_marks_and_frames_render():
    root = render_panels(
        Panel([marks.Line([], []), marks.Points([], []), marks.Labels([], [], [])])
    )
    assert root.find(".//circle") is None
    assert "".join(render_panels(warning="diverged").itertext()) == "diverged"


def test_point_position_follows_axes():
    panel = Panel([marks.Points([1], [10])], x_range=(4, 0), y_range=(1, 1e4), y_log=True)
    assert render_panels(panel).find(".//circle").attrib == {
        "cx": "75.00%",
        "cy": "75.00%",
        "r": "3",
    }


def test_line_breaks_at_nan():
    line = marks.Line([0, 0.25, 0.5, 1], [0, 1, np.nan, 0.5])
    path = render_panels(Panel([line], **UNIT_AXES)).find(".//path")
    assert path.get("d") == "M0.00 100.00L25.00 0.00M100.00 50.00"


def test_bar_starts_at_zero():
    bar = marks.Bars([0.5], [0.2], width=0.4)
    rect = render_panels(Panel([bar], **UNIT_AXES)).find(".//rect")
    assert [rect.get(name) for name in ("x", "y", "height")] == ["30.00%", "80.00%", "20.00%"]


def test_default_color_skips_used_colors():
    lines = [marks.Line([0, 1], [0, 1]), marks.Line([0, 1], [1, 0], color=marks.BLUE)]
    assert marks.ORANGE in render_panels(Panel(lines)).find(".//path").get("style")


def test_image_png_has_first_row_at_bottom():
    image = marks.Image([[-1, 0], [np.nan, 1]], (0, 1), (0, 1), kind="diverging")
    url = render_panels(Panel([image])).find(".//image").get("href")
    (missing, high), (low, zero) = imread(io.BytesIO(base64.b64decode(url.partition(",")[2])))
    assert missing[3] == zero[3] == 0 and low[3] == high[3] > 0.5
    assert high[2] > high[0] and low[0] > low[2]  # blue, and orange
