import pytest

from nnbook.scenes import backprop
from nnbook.scenes.rendering.svg import to_html


def test_two_passes_steps_are_distinct():
    frames = [backprop.two_passes(step, 2.0, 5.0) for step in range(backprop.UPDATE_STEP + 1)]
    assert len({frame.text for frame in frames}) == len(frames)
    assert len({repr(frame.panels) for frame in frames}) == len(frames)


@pytest.mark.parametrize(
    ("step", "text"),
    [
        (1, "z₁ = 0.5 + 1 × 2 + 0.5 × (−1) = 2, so h₁ = 2."),
        (3, "f = 1 + 1.5 × 2 + (−2) × 0.5 = 3."),
        (9, "δ₂ = −2 × (−2) × 1 = 4."),
    ],
)
def test_two_passes_text_shows_arithmetic(step, text):
    assert text in backprop.two_passes(step, 2.0, 5.0).text


def test_two_passes_hides_derivative_before_its_step():
    html_before, html_after = (
        to_html(backprop.two_passes(step, 2.0, 5.0), alt="") for step in (7, 8)
    )
    assert ">−6<" not in html_before and ">−6<" in html_after


def test_two_passes_renders_text_before_panels():
    html = to_html(backprop.two_passes(1, 2.0, 5.0), alt="")
    assert html.index("so h₁ = 2.") < html.index("<svg")


def test_inactive_unit_has_zero_delta():
    frame = backprop.two_passes(9, 4.0, 8.0)
    assert frame.numbers["delta2"] == 0 != frame.numbers["delta1"]
    assert "× 0 = 0. The unit is inactive" in frame.text
