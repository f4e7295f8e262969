"""Chapter 2's equations and code, compared with SymPy derivations."""

import numpy as np
import sympy as sp

rho = sp.Symbol("rho")


def test_derivative_for_one_weight(load_definitions, assert_gradients, rng):
    y, h1, h2 = rng.normal(size=(3, 4))
    chapter = load_definitions(2, "residuals loss_at derivative_at", y=y, h1=h1, h2=h2)
    actual = np.array([chapter.derivative_at(0.7)])
    assert_gradients([actual], lambda v: chapter.loss_at(v[0]), [np.array([0.7])])


def test_each_step_scales_the_distance_to_the_minimum(load_definitions, parse_equation):
    v1, c, minimizer = sp.symbols("v1 c minimizer")
    gradient = sp.Lambda(v1, (c * (v1 - minimizer) ** 2 / 2).diff(v1))
    symbols = {"v_1": v1, "v_1^*": minimizer, "c": c, r"\rho": rho}
    assert sp.expand(parse_equation(2, "eq-descent-curvature", symbols) - gradient(v1)) == 0
    _, updated = load_definitions(2, "gradient_descent").gradient_descent(gradient, v1, rho, 1)
    assert sp.expand(parse_equation(2, "eq-descent-factor", symbols) - (updated - minimizer)) == 0


def test_squared_distance_from_the_gradient_step(parse_equation):
    gradient, step = sp.symarray("g", 3), sp.symarray("s", 3)
    symbols = {
        r"\lVert \mathbf{s} \rVert^2": step @ step,
        r"\nabla L^\top \mathbf{s}": gradient @ step,
        r"\lVert \nabla L \rVert^2": gradient @ gradient,
        r"\rho": rho,
    }
    expected = sum((step + rho * gradient) ** 2)
    assert sp.expand(parse_equation(2, "eq-descent-distance", symbols) - expected) == 0


def test_first_order_decrease_of_the_loss(parse_equation):
    a, b = sp.symbols("a b")
    loss = (1 - b * sp.tanh(a)) ** 2 / 2
    updated = loss.subs({a: a - rho * loss.diff(a), b: b - rho * loss.diff(b)}, simultaneous=True)
    symbols = {r"\rho": rho, r"\lVert \nabla L \rVert^2": loss.diff(a) ** 2 + loss.diff(b) ** 2}
    expected = rho * updated.diff(rho).subs(rho, 0)
    assert sp.expand(parse_equation(2, "eq-descent-fall", symbols) - expected) == 0


def test_optimal_learning_rate_for_two_curvatures(parse_equation):
    c1, c2 = sp.symbols("c1 c2", positive=True)
    (expected,) = sp.solve(sp.Eq(rho * c1 - 1, 1 - rho * c2), rho)
    symbols = {"c_1": c1, "c_2": c2, r"\approx 0.022": 1}
    assert sp.cancel(parse_equation(2, "ex-descent-best", symbols) - expected) == 0


def test_convexity_gap_of_a_square(parse_equation):
    a, b, t = sp.symbols("a b t")
    expected = (1 - t) * a**2 + t * b**2 - ((1 - t) * a + t * b) ** 2
    for index in range(3):
        actual = parse_equation(2, "ex-descent-convex", {"a": a, "b": b, "t": t}, index)
        assert sp.expand(actual - expected) == 0
