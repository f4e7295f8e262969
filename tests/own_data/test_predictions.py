import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.metrics import log_loss

from nnbook.own_data import BoostedClassifier, row_losses, with_predictions


def test_predictions_with_string_labels():
    X = pd.DataFrame({"x": np.arange(60)}, index=np.arange(60)[::-1])
    y = pd.Series(np.repeat(["low", "medium", "high"], 20), X.index, "category")
    model = clone(BoostedClassifier(n_jobs=1).set_params(n_estimators=3)).fit(X, y)
    assert model.trees_.n_estimators == 3 and model.predict(X).tolist() == y.tolist()
    assert row_losses(model, X, y).mean() == pytest.approx(log_loss(y, model.predict_proba(X)))
    predictions = with_predictions(model, X)
    assert predictions["prediction"].tolist() == y.tolist()
    assert predictions["probability of low"].iloc[0] > 0.5 and predictions["x"].equals(X["x"])


def test_existing_prediction_column_is_renamed():
    table, y = pd.DataFrame({"prediction": [7, 8]}), pd.Series([1.0, 5.0])
    model = DummyRegressor().fit(table, y)
    assert row_losses(model, table, y).tolist() == [4, 4]
    predictions = with_predictions(model, table).to_dict("list")
    assert predictions == {"prediction": [3, 3], "prediction (given)": [7, 8]}
