import numpy as np
import pytest

from nnbook.scenes.luck import luck_of_the_draw

RNG = np.random.default_rng(0)
LOSSES = {"network": RNG.exponential(1, 5000), "XGBoost": RNG.exponential(1.2, 5000)}


@pytest.mark.parametrize("row_count", [40, 640])
def test_interval_width_matches_standard_error(row_count):
    numbers = luck_of_the_draw(row_count, LOSSES, root=False).numbers
    assert numbers["high"] - numbers["low"] == pytest.approx(
        2 * 1.96 / np.sqrt(row_count), rel=0.15
    )


def test_win_rate_increases_with_sample_size():
    small_sample_rate, large_sample_rate = (
        luck_of_the_draw(row_count, LOSSES, True).numbers["first_wins"] for row_count in (10, 640)
    )
    assert small_sample_rate < 0.8 and large_sample_rate > 0.98
