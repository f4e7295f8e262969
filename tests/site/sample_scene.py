"""The sample book's scene, in which specific slopes make it loop forever, diverge or raise."""

from itertools import count

from nnbook.core.training import Diverged
from nnbook.scenes.marks import Frame, Line, Panel

INFINITE_SLOPE, DIVERGING_SLOPE, RAISING_SLOPE = 7, 8, 9
run_counter = count(1)


def draw_line(x, slope, intercept):
    run_count = next(run_counter)
    if slope == RAISING_SLOPE:
        raise ValueError("<b>too steep</b>")
    for step in count() if slope == INFINITE_SLOPE else range(3):
        yield Frame(
            [Panel([Line(x, slope * x + intercept)], y_range=(0, 10))],
            text=f"slope {slope:g}, intercept {intercept}, step {step}",
            numbers={"slope": slope, "run_count": run_count},
        )
        if slope == DIVERGING_SLOPE:
            raise Diverged("The loss is not finite.")
