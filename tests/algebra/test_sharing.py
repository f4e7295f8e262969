"""Chapter 16's backpropagation through time, compared with SymPy's derivatives."""

import numpy as np

from nnbook.scenes.shallow import relu, with_ones


def test_backpropagation_through_time(load_definitions, assert_gradients, apply_relu, rng):
    X, y, W, U, v = (rng.normal(0.3, size=shape) for shape in [(2, 3), 2, (2, 2), (2, 2), 3])

    def compute_loss(W, U, v):
        H = np.zeros((2, 2), dtype=int)
        for x in X.T:
            H = apply_relu(W[:, 0] + np.outer(x, W[:, 1]) + H @ U.T)
        return sum((y - v[0] - H @ v[1:]) ** 2) / (2 * len(y))

    chapter = load_definitions(16, "rnn_forward rnn_backward", relu=relu, with_ones=with_ones)
    assert_gradients(chapter.rnn_backward(X, y, W, U, v), compute_loss, [W, U, v])
