import numpy as np
import pytest

from nnbook.scenes.rendering.axis import Axis, format_number

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("limits", "is_log", "expected"),
    [
        ((0, 1), False, "0 0.2 0.4 0.6 0.8 1"),
        ((-3000, 12000), False, "0 5,000 10,000"),
        ((1e-5, 0.1), True, "10⁻⁵ 10⁻⁴ 0.001 0.01 0.1"),
        ((1, 50), True, "1 2 5 10 20 50"),
    ],
)
def test_ticks_are_round_numbers(limits, is_log, expected):
    assert [
        text for _, text in Axis.fit([], limits, is_log, 0).compute_ticks(7)
    ] == expected.split()


@pytest.mark.parametrize("decades", [0.01, 0.5, 0.81, 0.9, 1.2, 2.4, 2.6, 3.9, 4.1, 9, 40])
@pytest.mark.parametrize("start", [-3.95, -0.45, 0.02])
@pytest.mark.parametrize("is_log", [False, True])
def test_short_axis_has_at_least_two_ticks(start, decades, is_log):
    assert 2 <= len(Axis(start, start + decades, is_log).compute_ticks(4)) <= 6


def test_format_number_is_compact():
    actual = [format_number(value) for value in (-2.5, 12000, 3e-5, 0.1 + 0.2, np.inf)]
    assert actual == ["−2.5", "12,000", "3×10⁻⁵", "0.3", "inf"]
