"""Chapter 8's variances, compared with SymPy derivations from the scores' covariance matrix."""

import numpy as np
import pytest
import sympy as sp
from scipy.stats import norm

from nnbook.anova import compute_margin
from nnbook.exercises.race import paired_interval

sigma, omega = sp.symbols("sigma omega", positive=True)


def build_centering_matrix(size):
    return sp.eye(size) - sp.ones(size) / size


@pytest.mark.parametrize(("M", "B"), [(2, 3), (4, 5)])
def test_residual_degrees_of_freedom(parse_equation, rng, M, B):
    # For independent noise e, the expected value of |Ae|^2 is sigma^2 trace(A'A).
    A = sp.kronecker_product(build_centering_matrix(M), build_centering_matrix(B))
    scores = rng.integers(100, size=(M, B))
    residuals = A * sp.Matrix(scores.ravel())
    mse = residuals.dot(residuals) / (A.T * A).trace()

    symbols = {r"\sum_j \sum_b \hat{e}_{jb}^{2}": residuals.dot(residuals), "M": M, "B": B}
    assert parse_equation(8, "eq-race-mse", symbols) == mse
    assert compute_margin(scores, 0.05) == pytest.approx(
        norm.ppf(0.975) * np.sqrt(float(2 * mse / B))
    )


def test_standard_error_of_correlated_scores(parse_equation, rng):
    B = 20
    covariance = sigma**2 * ((1 - omega) * sp.eye(B) + omega * sp.ones(B))
    variance_of_mean = sum(covariance) / B**2
    for index in 1, 2:
        symbols = {r"\omega": omega, r"\sigma": sigma, "B": B}
        actual = parse_equation(8, "eq-race-correlated", symbols, index)
        assert sp.cancel(actual - variance_of_mean) == 0

    mean_sample_variance = sum(build_centering_matrix(B).multiply_elementwise(covariance)) / (B - 1)
    factor = sp.cancel(variance_of_mean / mean_sample_variance).subs(omega, sp.Rational(1, 10))
    scores = rng.normal(size=(2, B))
    lower, upper = paired_interval.solution(*scores)
    expected = 1.96 * np.std(scores[0] - scores[1], ddof=1) * np.sqrt(float(factor))
    assert (upper - lower) / 2 == pytest.approx(expected)
