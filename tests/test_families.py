import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import r2_score

from nnbook.datasets import computers_split
from nnbook.families import families, preprocessor
from nnbook.racing import space_filling
from nnbook.storage import load_model, save_model

X, _ = computers_split()
X = X.sample(400, random_state=0)
y = X.pop("price")


def make_first_candidate(name):
    family = families()[name]
    (params,) = space_filling(family.space, 1, random_state=0)
    return clone(family.pipeline).set_params(**params)


@pytest.mark.parametrize("name", families())
def test_family_fits_and_round_trips_through_storage(name, tmp_path):
    model = make_first_candidate(name).fit(X[:300], y[:300])
    loaded = load_model(save_model(model, tmp_path / "model.skops"))
    np.testing.assert_array_equal(loaded.predict(X[300:]), model.predict(X[300:]))
    assert r2_score(y[300:], loaded.predict(X[300:])) > 0.3


@pytest.mark.parametrize("name", families())
def test_family_is_invariant_to_target_scale(name):
    # A power of two changes no rounding.
    in_dollars = make_first_candidate(name).fit(X[:100], y[:100]).predict(X)
    rescaled = make_first_candidate(name).fit(X[:100], y[:100] / 1024).predict(X)
    np.testing.assert_allclose(1024 * rescaled, in_dollars)


def test_family_race_optimises_rmse_and_records_r2():
    race = families()["MARS"].race(cv=3).fit(X, y)
    assert len(race.cv_results_["params"]) == 2
    assert race.best_score_ == race.cv_results_["mean_test_rmse"].max() < -100
    assert 0.5 < race.cv_results_["mean_test_r2"][race.best_index_] < 1


def test_preprocessor_standardises_and_warns_on_unseen_level():
    transformer = preprocessor().fit(pd.DataFrame({"x": [1, 3], "kind": ["a", "b"]}))
    with pytest.warns(UserWarning, match="unknown categories"):
        encoded = transformer.transform(pd.DataFrame({"x": [2, 4], "kind": ["b", "c"]}))
    assert encoded.tolist() == [[0, 1], [2, 0]]
