import numpy as np
import pytest

from nnbook.scenes.playground import make_data
from nnbook.scenes.playground.data import CLASS_GENERATORS, COORDINATE_LIMIT
from nnbook.scenes.playground.state import CHOICES

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("dataset", CLASS_GENERATORS)
@pytest.mark.parametrize("classes", CHOICES["classes"])
def test_make_data_classes_are_balanced_bounded_and_separated(dataset, classes):
    X, y = make_data(dataset, rows=300, classes=classes)
    assert np.ptp(np.bincount(y, minlength=classes)) == 0 and abs(X).max() <= COORDINATE_LIMIT
    distances = np.linalg.norm(X[:, None] - X, axis=-1) + 9 * np.eye(len(X))
    assert np.mean(y[distances.argmin(axis=1)] == y) > 0.85
