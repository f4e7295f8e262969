import threading

import ipywidgets
import numpy as np
import pandas as pd
import pytest

from nnbook.core.training import Diverged
from nnbook.live import live, still
from nnbook.live.page import KERNEL_ONLY_CLASS
from nnbook.scenes.marks import Frame


def make_slider(value=1):
    return ipywidgets.FloatSlider(value, max=100, description="Rate")


def get_html(figure):
    return "".join(child.value for child in figure.children[1:])


def generate_frames(rate, step_count=3):
    for step in range(step_count):
        yield Frame([], text=f"rate {rate}", numbers={"rate": rate, "step": step})


def test_live_displays_final_frame_and_updates_on_change():
    figure = live(generate_frames, {"rate": make_slider()}, given={"step_count": 5}, alt="Counting")
    assert figure.numbers == {"rate": 1, "step": 4}
    figure.controls["rate"].value = 2
    figure.wait()
    assert figure.numbers == {"rate": 2, "step": 4}
    assert "rate 2.0" in get_html(figure)


def test_live_passes_selected_python_value():
    received_values = []

    def draw_scene(layer_sizes):
        received_values.append(layer_sizes)
        return Frame([])

    dropdown = ipywidgets.Dropdown(options={"one": (8,), "two": (8, 8)}, description="Layers")
    figure = live(draw_scene, {"layer_sizes": dropdown}, alt="Nothing")
    dropdown.label = "two"
    figure.wait()
    assert received_values == [(8,), (8, 8)]


def test_control_changes_cancel_run_and_coalesce():
    start_event, resume_event, executed_rates = threading.Event(), threading.Event(), []

    def draw_scene(rate):
        executed_rates.append(rate)
        while rate == 2:
            start_event.set()
            resume_event.wait()
            yield Frame([])
        yield from generate_frames(rate)

    figure = live(draw_scene, {"rate": make_slider()}, alt="Counting")
    figure.controls["rate"].value = 2
    start_event.wait()
    for rate in range(3, 51):
        figure.controls["rate"].value = rate
    resume_event.set()
    figure.wait()
    assert executed_rates == [1, 2, 50]
    assert figure.numbers["rate"] == 50


def reject_high_rate(rate):
    if rate > 5:
        raise ValueError("<b>too fast</b>")
    return Frame([])


def test_live_propagates_initial_scene_error():
    with pytest.raises(ValueError, match="too fast"):
        live(reject_high_rate, {"rate": make_slider(9)}, alt="Nothing")


def test_scene_error_is_displayed_until_next_change():
    figure = live(reject_high_rate, {"rate": make_slider()}, alt="Nothing")
    figure.controls["rate"].value = 9
    with pytest.raises(ValueError, match="too fast"):
        figure.wait()
    assert "ValueError: &lt;b&gt;too fast" in get_html(figure)
    figure.controls["rate"].value = 2
    figure.wait()
    assert "too fast" not in get_html(figure)


def test_divergence_displays_last_frame_and_warning():
    def draw_scene(rate):
        yield from generate_frames(rate)
        raise Diverged("The loss is not finite.")

    figure = live(draw_scene, {"rate": make_slider()}, alt="Counting")
    assert figure.numbers["step"] == 2
    assert "The loss is not finite." in get_html(figure)


def test_live_rejects_control_without_description():
    with pytest.raises(ValueError, match=r"controls\['rate'\].description must be non-empty"):
        live(generate_frames, {"rate": ipywidgets.FloatSlider()}, alt="Counting")


@pytest.mark.parametrize(
    ("numbers", "is_portable"), [({"a": np.float32(1)}, True), (pd.Series({"a": 1.0}), False)]
)
def test_html_embeds_only_browser_loadable_objects(numbers, is_portable):
    figure = live(Frame, {}, given={"panels": [], "numbers": numbers}, alt="Nothing")
    html = figure._repr_mimebundle_()["text/html"]
    assert (KERNEL_ONLY_CLASS not in html) == ("data-spec" in html) == is_portable


def test_still_sets_aria_label():
    assert 'aria-label="Nothing &amp; more"' in still(Frame([]), alt="Nothing & more").data


def test_warning_is_a_status_region_above_the_panels():
    figure = live(Frame, {}, given={"panels": [], "warning": "Diverged."}, alt="Nothing")
    html = get_html(figure)
    assert html.index('role="status"') < html.index("Diverged.") < html.index('role="img"')
