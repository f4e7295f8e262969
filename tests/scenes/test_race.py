import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import KFold

from nnbook.racing import RaceSearchCV
from nnbook.scenes.race import replay

LOSSES = np.random.default_rng(0).normal(200, 4, (12, 10)) + np.arange(12)[:, None]


@pytest.mark.parametrize("alpha", [0.001, 0.05, 0.5])
def test_replay_matches_race_search(alpha):
    def get_score(model, X, y):
        return -LOSSES[model.constant, X[0, 0]]

    parameter_grid = {"constant": list(range(12))}
    search = RaceSearchCV(
        DummyRegressor(), parameter_grid, cv=KFold(10), scoring=get_score, alpha=alpha
    )
    results = search.fit(np.arange(10)[:, None], np.zeros(10)).cv_results_
    assert replay(LOSSES, 10, alpha).numbers == {
        "left": sum(results["status"] == "finished"),
        "fits": results["n_resamples"].sum(),
        "leader": search.best_index_ + 1,
    }


@pytest.mark.parametrize(("resample_count", "dropped_count"), [(3, 8), (4, 2), (5, 0), (7, 1)])
def test_threshold_separates_survivors_from_dropped(resample_count, dropped_count):
    survivors, dropped, threshold = replay(LOSSES, resample_count, 0.05).panels[0].marks
    assert len(dropped.y) == dropped_count
    assert max(survivors.y) < threshold.y < min(dropped.y, default=np.inf)
