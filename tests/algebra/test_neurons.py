"""Chapter 1's equations and code, compared with SymPy derivations."""

import numpy as np
import pytest
import sympy as sp

from nnbook.core.activations import ACTIVATIONS
from nnbook.scenes.neurons import approximation

z = sp.Symbol("z", real=True)
LOGISTIC = 1 / (1 + sp.exp(-z))


@pytest.mark.parametrize(("name", "g"), [("logistic", LOGISTIC), ("tanh", sp.tanh(z))])
def test_core_activations_and_derivatives(name, g):
    points = np.linspace(-3, 3, 7)
    apply_activation, compute_derivative = ACTIVATIONS[name]
    h = apply_activation(points.copy())
    assert h == pytest.approx(sp.lambdify(z, g)(points))
    assert compute_derivative(h) == pytest.approx(sp.lambdify(z, g.diff(z))(points))


@pytest.mark.parametrize(("g", "index"), [(LOGISTIC, -3), (sp.tanh(z), -1)])
def test_printed_activations_and_derivatives(parse_equation, g, index):
    symbols = {"e": sp.E, "z": z, r"\sigma(z)": LOGISTIC, r"\tanh^2(z)": sp.tanh(z) ** 2}
    for label, expected in [("eq-neurons-activations", g), ("eq-neurons-derivatives", g.diff(z))]:
        actual = parse_equation(1, label, symbols, index)
        assert sp.cancel((actual - expected).rewrite(sp.exp)) == 0


def test_tanh_is_a_rescaled_logistic_function(parse_equation):
    symbols = {r"\sigma(2z)": LOGISTIC.subs(z, 2 * z), "e": sp.E, "z": z}
    for index in 3, 4:
        actual = parse_equation(1, "ex-neurons-logistic", symbols, index)
        assert sp.cancel((actual - sp.tanh(z)).rewrite(sp.exp)) == 0


@pytest.mark.parametrize("name", ["predict", "predict_with_loops"])
def test_network_without_activation_is_linear(load_definitions, name):
    predict = getattr(load_definitions(1, name, relu=lambda z: z), name)
    x, W, v = sp.symarray("x", 2), sp.symarray("w", (3, 3)), sp.symarray("v", 4)
    beta = v[1:] @ W
    assert sp.expand(predict(x, W, v) - (v[0] + beta[0] + beta[1:] @ x)) == 0


@pytest.mark.parametrize("unit_count", [1, 2, 5])
def test_maximum_interpolation_error_of_a_parabola(unit_count):
    x, spacing = sp.Symbol("x"), sp.Rational(1, unit_count)
    curve = sp.Lambda(x, 6 * (x - sp.Rational(1, 2)) ** 2)
    error = curve(0) + (curve(spacing) - curve(0)) * x / spacing - curve(x)
    (argmax,) = sp.solve(error.diff(x), x)
    actual = approximation("parabola", unit_count).numbers["gap"]
    assert actual == pytest.approx(float(error.subs(x, argmax)), rel=1e-3)
