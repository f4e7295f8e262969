import matplotlib.pyplot as plt
import pytest


@pytest.fixture(autouse=True)
def agg_backend():
    plt.switch_backend("agg")
    yield
    plt.close("all")
