"""Chapter 3: backpropagation for tanh, for the absolute loss, and to the features."""

from collections.abc import Callable
from functools import partial

import numpy as np

from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import make_fixed_inputs, make_normal_inputs
from nnbook.scenes.shallow import backward, forward

Derivative = Callable[[np.ndarray], np.ndarray]
Gradients = tuple[np.ndarray, np.ndarray]

# The first unit's pre-activation is exactly 0 on the first row, where the chapter sets g'(0) = 0.
_KINK_X, _KINK_W, _KINK_V = [[1, 2], [3, 1]], [[1, 1, -1], [0.5, 1, 1]], [1, 2, -3]


def _backprop_row(
    x: np.ndarray,
    y: float,
    W: np.ndarray,
    v: np.ndarray,
    sign: int = -1,
    constant: float = 1.0,
    derivative: Derivative = lambda h: 1 - h**2,
) -> Gradients:
    h = np.tanh(W @ np.append(1, x))
    output_delta = sign * (y - v @ np.append(1, h))
    delta = output_delta * v[1:] * derivative(h)
    return np.outer(delta, np.append(constant, x)), output_delta * np.append(constant, h)


tanh_row = Exercise(
    inputs=make_normal_inputs(2, None, (4, 3), 5),
    solution=_backprop_row,
    boundary_cases={
        "one input and one unit": make_normal_inputs(1, None, (1, 2), 2),
        "more inputs than units": make_normal_inputs(4, None, (2, 5), 3),
        "an exact prediction": make_fixed_inputs([1], 2.0, [[1, -1]], [2, 3]),
        "saturated units": make_fixed_inputs([1], 2.0, [[10, 10], [-10, -10]], [1, 2, 3]),
    },
    mistakes={
        "A minus sign is lost: the backward pass starts from `-r`.": partial(_backprop_row, sign=1),
        "The biases need derivatives too. The value on their edges is 1.": partial(
            _backprop_row, constant=0
        ),
        "The activation's derivative is missing from delta.": partial(
            _backprop_row, derivative=np.ones_like
        ),
        "That is the ReLU's derivative. For tanh it is `1 - h**2`.": partial(
            _backprop_row, derivative=lambda h: h > 0
        ),
        "`h` has been through tanh already: use `1 - h**2`, or `1 - np.tanh(z)**2`.": partial(
            _backprop_row, derivative=lambda h: 1 - np.tanh(h) ** 2
        ),
        "`grad_W` is transposed. It needs a row for each unit, like `W`.": lambda *args: (
            _backprop_row(*args)[0].T,
            _backprop_row(*args)[1],
        ),
    },
)


def _backprop_loss(
    X: np.ndarray, y: np.ndarray, W: np.ndarray, v: np.ndarray, psi: Derivative = np.sign
) -> Gradients:
    """Run the backward pass with the loss derivative ``psi(r)`` in place of the residual r."""
    Z, H, f = forward(X, W, v)
    return backward(X, f + psi(y - f), v, Z, H, f)


absolute = Exercise(
    inputs=make_normal_inputs((7, 2), 7, (4, 3), 5),
    solution=_backprop_loss,
    boundary_cases={
        "a single row": make_fixed_inputs([[1, 2]], [9], [[1, 2, 3], [1, -1, -1]], [1, 2, 3]),
        "one input and one unit": make_fixed_inputs([[1], [-2], [3]], [9, 0, 1], [[1, 2]], [1, 2]),
        "a very small residual": make_fixed_inputs([[1], [2]], [7.0001, 0], [[1, 2]], [1, 2]),
        "a pre-activation of exactly 0, where the slope is 0": make_fixed_inputs(
            _KINK_X, [1, 2], _KINK_W, _KINK_V
        ),
    },
    mistakes={
        "That is still the gradient of the squared loss.": partial(_backprop_loss, psi=lambda r: r),
        "Use the derivative of the loss, not the loss itself.": partial(_backprop_loss, psi=np.abs),
        "A minus sign is lost: raising `f` lowers `r`.": partial(
            _backprop_loss, psi=lambda r: -np.sign(r)
        ),
        "That is the gradient of the sum. The loss is a mean.": partial(
            _backprop_loss, psi=lambda r: len(r) * np.sign(r)
        ),
    },
)


def _backprop_to_features(X: np.ndarray, W: np.ndarray, v: np.ndarray) -> np.ndarray:
    return (v[1:] * (forward(X, W, v)[0] > 0)) @ W[:, 1:]


inputs = Exercise(
    inputs=make_normal_inputs((6, 2), (4, 3), 5),
    solution=_backprop_to_features,
    boundary_cases={
        "a single row": make_fixed_inputs([[1, 2]], [[1, 2, 3], [1, -1, -1]], [1, 2, 3]),
        "one input and one unit": make_fixed_inputs([[1], [-2], [3]], [[1, 2]], [1, 2]),
        "as many rows as inputs and units": make_normal_inputs((3, 3), (3, 4), 4),
        "a pre-activation of exactly 0, where the slope is 0": make_fixed_inputs(
            _KINK_X, _KINK_W, _KINK_V
        ),
    },
    mistakes={
        "An inactive unit passes nothing back: include the ReLU's derivative.": lambda X, W, v: (
            np.tile(v[1:] @ W[:, 1:], (len(X), 1))
        ),
        "Leave out column 0 of `W`: the constant 1 is not an input.": lambda X, W, v: (
            (v[1:] * (forward(X, W, v)[0] > 0)) @ W
        ),
        "The biases are missing from `Z`. They help to decide which units are active.": (
            lambda X, W, v: _backprop_to_features(X, W * (np.arange(W.shape[1]) > 0), v)
        ),
    },
)
