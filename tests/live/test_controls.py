import ipywidgets
import numpy as np
import pytest

from nnbook.live.controls import get_bounds, get_option_values

OPTIONS = {
    "values": [1, 2, 3],
    "two_character_strings": ["ab", "cd"],
    "pairs": [("one", 1), ["two", 2]],
    "mixed_length_tuples": [(8,), (8, 8)],
    "mapping": {"small": (4, 4), "large": (8, 8)},
    "array": np.array([0.1, 0.2]),
}


@pytest.mark.parametrize("name", OPTIONS)
@pytest.mark.parametrize(
    "widget_class", [ipywidgets.Dropdown, ipywidgets.SelectionSlider, ipywidgets.ToggleButtons]
)
def test_option_values_match_ipywidgets(widget_class, name):
    control = widget_class(options=OPTIONS[name])
    expected = []
    for index in range(get_bounds(control)[1] + 1):
        control.index = index
        expected.append(control.value)
    assert len(expected) > 1
    assert get_option_values(control) == expected


def test_option_values_support_iterators():
    assert get_option_values(ipywidgets.Dropdown(options=iter([1, 2, 3]))) == [1, 2, 3]
