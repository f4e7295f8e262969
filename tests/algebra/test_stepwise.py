"""Chapter 4's equations and code, compared with SymPy derivations."""

import pytest
import sympy as sp
from sympy.stats import E, Normal

from nnbook.core import Network
from nnbook.exercises.stepwise import absorb_scaling

s, K = sp.symbols("s K", positive=True)


def test_mean_square_of_a_weighted_sum(parse_equation):
    x = sp.symarray("x", 3)
    z = sum(Normal(f"w{k}", 0, s) * x_k for k, x_k in enumerate(x))
    symbols = {"K": 3, "s_w": s, r"\mathbb{E}[x^2]": x @ x / 3}
    assert sp.expand(parse_equation(4, "eq-stepwise-variance", symbols) - E(sp.expand(z**2))) == 0


def test_he_initialization_gives_relu_a_mean_square_of_one(load_definitions, parse_equation):
    z = sp.Symbol("z", real=True)
    density = sp.exp(-(z**2) / (2 * K * s**2)) / sp.sqrt(2 * sp.pi * K * s**2)
    (expected,) = sp.solve(sp.integrate(z**2 * density, (z, 0, sp.oo)) - 1, s)
    assert parse_equation(4, "eq-stepwise-he", {"K": K}) == expected**2

    chapter_weights, _ = load_definitions(4, "init_weights").init_weights(50, 2000, seed=0)
    for W in chapter_weights, Network([50, 2000, 1], rng=0).weights[0]:
        assert W[:, 1:].std() == pytest.approx(float(expected.subs(K, 50)), rel=0.01)


def test_first_layer_absorbs_standardization():
    W = sp.symarray("w", (2, 3))
    x, mean, sd = (sp.symarray(name, 2) for name in "xms")
    absorbed = absorb_scaling.solution(W, mean, sd)
    difference = absorbed @ [1, *x] - W @ [1, *(x - mean) / sd]
    assert list(map(sp.expand, difference)) == [0, 0]
