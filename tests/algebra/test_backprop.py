"""The backward pass of chapters 3 and 4, compared with SymPy's derivatives."""

import numpy as np
import pytest
import sympy as sp

from nnbook.exercises import backprop as exercises


@pytest.fixture
def arrays(rng):
    """X, y, W and v for 3 rows, 2 features and 3 hidden units."""
    return [rng.normal(size=shape) for shape in [(3, 2), 3, (3, 3), 4]]


def predict_symbolically(X, W, v, g):
    return v[0] + g(W[:, 0] + X @ W[:, 1:].T) @ v[1:]


def test_printed_derivatives_for_any_activation(parse_equation):
    x, y, w0, w, v0, v = sp.symbols("x y w0 w v0 v")
    h = sp.Function("g")(w0 + w * x)
    f = v0 + v * h
    loss = (y - f) ** 2 / 2
    symbols = {"y_i": y, r"f(\mathbf{x}_i)": f, "r_i": y - f, "v_p": v, "x_{ik}": x}
    symbols |= {"h_{ip}": h, "g'(z_{ip})": h.diff(w0)}
    for label, parameter in {"v": v, "v0": v0, "w": w, "w0": w0, "delta": w0}.items():
        actual = parse_equation(3, f"eq-backprop-{label}", symbols)
        assert sp.expand(actual - loss.diff(parameter)) == 0, label


@pytest.mark.parametrize(("chapter_number", "helpers"), [(3, "relu relu_derivative"), (4, "")])
def test_matrix_gradients(
    load_definitions, assert_gradients, apply_relu, arrays, chapter_number, helpers
):
    X, y, W, v = arrays
    chapter = load_definitions(chapter_number, f"{helpers} with_ones forward loss backward")
    assert_gradients(
        chapter.backward(X, y, v, *chapter.forward(X, W, v)),
        lambda W, v: chapter.loss(y, predict_symbolically(X, W, v, apply_relu)),
        [W, v],
    )


def test_tanh_exercise_gradients(assert_gradients, arrays):
    X, y, W, v = arrays
    assert_gradients(
        exercises.tanh_row.solution(X[0], y[0], W, v),
        lambda W, v: (y[0] - predict_symbolically(X[0], W, v, np.vectorize(sp.tanh))) ** 2 / 2,
        [W, v],
    )


def test_input_gradient_exercise(assert_gradients, apply_relu, arrays):
    X, _, W, v = arrays
    assert_gradients(
        [exercises.inputs.solution(X, W, v)],
        lambda X: sum(predict_symbolically(X, W, v, apply_relu)),
        [X],
    )
