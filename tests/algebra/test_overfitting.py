"""Chapter 6's equations and code, compared with SymPy derivations."""

from itertools import product

import numpy as np
import pytest
import sympy as sp
from sympy.stats import E, Normal

from nnbook.exercises.overfitting import ridge

lam, rho, s, N, q = sp.symbols("lambda rho s N q", positive=True)
w, a, y = sp.symbols("w a y", real=True)


def test_bias_variance_decomposition(parse_equation):
    target, mean, sd = *sp.symbols("target mean", real=True), sp.Symbol("sd", positive=True)
    error = target + Normal("noise", 0, s) - Normal("f", mean, sd)
    symbols = {
        r"\mathbb{E}[\varepsilon^2] \text{noise}": s**2,
        r"\mathbb{E}[(f - \bar f)^2] \text{variance.}": sd**2,
        r"\text{bias}^2": 1,  # An annotation beside the term.
        "f^*": target,
        r"\bar f": mean,
    }
    actual = parse_equation(6, "eq-overfitting-decomposition", symbols)
    assert sp.expand(actual - E(sp.expand(error**2))) == 0


def test_gradient_step_with_ridge_penalty_is_weight_decay(parse_equation):
    loss = sp.Function("L")(w)
    symbols = {"L": loss, r"\lambda": lam, r"\rho": rho, "w": w, r"\sum w^2": w**2}
    symbols[r"\frac{\partial L}{\partial w}"] = loss.diff(w)
    gradient = parse_equation(6, "eq-overfitting-ridge", symbols).diff(w)
    assert sp.expand(parse_equation(6, "eq-overfitting-ridge-gradient", symbols) - gradient) == 0
    assert sp.expand(parse_equation(6, "eq-overfitting-decay", symbols) - (w - rho * gradient)) == 0


def test_ridge_exercise_gradient(assert_gradients, rng):
    W = rng.normal(size=(2, 3))
    assert_gradients([ridge.solution(W, 0.3)[1]], lambda W: 0.3 / 2 * np.sum(W[:, 1:] ** 2), [W])


@pytest.mark.parametrize("value", [-3, -1, sp.Rational(-1, 2), 0, sp.Rational(2, 3), 1, 4])
def test_soft_threshold_minimizes_the_proximal_objective(load_definitions, parse_equation, value):
    symbols = {"w": w, "a": value, r"\rho": sp.Rational(1, 2), r"\lambda": 2, "|w|": abs(w)}
    objective = parse_equation(6, "eq-overfitting-proximal", symbols)
    # The minimizer is zero or a stationary point of one of the two quadratic pieces.
    candidates = [0, *(sp.solve(objective.subs(abs(w), side).diff(w), w)[0] for side in (w, -w))]
    expected = min(candidates, key=lambda candidate: objective.subs(w, candidate))
    actual = load_definitions(6, "soft_threshold").soft_threshold(float(value), 1.0)
    assert actual == pytest.approx(float(expected))


def test_expected_dropout_loss_of_a_linear_model_is_ridge(parse_equation):
    v, h = sp.symarray("v", 2), sp.symarray("h", 2)
    probabilities = {0: q, 1 / (1 - q): 1 - q}

    def compute_loss(mask):
        return (y - (v * h) @ mask) ** 2 / 2

    expected = sum(
        probabilities[m1] * probabilities[m2] * compute_loss([m1, m2])
        for m1, m2 in product(probabilities, repeat=2)
    )
    symbols = {"L": compute_loss([1, 1]), "q": q, r"\sum_p \overline{h_p^2} v_p^2": h**2 @ v**2}
    assert sp.cancel(parse_equation(6, "eq-overfitting-dropout-ridge", symbols) - expected) == 0


def test_optimal_ridge_penalty_for_one_weight(parse_equation):
    true_weight = sp.Symbol("true_weight", positive=True)
    (estimate,) = sp.solve((w**2 / 2 - a * w + lam / 2 * w**2).diff(w), w)
    estimate = estimate.subs(a, Normal("a", true_weight, s / sp.sqrt(N)))
    error = E(sp.expand((estimate - true_weight) ** 2))
    (optimum,) = sp.solve(sp.factor(error.diff(lam)), lam)
    symbols = {r"\lambda": lam, "w^{*2}": true_weight**2, "s": s, "N": N}
    assert sp.cancel(parse_equation(6, "ex-overfitting-shrink", symbols, 1) - error) == 0
    assert sp.cancel(parse_equation(6, "ex-overfitting-shrink", symbols) - optimum) == 0
