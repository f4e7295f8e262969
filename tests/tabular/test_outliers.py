import numpy as np
import pytest

from nnbook.tabular.outliers import find_outliers

DISTRIBUTIONS = {
    "normal": lambda rng, size: rng.normal(50, 10, size),
    "log-normal": lambda rng, size: rng.lognormal(0, 1.5, size),
    "pareto": lambda rng, size: rng.pareto(1.5, size),
    "counts": lambda rng, size: rng.poisson(2, size).astype(float),
    "mostly zero": lambda rng, size: rng.exponential(5, size) * (rng.random(size) < 0.1),
    "binary": lambda rng, size: (rng.random(size) < 0.05).astype(float),
}


@pytest.mark.parametrize("size", [30, 300, 3000])
@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_genuine_tail_is_retained(name, size):
    rng = np.random.default_rng(0)
    assert np.mean([find_outliers(DISTRIBUTIONS[name](rng, size)).any() for _ in range(200)]) < 0.02


@pytest.mark.parametrize("errors", [[9_999_999], [-9_999_999], [9_999_999] * 3, [9e6, 8e6]])
@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_gross_errors_are_found(name, errors):
    y = DISTRIBUTIONS[name](np.random.default_rng(0), 1000)
    y[: len(errors)] = errors
    assert np.flatnonzero(find_outliers(y)).tolist() == list(range(len(errors)))


def test_misplaced_decimal_point_is_found():
    y = DISTRIBUTIONS["normal"](np.random.default_rng(0), 1000)
    y[7] = 500
    assert np.flatnonzero(find_outliers(y)).tolist() == [7]
