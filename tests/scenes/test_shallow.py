import numpy as np
import pytest

from nnbook.core import Network, Objective
from nnbook.scenes import shallow


def test_passes_match_core():
    rng = np.random.default_rng(0)
    X, y, W, v = (rng.normal(size=shape) for shape in [(20, 3), 20, (5, 4), 6])
    objective = Objective(Network.from_weights([W, v[None]]))
    objective.load(X, y)
    loss, gradient = objective.evaluate()
    Z, H, f = shallow.forward(X, W, v)
    assert shallow.loss(y, f) == pytest.approx(loss)
    assert np.allclose(np.append(*shallow.backward(X, y, v, Z, H, f)), gradient)
