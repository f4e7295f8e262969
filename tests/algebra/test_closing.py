"""Chapter 9's equations and code, compared with SymPy derivations."""

import pytest
import sympy as sp

from nnbook.exercises.closing import best_share


@pytest.mark.parametrize("M", [2, 5])
def test_ambiguity_decomposition(parse_equation, M):
    y, f = sp.Symbol("y"), sp.symarray("f", M)
    mean = sum(f) / M
    symbols = {
        "M": M,
        r"\sum_m (y - f_m)^2": sum((y - f) ** 2),
        r"\sum_m (f_m - \bar f)^2": sum((f - mean) ** 2),
    }
    assert sp.expand(parse_equation(9, "eq-closing-ensemble", symbols) - (y - mean) ** 2) == 0


def test_optimal_blend_weight(parse_equation, rng):
    alpha = sp.Symbol("alpha")
    a, b = rng.integers(-9, 10, size=(2, 5))
    (expected,) = sp.solve(sum(((1 - alpha) * a + alpha * b) ** 2).diff(alpha), alpha)
    symbols = {r"\sum_i a_i (a_i - b_i)": a @ (a - b), r"\sum_i (a_i - b_i)^2": (a - b) @ (a - b)}
    assert parse_equation(9, "ex-closing-share", symbols) == expected
    assert best_share.solution(a, b) == pytest.approx(float(expected))
