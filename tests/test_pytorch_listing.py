"""Run chapter 16's PyTorch listing, which the book prints but does not execute."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

import nbformat
import numpy as np
import pytest

from nnbook.estimators import NetworkRegressor
from nnbook.scenes.ramp import split_ramp

CHAPTER_PATH = Path(__file__).parents[1] / "chapters" / "16-where-next.ipynb"


def require_torch():
    """If PyTorch is not installed, fail when the variable `CI` is set, and skip otherwise."""
    if find_spec("torch") is None:
        reason = "PyTorch is not installed. Install the extra 'bench'."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def test_listing_matches_network_regressor(capsys):
    require_torch()
    text = "\n".join(cell.source for cell in nbformat.read(CHAPTER_PATH, as_version=4).cells)
    (listing,) = re.findall(r"```python\n(import torch\n.*?)```", text, re.DOTALL)
    namespace = {}
    exec(listing, namespace)

    data = split_ramp()
    regressor = NetworkRegressor(
        (8,),
        optimizer="sgd",
        learning_rate=0.01,
        epochs=2000,
        batch_size=None,
        l2=0.0,
        early_stopping=False,
        random_state=0,
    ).fit(data.X_train, data.y_train)
    for layer, expected in zip(namespace["model"][::2], regressor.network_.weights, strict=True):
        actual = np.column_stack([layer.bias.tolist(), layer.weight.tolist()])
        np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-10)
    rmse = data.y_sd * np.sqrt(np.mean((data.y_held - regressor.predict(data.X_held)) ** 2))
    assert capsys.readouterr().out == f"PyTorch: held-out RMSE {rmse:.3f}\n"
