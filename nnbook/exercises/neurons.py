"""Chapter 1: units, hinges and the forward pass."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from nnbook.exercises.grading.comparison import InvalidResultError
from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import make_fixed_inputs, make_normal_inputs
from nnbook.scenes.shallow import forward, relu


def _count_weights(sizes: Sequence[int]) -> int:
    return sum(fan_in * fan_out for fan_in, fan_out in pairwise(sizes))


count = Exercise(
    inputs=lambda rng: (rng.integers(1, 9, size=rng.integers(3, 6)).tolist(),),
    solution=lambda sizes: _count_weights(sizes) + sum(sizes[1:]),
    boundary_cases={
        "a network with no hidden layer": lambda rng: ([3, 2],),
        "layers of one unit": lambda rng: ([1, 1, 1],),
        "six hidden layers": lambda rng: ([2, 30, 5, 5, 7, 1, 4, 3],),
    },
    mistakes={
        "That counts the weights alone. Every unit also has a bias.": _count_weights,
        "The output has a bias too.": lambda sizes: _count_weights(sizes) + sum(sizes[1:-1]),
        "A bias belongs to the unit that receives it: the inputs have none.": (
            lambda sizes: _count_weights(sizes) + sum(sizes[:-1])
        ),
    },
)


def _compute_output(x: np.ndarray, layers: Sequence[np.ndarray], bias: float = 1.0) -> np.ndarray:
    """Return the last layer's weighted sum, with a ReLU after each earlier layer."""
    for W in layers:
        z = W @ np.append(bias, x)
        x = relu(z)
    return z


deep = Exercise(
    # A square block of weights keeps a transposed W2 valid, so that it gets its own hint.
    inputs=make_normal_inputs(2, (4, 3), (4, 5), 5),
    solution=lambda x, W1, W2, v: _compute_output(x, [W1, W2, v]),
    boundary_cases={
        "layers of different widths": make_normal_inputs(3, (5, 4), (2, 6), 3),
        "one input and one unit in each layer": make_fixed_inputs(
            [2], [[1, 3]], [[-2, 0.5]], [1, -4]
        ),
        "a first layer whose units are all inactive": make_fixed_inputs(
            [2], [[1, -3], [-4, 1]], [[2, 5, 7]], [1, 3]
        ),
    },
    mistakes={
        "The biases are missing: column 0 of each matrix, and `v[0]`.": lambda x, *layers: (
            _compute_output(x, layers, bias=0)
        ),
        "The output has no activation: that one cannot predict a negative number.": (
            lambda x, *layers: relu(_compute_output(x, layers))
        ),
        "The second hidden layer needs its ReLU too.": lambda x, W1, W2, v: (
            v @ np.append(1, _compute_output(x, [W1, W2]))
        ),
        "`W2` is transposed: each of its rows holds one unit's weights.": lambda x, W1, W2, v: (
            _compute_output(x, [W1, np.column_stack([W2[:, 0], W2[:, 1:].T]), v])
        ),
    },
)


def _build_tent(a: float, b: float, c: float) -> tuple[np.ndarray, np.ndarray]:
    left_slope, right_slope = 1 / (b - a), -1 / (c - b)
    return np.array([[-a, 1], [-b, 1], [-c, 1]]), np.diff([0, 0, left_slope, right_slope, 0])


def _predict_on_grid(answer: Callable[..., tuple], a: float, b: float, c: float) -> np.ndarray:
    """Predict with the answer's weights, so that any equivalent weights are accepted."""
    weights = answer(a, b, c)
    try:
        W, v = (np.asarray(array, dtype=float) for array in weights)
    except TypeError, ValueError:
        raise InvalidResultError("Return two arrays of numbers, `W` and `v`.") from None
    if v.ndim != 1 or W.shape != (len(v) - 1, 2):
        raise InvalidResultError(
            f"`W` has shape `{W.shape}` and `v` has shape `{v.shape}`. "
            "For P units they should be `(P, 2)` and `(P + 1,)`, with the biases first."
        )
    offsets = (c - a) * np.geomspace(0.001, 100, 20)
    x = np.r_[a - offsets[::-1], np.linspace(a, b, 20), np.linspace(b, c, 20), c + offsets]
    return forward(x[:, None], W, v)[2]


tent = Exercise(
    inputs=lambda rng: tuple((np.cumsum(rng.uniform(1, 3, 3)) - 4).tolist()),
    solution=_build_tent,
    observe=_predict_on_grid,
    boundary_cases={
        "a narrow tent": make_fixed_inputs(0.5, 0.51, 0.53),
        "a tent far to the right of 0": make_fixed_inputs(100.0, 250.0, 300.0),
        "a tent to the left of 0": make_fixed_inputs(-30.0, -29.0, -20.0),
        "a tent whose peak is at 0": make_fixed_inputs(-1.0, 0.0, 1.0),
    },
    mistakes={
        "A unit with weight 1 has its kink at *minus* its bias.": lambda *knots: (
            _build_tent(*knots)[0] * [-1, 1],
            _build_tent(*knots)[1],
        ),
        "Right as far as `c`, but then it keeps falling. A third unit must level it off.": (
            lambda *knots: (_build_tent(*knots)[0][:2], _build_tent(*knots)[1][:3])
        ),
        "Each output weight is a *change* of slope, not the new slope.": lambda a, b, c: (
            _build_tent(a, b, c)[0],
            [0, 1 / (b - a), -1 / (c - b), 0],
        ),
    },
)
