import io
import os
import sys
import time

import joblib
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.stats import loguniform, randint, uniform
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.datasets import load_iris, make_regression
from sklearn.dummy import DummyRegressor
from sklearn.exceptions import FitFailedWarning, NotFittedError, UnsetMetadataPassedError
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import get_scorer, make_scorer, max_error
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, StratifiedKFold, cross_validate
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import check_estimator
from threadpoolctl import threadpool_info

from nnbook.anova import compute_margin
from nnbook.racing import RaceSearchCV, space_filling
from nnbook.racing.scoreboard import Scoreboard

X, y = make_regression(120, 4, noise=20, random_state=0)
WEIGHTS = np.random.default_rng(0).exponential(size=120)
GRID = {"alpha": [0.1, 10, 1000]}


class StubRegressor(RegressorMixin, BaseEstimator):
    """Scores script[b] on resample b, or raises it."""

    def __init__(self, script=()):
        self.script = script

    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.zeros(len(X))

    def score(self, X, y):
        entry = self.script[int(X[0, 0])]
        if isinstance(entry, BaseException):
            raise entry
        return entry


def build_stub_race(scripts, **params):
    n = len(scripts[0])
    search = RaceSearchCV(StubRegressor(), {"script": scripts}, cv=KFold(n), **params)
    return search, np.arange(n)[:, None], np.zeros(n)


def run_stub_race(scripts, **params):
    search, *data = build_stub_race(scripts, **params)
    return search.fit(*data)


def run_tree_race(**params):
    space = {"max_depth": randint(1, 8), "ccp_alpha": loguniform(1, 1000)}
    tree = DecisionTreeRegressor(random_state=0)
    return RaceSearchCV(tree, space, 8, random_state=0, **params).fit(X, y)


def get_split_scores(search):
    return pd.DataFrame(search.cv_results_).filter(like="split").to_numpy()


def test_margin_is_that_of_the_additive_model_fitted_by_least_squares():
    losses = np.random.default_rng(0).normal(size=(4, 5))
    design = np.hstack([np.repeat(np.eye(4), 5, axis=0), np.tile(np.eye(5), (4, 1))[:, 1:]])
    _, (squares,), rank, _ = np.linalg.lstsq(design, losses.ravel())
    assert compute_margin(losses, 0.05) == pytest.approx(
        1.959964 * np.sqrt(2 * squares / (20 - rank) / 5)
    )


def test_a_resample_effect_does_not_mask_a_candidate_effect():
    search = run_stub_race([[0, -100, -50.1, 0, 0], [-1, -101.1, -51, -1, -1]])
    assert search.cv_results_["n_resamples"].tolist() == [5, 3]
    assert search.cv_results_["status"].tolist() == ["finished", "dropped"]


def test_two_survivors_are_decided_after_ten_tied_rounds():
    search = run_stub_race([[1, -1] * 10, [-1, 1.1] * 10])
    assert search.cv_results_["n_resamples"].tolist() == [12, 20]


def test_a_dropped_candidate_with_a_higher_mean_ranks_below_a_finished_one():
    search = run_stub_race([[9, 9, 9, 0, 0, 0], [10, 10.1, 10, 0, 0, 0]])
    results = search.cv_results_
    assert results["mean_test_score"][0] > results["mean_test_score"][1]
    assert results["rank_test_score"].tolist() == [2, 1]
    assert search.best_index_ == 1


@pytest.mark.parametrize(
    ("scripts", "winner"),
    [([[1] * 6] * 3, 0), ([[1, 2, 3, 4]], 0), ([[1, 2], [2, 3]], 1)],
    ids=["all equal", "one candidate", "fewer folds than the burn-in"],
)
def test_every_race_ends_with_a_winner_scored_on_every_resample(scripts, winner):
    search = run_stub_race(scripts)
    assert search.best_index_ == winner
    assert search.best_score_ == np.mean(scripts[winner])


@pytest.mark.parametrize("resample", [0, 5])
@pytest.mark.parametrize(
    ("failure", "cause"), [(np.nan, "nan"), (np.inf, "inf"), (KeyError("broken"), "broken")]
)
def test_a_failure_is_reported_and_the_candidates_it_eliminated_are_restored(
    resample, failure, cause
):
    leader = [10] * 6
    leader[resample] = failure
    with pytest.warns(FitFailedWarning, match=f"1 of 3 .*{cause}"):
        search = run_stub_race([leader, [1] * 6, [2] * 6])
    assert search.cv_results_["status"].tolist() == ["failed", "dropped", "finished"]
    assert search.cv_results_["rank_test_score"].tolist() == [3, 2, 1]
    assert cause in search.cv_results_["error"][0]


def test_when_all_fail_the_cause_is_raised():
    with pytest.raises(KeyError, match="(?s)broken.*2 of 2 candidates failed"):
        run_stub_race([[KeyError("broken")] * 4] * 2)
    with pytest.raises(ValueError, match="score is nan"):
        run_stub_race([[np.nan] * 4] * 2)


def test_an_interrupt_keeps_the_finished_scores_and_no_stale_winner():
    search, *data = build_stub_race([[1] * 6])
    search.fit(*data)
    stop = KeyboardInterrupt()
    scripts = [[5, 7, 5, 7, 5, 7], [7, 5, 7, 6, stop, 5], [-50] * 6]
    with pytest.raises(KeyboardInterrupt):
        search.set_params(param_distributions={"script": scripts}).fit(*data)
    assert search.cv_results_["status"].tolist() == ["interrupted", "interrupted", "dropped"]
    assert search.cv_results_["n_resamples"].tolist() == [5, 4, 3]
    assert search.best_score_ == 6.25
    with pytest.raises(NotFittedError):
        search.predict(data[0])


@pytest.mark.parametrize(("alpha", "burn_in"), [(0, 3), (0.05, 4)])
def test_an_interrupt_in_the_first_round_ranks_on_the_common_resamples(alpha, burn_in):
    scripts = [[1, 1, 100, 0, 0], [2, 3, KeyboardInterrupt(), 0, 0], [0, 1, 0, 0, 0]]
    search, *data = build_stub_race(scripts, alpha=alpha, burn_in=burn_in)
    with pytest.raises(KeyboardInterrupt):
        search.fit(*data)
    np.testing.assert_array_equal(
        get_split_scores(search)[:, :3], [[1, 1, 100], [2, 3, np.nan], [0, 1, np.nan]]
    )
    assert search.cv_results_["status"].tolist() == ["interrupted"] * 3
    assert search.cv_results_["rank_test_score"].tolist() == [2, 1, 3]
    assert (search.best_index_, search.best_score_) == (1, 2.5)


def test_an_interrupt_in_the_first_resample_ranks_the_scored_candidates():
    search, *data = build_stub_race([[-2, 0], [-1, 0], [KeyboardInterrupt(), 0]], alpha=0)
    with pytest.raises(KeyboardInterrupt):
        search.fit(*data)
    assert search.cv_results_["rank_test_score"].tolist() == [2, 1, 3]
    assert search.best_score_ == -1


def test_an_interrupt_keeps_scores_that_finished_before_an_earlier_fit(monkeypatch):
    recorded, record_result = [], Scoreboard.record_result

    def record_and_count(board, result):
        record_result(board, result)
        recorded.append(result)

    def block_first_candidate(model, X, y):
        if model.constant:
            return model.constant
        deadline = time.monotonic() + 10
        while len(recorded) < 2 and time.monotonic() < deadline:
            time.sleep(0.01)
        raise KeyboardInterrupt

    monkeypatch.setattr(Scoreboard, "record_result", record_and_count)
    search = RaceSearchCV(DummyRegressor(), {"constant": [0, 1, 2]}, n_jobs=2)
    search.set_params(cv=[next(KFold().split(X))], scoring=block_first_candidate)
    with joblib.parallel_config(backend="threading"), pytest.raises(KeyboardInterrupt):
        search.fit(X, y)
    np.testing.assert_array_equal(get_split_scores(search)[:, 0], [np.nan, 1, 2])


def score_weighted_bias(model, X, y, sample_weight=None):
    return -abs(np.average(model.predict(X) - y, weights=sample_weight))


def fit_race_and_grid_search(estimator, grid, options, **params):
    """Fit both searches, and assert that their scores, winners and predictions are equal."""
    race = RaceSearchCV(estimator, grid, alpha=0, **options).fit(X, y, **params)
    expected = GridSearchCV(estimator, grid, **options).fit(X, y, **params)
    for key in [key for key in expected.cv_results_ if "_test_" in key]:
        np.testing.assert_allclose(race.cv_results_[key], expected.cv_results_[key])
    assert race.best_params_ == expected.best_params_
    np.testing.assert_allclose(race.predict(X), expected.predict(X))
    return race, expected


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"scoring": "neg_mean_absolute_error", "n_jobs": 2},
        {"scoring": score_weighted_bias},
        {"scoring": ["neg_mean_absolute_error", "r2"], "refit": "r2"},
    ],
)
@pytest.mark.parametrize("container", [np.array, list, pd.Series, pl.Series])
def test_sample_weight_gives_the_scores_of_a_grid_search(options, container):
    options = options | {"cv": KFold(3)}
    fit_race_and_grid_search(Ridge(), GRID, options, sample_weight=container(WEIGHTS))


def test_sample_weight_changes_the_winner():
    weights = np.where(y > 50, 100, 1)
    race = RaceSearchCV(DummyRegressor(strategy="constant"), {"constant": [0, 100]}, cv=KFold(4))
    assert race.fit(X, y).best_params_ == {"constant": 0}
    assert race.fit(X, y, sample_weight=weights).best_params_ == {"constant": 100}


def test_a_scorer_without_sample_weight_warns_once():
    race = RaceSearchCV(Ridge(), GRID, cv=3, scoring=make_scorer(max_error))
    with pytest.warns(UserWarning, match="does not support sample_weight") as warnings:
        race.fit(X, y, sample_weight=WEIGHTS)
    assert len(warnings) == 1


@pytest.mark.parametrize("is_multimetric", [False, True])
@pytest.mark.parametrize(
    ("fit_request", "score_request"), [(True, False), (False, True), ("fit_weight", True)]
)
@config_context(enable_metadata_routing=True, enable_metadata_auto_requests=False)
def test_metadata_is_routed_as_in_a_grid_search(fit_request, score_request, is_multimetric):
    model = Ridge().set_fit_request(sample_weight=fit_request)
    scorer = get_scorer("r2").set_score_request(sample_weight=score_request)
    options = {"cv": GroupKFold(3), "scoring": scorer}
    if is_multimetric:
        other = get_scorer("neg_mean_absolute_error").set_score_request(sample_weight=True)
        options |= {"scoring": {"mae": other, "r2": scorer}, "refit": "r2"}
    params = {"groups": np.arange(120) % 5, "sample_weight": WEIGHTS}
    if fit_request == "fit_weight":
        params["fit_weight"] = WEIGHTS[::-1]
    race, _ = fit_race_and_grid_search(model, GRID, options, **params)
    if score_request:
        expected = race.best_estimator_.score(X, y, sample_weight=WEIGHTS)
        assert race.score(X, y, sample_weight=WEIGHTS) == expected != race.score(X, y)


@config_context(enable_metadata_routing=True, enable_metadata_auto_requests=False)
def test_metadata_is_routed_through_nested_cross_validation():
    model = Ridge().set_fit_request(sample_weight=True).set_score_request(sample_weight=True)
    params = {"groups": np.arange(120) % 5, "sample_weight": WEIGHTS}
    actual, expected = (
        cross_validate(search, X, y, cv=2, params=params)["test_score"]
        for search in [
            RaceSearchCV(model, GRID, cv=GroupKFold(3), alpha=0),
            GridSearchCV(model, GRID, cv=GroupKFold(3)),
        ]
    )
    np.testing.assert_allclose(actual, expected)


@config_context(enable_metadata_routing=True, enable_metadata_auto_requests=False)
def test_metadata_without_a_request_is_rejected():
    race = RaceSearchCV(Ridge(), GRID, scoring=["r2", "neg_mean_absolute_error"])
    race.fit(X, y)
    with pytest.raises(UnsetMetadataPassedError, match="sample_weight"):
        race.fit(X, y, sample_weight=WEIGHTS)


@pytest.mark.parametrize("scoring", [None, {"score": "r2", "mae": "neg_mean_absolute_error"}])
def test_a_callable_refit_selects_the_winner(scoring):
    def select_worst(results):
        return results["mean_test_score"].argmin()

    options = {"cv": KFold(3), "refit": select_worst, "scoring": scoring}
    race, _ = fit_race_and_grid_search(Ridge(), GRID, options)
    assert race.best_estimator_.alpha == 1000
    assert not hasattr(race, "best_score_")


@pytest.mark.parametrize(("index", "error"), [(-1, IndexError), (3, IndexError), (0.0, TypeError)])
def test_a_callable_refit_must_return_a_valid_index(index, error):
    with pytest.raises(error, match="refit returned"):
        RaceSearchCV(Ridge(), GRID, cv=2, refit=lambda results: index).fit(X, y)


@pytest.mark.parametrize("random_state", [0, 1])
@pytest.mark.parametrize(
    ("model", "target", "splitter"),
    [(Ridge(), np.sort(y), KFold), (LogisticRegression(), np.sort(y) > 50, StratifiedKFold)],
)
def test_an_integer_cv_shuffles_by_random_state(model, target, splitter, random_state):
    features = X[y.argsort()]
    race = RaceSearchCV(model, {}, random_state=random_state).fit(features, target)
    folds = splitter(10, shuffle=True, random_state=random_state)
    expected = cross_validate(model, features, target, cv=folds)["test_score"]
    np.testing.assert_allclose(get_split_scores(race)[0], expected)
    assert race.best_score_ > 0.85


@pytest.mark.parametrize("convert", [pa.table, pl.from_pandas])
def test_pyarrow_and_polars_tables_give_the_results_of_pandas(convert):
    def fit_race(table, features):
        race = RaceSearchCV(Ridge(), GRID, cv=4, random_state=0)
        return race.fit(features, table["y"], sample_weight=table["weight"])

    features = pd.DataFrame(X, columns=list("abcd"))
    table = pd.DataFrame({"y": y, "weight": WEIGHTS})
    actual, expected = fit_race(convert(table), convert(features)), fit_race(table, features)
    np.testing.assert_allclose(get_split_scores(actual), get_split_scores(expected))
    np.testing.assert_allclose(actual.predict(convert(features)), expected.predict(features))
    assert actual.feature_names_in_.tolist() == list("abcd")


def test_with_alpha_zero_it_is_a_grid_search():
    grid, metrics = {"alpha": [0.1, 10, 1000]}, ["neg_mean_absolute_error", "r2"]
    race = RaceSearchCV(Ridge(), grid, cv=KFold(5), scoring=metrics, refit="r2", alpha=0).fit(X, y)
    full = GridSearchCV(Ridge(), grid, cv=KFold(5), scoring=metrics, refit="r2").fit(X, y)
    for name, column in full.cv_results_.items():
        if "test" in name:
            np.testing.assert_allclose(race.cv_results_[name], column)
    assert race.score(X, y) == full.score(X, y)


def test_a_scaler_sees_only_each_folds_training_rows():
    def get_scaler_mean(model, X, y):
        return model[0].mean_[0]

    pipeline = make_pipeline(StandardScaler(), Ridge())
    search = RaceSearchCV(pipeline, {}, cv=KFold(4), scoring=get_scaler_mean).fit(X, y)
    expected = [X[fit, 0].mean() for fit, _ in KFold(4).split(X)]
    np.testing.assert_allclose(get_split_scores(search)[0], expected)


def test_estimators_race_as_parameters_and_are_left_unfitted():
    ridge = Ridge()
    spaces = [{"model": [DummyRegressor()]}, {"model": [ridge], "model__alpha": uniform(0, 1)}]
    search = RaceSearchCV(Pipeline([("model", Ridge())]), spaces, 5, random_state=0).fit(X, y)
    assert search.cv_results_["param_model__alpha"].mask.tolist() == [True] + [False] * 4
    assert search.best_params_["model"] is ridge
    assert ridge.alpha == 1 and not hasattr(ridge, "coef_")


def test_classification_with_text_labels():
    iris = load_iris()
    labels = iris.target_names[iris.target]
    search = RaceSearchCV(
        LogisticRegression(max_iter=500), {"tol": [1e3, 1e-4]}, scoring="neg_log_loss"
    )
    search.fit(iris.data, labels)
    assert search.best_params_ == {"tol": 1e-4}
    assert search.classes_[search.predict_proba(iris.data[:1]).argmax()] == "setosa"


def test_groups_reach_the_splitter_and_weights_the_estimator():
    weights = np.arange(120.0)
    search = RaceSearchCV(DummyRegressor(), {}, cv=GroupKFold(4))
    search.fit(X, y, groups=np.arange(120) % 4, sample_weight=weights)
    assert search.predict(X[:1]) == pytest.approx(np.average(y, weights=weights))


def test_two_jobs_give_the_same_race():
    np.testing.assert_array_equal(
        get_split_scores(run_tree_race(n_jobs=2)), get_split_scores(run_tree_race())
    )


def test_two_jobs_start_no_more_threads_than_cores(monkeypatch):
    def count_threads(model, X, y):
        pools = [pool["num_threads"] for pool in threadpool_info()]
        return max(joblib.effective_n_jobs(-1), *pools)

    for name in [name for name in os.environ if name.endswith("_NUM_THREADS")]:
        monkeypatch.delenv(name)
    search = RaceSearchCV(Ridge(), {}, cv=4, scoring=count_threads, n_jobs=2).fit(X, y)
    assert 2 * search.best_score_ <= max(joblib.cpu_count(), 2)


def test_a_dask_cluster_gives_the_same_race():
    import distributed

    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        on_cluster = run_tree_race(n_jobs=-1)
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(executed) == 2 and all(executed.values())
    np.testing.assert_array_equal(get_split_scores(on_cluster), get_split_scores(run_tree_race()))


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "disable", "shown"),
    [(Terminal, "", True), (Terminal, "1", False), (io.StringIO, "", False)],
)
def test_the_progress_bar_is_shown_only_in_a_terminal(monkeypatch, stream, disable, shown):
    monkeypatch.setattr(sys, "stderr", stream())
    monkeypatch.setenv("TQDM_DISABLE", disable)
    run_stub_race([[1, 2, 3, 4]], progress="trees")
    assert ("trees" in sys.stderr.getvalue()) == shown
    assert not sys.stderr.getvalue().rstrip("\r").split("\r")[-1].strip()


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"alpha": 5}, "alpha"),
        ({"burn_in": 1}, "burn_in"),
        ({"n_candidates": 0}, "n_candidates"),
        ({"refit": "r3", "scoring": ["r2"]}, "r3"),
        ({"cv": []}, "no resamples"),
        ({"param_distributions": {"alhpa": [1]}}, "alhpa"),
        ({"param_distributions": {"solver": "svd"}}, "'solver' needs a list"),
        ({"param_distributions": {"alpha": []}}, "'alpha' needs a list"),
    ],
)
def test_invalid_parameters_are_named(params, cause):
    with pytest.raises(ValueError, match=cause):
        RaceSearchCV(Ridge(), {"alpha": [1]}).set_params(**params).fit(X, y)


def test_candidates_cover_every_stratum_of_every_range():
    candidates = space_filling({"a": uniform(0, 10), "b": loguniform(1, 1e10)}, 10, 0)
    assert sorted(int(c["a"]) for c in candidates) == list(range(10))
    assert sorted(int(np.log10(c["b"])) for c in candidates) == list(range(10))


def test_a_small_space_gives_each_combination_once():
    candidates = space_filling({"a": randint(0, 3), "b": [(1,), (2, 2)]}, 25, 0)
    assert len({tuple(c.values()) for c in candidates}) == len(candidates) == 6
    assert all(type(c["a"]) is int for c in candidates)


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize(
    ("estimator", "grid"), [(Ridge(), {"alpha": [0.1, 1]}), (LogisticRegression(), {"tol": [1e-4]})]
)
def test_check_estimator(estimator, grid):
    results = check_estimator(RaceSearchCV(estimator, grid, cv=2, random_state=0), on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
