import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from nnbook.core import Network
from nnbook.estimators import NetworkRegressor
from nnbook.estimators.threads import limit_threads


def get_thread_counts():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


@pytest.fixture(autouse=True)
def two_threads():
    with threadpool_limits(2, "blas"):
        if get_thread_counts() != {2}:
            pytest.skip("This BLAS has no thread control.")
        yield


@pytest.mark.parametrize("optimizer", ["adam", "lbfgs"])
def test_fit_and_predict_use_one_thread_and_restore_the_count(monkeypatch, optimizer):
    observed, forward = set(), Network.forward

    def record_forward(*args):
        observed.update(get_thread_counts())
        return forward(*args)

    monkeypatch.setattr(Network, "forward", record_forward)
    X = np.random.default_rng(0).normal(size=(64, 3))
    NetworkRegressor((128, 128), optimizer=optimizer, epochs=1).fit(X, X[:, 0]).predict(X)
    assert observed == {1} and get_thread_counts() == {2}


def test_overlapping_limits_restore_the_count():
    first, second = limit_threads(1, 1), limit_threads(1, 1)
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert get_thread_counts() == {1}
    second.__exit__(None, None, None)
    assert get_thread_counts() == {2}


def test_large_products_keep_their_threads():
    with limit_threads(2048, 1024**2):
        assert get_thread_counts() == {2}
