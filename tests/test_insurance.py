"""The insurance models, and the scenes that replay them without scikit-learn."""

import numpy as np
import pytest

from nnbook import datasets, insurance
from nnbook.scenes.customers import one_customer, retrain

TRAIN, _ = datasets.insurance_split()
X, Y = TRAIN.drop(columns="cost"), TRAIN["cost"]


@pytest.fixture(scope="module")
def model():
    return insurance.cost_model((2,)).fit(X, Y)


@pytest.fixture(scope="module")
def scaler_statistics(model):
    scaler = model["prepare"].named_transformers_["standardscaler"]
    return {"mean": scaler.mean_, "sd": scaler.scale_}


def test_probabilities_have_customer_index_and_class_columns(model):
    Q = insurance.class_probabilities(model, X)
    assert list(Q) == ["low", "medium", "high"]
    assert Q.index.equals(X.index)
    assert list(Q.idxmax(axis=1)) == list(model.predict(X))


def test_out_of_fold_loss_slightly_exceeds_training_loss():
    model = insurance.cost_model(()).set_params(network__n_starts=1)
    Q = insurance.out_of_fold_probabilities(model, X, Y)
    fitted = insurance.class_probabilities(model.fit(X, Y), X)
    rows = np.arange(len(Y)), Y.cat.codes
    out_of_fold_loss, training_loss = (
        -np.log(table.to_numpy()[rows]).mean() for table in (Q, fitted)
    )
    assert training_loss + 0.005 < out_of_fold_loss < training_loss + 0.05


def test_unseen_region_raises(model):
    with pytest.raises(ValueError, match="midwest"):
        model.predict(X.head(1).assign(region="midwest"))


def test_scene_matches_pipeline_for_every_customer_group(model, scaler_statistics):
    customers = X.query("30 < age < 40").groupby(["sex", "smoker", "region"]).head(1)
    weights = model["network"].network_.weights
    actual = [
        one_customer(**row, weights=weights, **scaler_statistics).numbers
        for _, row in customers.iterrows()
    ]
    expected = insurance.class_probabilities(model, customers).to_dict("records")
    assert len(actual) == 16
    assert actual == [pytest.approx(row) for row in expected]


def test_retrain_scene_penalty_reduces_overfitting(model, scaler_statistics):
    rows = {"X": model["prepare"].transform(X), "y": Y.cat.codes.to_numpy(), **scaler_statistics}
    unpenalised, penalised = (
        list(retrain(12, penalty, **rows))[-1].numbers for penalty in (0, 0.001)
    )
    assert (
        unpenalised["training"]
        < penalised["training"]
        < penalised["held_out"]
        < unpenalised["held_out"] / 2
    )
