import pytest

from nnbook.browser import plots as browser_plots
from nnbook.plots import show_table


@pytest.mark.parametrize("function", [show_table, browser_plots.show_table])
@pytest.mark.parametrize(
    ("by_rows", "expected"),
    [
        (False, [["RMSE", "a", "b"], ["x", "0.12", "2.57"]]),
        (True, [["RMSE", "x"], ["a", "0.12"], ["b", "2.57"]]),
    ],
)
def test_table_is_rounded_and_labelled(function, by_rows, expected, capsys):
    function({"a": {"x": 0.123}, "b": {"x": 2.567}}, by_rows=by_rows, digits=2, corner="RMSE")
    assert [line.split() for line in capsys.readouterr().out.splitlines()] == expected
