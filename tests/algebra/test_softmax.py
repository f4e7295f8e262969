"""Chapter 10's equations and code, compared with SymPy derivations."""

import numpy as np
import pytest
import sympy as sp

from nnbook.core.losses import cross_entropy
from nnbook.exercises.softmax import one_output_fewer, soft_targets

apply_exp, apply_log, apply_tanh = (np.vectorize(g) for g in (sp.exp, sp.log, sp.tanh))


def compute_softmax(F):
    return apply_exp(F) / apply_exp(F).sum(axis=-1, keepdims=True)


def compute_cross_entropy(F, T):
    return -np.sum(T * apply_log(compute_softmax(F))) / len(F)


def test_logistic_equals_two_class_softmax(parse_equation):
    f = sp.Symbol("f", real=True)
    expected = compute_softmax([f, 0])[0]
    for index in 1, 2:
        actual = parse_equation(10, "eq-softmax-logistic", {"e": sp.E, "f": f}, index)
        assert sp.cancel(actual - expected) == 0


@pytest.mark.parametrize("shift", [0, 5])
def test_softmax_is_shift_invariant(load_definitions, rng, shift):
    F = rng.normal(size=(2, 3))
    chapter = load_definitions(10, "softmax log_softmax")
    expected = compute_softmax(F).astype(float)
    assert chapter.softmax(F + shift) == pytest.approx(expected)
    assert chapter.log_softmax(F + 1000 * shift) == pytest.approx(np.log(expected))


def test_zero_last_logit_preserves_probabilities():
    V, h = sp.symarray("v", (3, 2)), [1, sp.Symbol("h")]
    difference = compute_softmax([*one_output_fewer.solution(V) @ h, 0]) - compute_softmax(V @ h)
    assert [sp.cancel(sp.expand(entry)) for entry in difference] == [0, 0, 0]


def test_logit_gradient_equation(parse_equation):
    f, (t1, t2) = sp.symarray("f", 3), sp.symbols("t1 t2")
    loss = compute_cross_entropy([f], np.array([[t1, t2, 1 - t1 - t2]]))
    actual = parse_equation(10, "eq-softmax-gradient", {"q_c": compute_softmax(f)[0], "t_c": t1})
    assert sp.cancel(actual - loss.diff(f[0])) == 0


def test_soft_target_exercise_gradient(assert_gradients, rng):
    F, T = rng.normal(size=(2, 3)), rng.dirichlet(np.ones(3), size=2)
    assert_gradients([soft_targets.solution(F, T)[1]], lambda F: compute_cross_entropy(F, T), [F])


def test_core_cross_entropy_gradient(assert_gradients, rng):
    F, y = rng.normal(size=(2, 3)), np.array([2, 0])
    _, gradient = cross_entropy(F.T, y)
    assert_gradients([gradient.T], lambda F: compute_cross_entropy(F, np.eye(3)[y]), [F])


def test_weight_gradients(load_definitions, assert_gradients, rng):
    X, W, V = (rng.normal(size=shape) for shape in [(2, 1), (2, 2), (3, 3)])
    T = np.eye(3, dtype=int)[[2, 0]]

    def compute_loss(W, V):
        H = apply_tanh(W[:, 0] + X @ W[:, 1:].T)
        return compute_cross_entropy(V[:, 0] + H @ V[:, 1:].T, T)

    chapter = load_definitions(10, "softmax with_ones forward backward")
    assert_gradients(chapter.backward(X, T, V, *chapter.forward(X, W, V)), compute_loss, [W, V])
