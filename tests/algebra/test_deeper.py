"""Chapter 5's equations and code, compared with SymPy derivations."""

from itertools import pairwise

import numpy as np
import pytest
import sympy as sp

from nnbook.core import Adam, GradientDescent, Network, Objective
from nnbook.exercises.deeper import momentum_step

a, d, mu, rho, beta = sp.symbols("a d mu rho beta", positive=True)


@pytest.mark.parametrize("implementation", ["chapter", "core"])
def test_deep_network_gradients(
    load_definitions, assert_gradients, apply_relu, rng, implementation
):
    X, y = rng.normal(size=(3, 2)), rng.normal(size=3)
    weights = [
        rng.normal(0.3, size=(unit_count, 1 + input_count))
        for input_count, unit_count in pairwise([2, 3, 2, 1])
    ]

    def compute_loss(*weights):
        H = X
        for W in weights:
            Z = W[:, 0] + H @ W[:, 1:].T
            H = apply_relu(Z)
        return sum((y - Z[:, 0]) ** 2) / (2 * len(y))

    if implementation == "chapter":
        chapter = load_definitions(5, "with_ones forward backpropagate compute_gradients")
        actual = chapter.compute_gradients(X, y, weights)
    else:
        objective = Objective(Network.from_weights(weights))
        objective.load(X, y)
        actual = objective.network.as_layers(objective.evaluate()[1])
    assert_gradients(actual, compute_loss, weights)


@pytest.mark.parametrize("sign", [1, -1], ids=["constant", "alternating"])
def test_steady_state_velocity(parse_equation, sign):
    u = sp.Symbol("u")
    symbols = {r"\mu": mu, r"\mathbf{u}": sign * u, r"\mathbf{d}^{(t)}": d}
    (velocity,) = sp.solve(parse_equation(5, "eq-deeper-momentum", symbols, 1) - u, u)

    optimizer, theta = GradientDescent(1.0, momentum=0.7), np.zeros(1)
    for step_index in range(101):
        optimizer.step(theta, np.array([2.0 * sign**step_index]), 1.0)
    assert optimizer.velocity[0] == pytest.approx(float(velocity.subs({mu: 0.7, d: 2})))


def test_momentum_stability_limit(parse_equation):
    u, theta = sp.symbols("u theta")
    step = sp.Matrix(momentum_step.solution(theta, u, a * theta, rho, mu)).jacobian([theta, u])
    (expected,) = sp.solve((step + sp.eye(2)).det(), rho)  # An eigenvalue of `step` is -1.
    assert sp.cancel(parse_equation(5, "ex-deeper-limit", {r"\mu": mu, "a": a}) - expected) == 0


def test_adam_first_moment_of_a_constant_gradient(parse_equation):
    m = 0
    for t in range(1, 4):
        symbols = {r"\beta_1": beta, "m": m, "d^{(t)}": d, "d": d, "t": t}
        m = parse_equation(5, "eq-deeper-adam-averages", symbols, 1)
        assert sp.expand(parse_equation(5, "eq-deeper-adam-start", symbols) - m) == 0


def test_adam_steps_use_bias_corrected_moments(load_definitions):
    gradients, expected = [2, -1, 5], 0

    def compute_weighted_mean(values, decay):
        weights = [decay**age for age in reversed(range(len(values)))]
        return np.dot(weights, values) / sum(weights)

    optimizer, theta = Adam(0.1), np.zeros(1)
    for t, gradient in enumerate(gradients, start=1):
        m = compute_weighted_mean(gradients[:t], sp.Rational(9, 10))
        s = compute_weighted_mean([g**2 for g in gradients[:t]], sp.Rational(999, 1000))
        expected -= m / sp.sqrt(s) / 10
        optimizer.step(theta, np.array([float(gradient)]), 0.1)
    assert theta[0] == pytest.approx(float(expected))

    remaining = iter(gradients)
    actual = load_definitions(5, "adam").adam(lambda _: next(remaining), 0.0, 0.1, len(gradients))
    assert actual == pytest.approx(float(expected))
