import json
import pickle
import pkgutil
import runpy
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
import sklearn
import skops.io
import xgboost
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import loguniform
from sklearn.base import clone
from sklearn.cluster import Birch
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import VotingRegressor
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from nnbook.datasets import computers_split, insurance_split
from nnbook.encoding import PiecewiseLinearEncoder
from nnbook.estimators import NetworkRegressor
from nnbook.families import families, preprocessor
from nnbook.insurance import cost_model
from nnbook.notices import Notice
from nnbook.racing import RaceSearchCV
from nnbook.storage import TRUSTED_TYPES, load_model, save_model

pytestmark = pytest.mark.filterwarnings("error::nnbook.notices.Notice")

SAVED = Path(__file__).parents[1] / "saved"
catalog = SimpleNamespace(**runpy.run_path(str(SAVED / "catalog.py")))
CATALOG = catalog.make_catalog()
X = computers_split()[0][::15].copy()
y = X.pop("price")


def make_ensemble():
    members = [(str(seed), NetworkRegressor((4,), epochs=2, random_state=seed)) for seed in (0, 1)]
    log_scale = make_pipeline(FunctionTransformer(np.log, np.exp), StandardScaler())
    model = TransformedTargetRegressor(VotingRegressor(members), transformer=log_scale)
    return make_pipeline(preprocessor(), PiecewiseLinearEncoder(), model)


MODELS = {name: family.pipeline for name, family in families().items()} | {
    "ensemble": make_ensemble()
}
MODELS["random forest"].set_params(model__n_estimators=3)
MODELS["bagged trees"].set_params(model__regressor__n_estimators=3)


@pytest.fixture
def saved_path(tmp_path):
    return save_model(Ridge().fit([[0], [1]], [0, 1]), tmp_path / "model.skops")


def rewrite_archive(path, metadata=None, model=None):
    """Update a saved file's metadata, or replace its model."""
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members["nnbook.json"] = json.dumps(json.loads(members["nnbook.json"]) | (metadata or {}))
    if model is not None:
        skops.io.dump(model, path)
        members = {"nnbook.json": members["nnbook.json"]}
    with ZipFile(path, "w" if model is None else "a") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize("name", MODELS)
def test_the_books_regressors_round_trip(name, tmp_path):
    model = clone(MODELS[name]).fit(X, y)
    loaded = load_model(save_model(model, tmp_path / "model.skops"))
    assert_array_equal(loaded.predict(X), model.predict(X))


def test_a_new_process_gives_the_same_probabilities(tmp_path):
    customers = insurance_split()[0][:100]
    model = cost_model((2,)).set_params(network__n_starts=1, network__epochs=10)
    model.fit(customers.drop(columns="cost"), customers["cost"])
    script = (
        "import sys; from nnbook import datasets, storage;"
        "rows = datasets.insurance_split()[0][:100];"
        "print(storage.load_model(sys.argv[1]).predict_proba(rows).tolist())"
    )
    path = save_model(model, tmp_path / "model.skops")
    output = subprocess.check_output([sys.executable, "-c", script, path])
    assert json.loads(output) == model.predict_proba(customers).tolist()


def test_files_in_format_1_still_predict_the_same():
    """Users have such files. If this fails, fix the code: never regenerate the files."""
    rows = pd.DataFrame(
        {
            "listed": pd.to_datetime(["2023-02-01", "2023-07-15"]),
            "area": [55.5, 120.0],
            "built": [np.nan, 2015],
            "lift": ["no", "YES"],
        }
    )
    expected = json.loads((SAVED / "format-1.json").read_text())
    regressor = load_model(SAVED / "format-1-regressor.skops")
    classifier = load_model(SAVED / "format-1-classifier.skops")
    assert_allclose(regressor.predict(rows), expected["regressor"], rtol=1e-5)
    assert_allclose(classifier.predict_proba(rows), expected["classifier"], rtol=1e-5)
    assert classifier.predict(rows).tolist() == expected["labels"]
    assert regressor.get_params().keys() == clone(regressor).get_params().keys()


def test_a_parameter_newer_than_the_file_gets_its_default(tmp_path):
    model = NetworkRegressor(epochs=1).fit([[0], [1]], [0, 1])
    del model.patience
    loaded = load_model(save_model(model, tmp_path / "model.skops"))
    assert loaded.get_params() == NetworkRegressor(epochs=1).get_params()


def test_a_search_saves_its_best_estimator(tmp_path):
    search = GridSearchCV(Ridge(), {"alpha": [0.5, 1e9]}, cv=2).fit(X[["ram"]], y)
    assert (
        load_model(save_model(search, tmp_path / "model.skops")).alpha
        == search.best_params_["alpha"]
    )


@pytest.mark.parametrize("search_class", [RandomizedSearchCV, RaceSearchCV])
def test_a_search_in_a_pipeline_saves_its_best_estimator(search_class, tmp_path):
    search = search_class(Ridge(), {"alpha": loguniform(0.1, 10)}, cv=3, random_state=0)
    model = make_pipeline(preprocessor(), search).fit(X, y)
    loaded = load_model(save_model(model, tmp_path / "model.skops"))
    assert model[-1] is search and loaded[-1].alpha == search.best_params_["alpha"]
    assert_array_equal(loaded.predict(X), model.predict(X))


def test_a_refused_save_leaves_the_old_file(saved_path):
    before = saved_path.read_bytes()
    with pytest.raises(FileExistsError):
        save_model(load_model(saved_path), saved_path)
    with pytest.raises(ValueError, match="not fitted"):
        save_model(Ridge(), saved_path, overwrite=True)
    with pytest.raises(ValueError, match="would refuse it: it holds .*ensemble"):
        save_model(FunctionTransformer(make_ensemble), saved_path, overwrite=True)
    assert saved_path.read_bytes() == before


def test_a_file_that_names_other_code_is_refused(saved_path):
    rewrite_archive(saved_path, model=FunctionTransformer(print))
    with pytest.raises(ValueError, match="builtins.print, which nnbook .* does not trust"):
        load_model(saved_path)


def test_pickles_and_damaged_files_are_refused(saved_path):
    content = saved_path.read_bytes()
    flipped = content[:50] + bytes([content[50] ^ 255]) + content[51:]
    for other in (pickle.dumps(Ridge()), skops.io.dumps(Ridge()), content[:-30], flipped, b""):
        saved_path.write_bytes(other)
        with pytest.raises(ValueError, match="damaged, or was not written by save_model"):
            load_model(saved_path)


def test_a_newer_format_asks_for_an_upgrade(saved_path):
    rewrite_archive(saved_path, metadata={"format": 2, "nnbook": "9.0"})
    with pytest.raises(ValueError, match="nnbook 9.0, in a format newer"):
        load_model(saved_path)


def test_any_flipped_byte_is_reported_or_harmless(saved_path):
    content, expected = saved_path.read_bytes(), load_model(saved_path).predict([[3]])
    for index, byte in enumerate(content):
        saved_path.write_bytes(content[:index] + bytes([byte ^ 255]) + content[index + 1 :])
        try:
            actual = load_model(saved_path).predict([[3]])
        except ValueError as error:
            assert str(error).startswith("model.skops is damaged")
        else:
            assert actual == expected


@pytest.mark.parametrize(
    ("saved_version", "installed_version"),
    [("1.7.2", "1.10.0"), ("1.11.0", "1.10.0"), ("1.10.0", "1.99.0")],
)
def test_an_untested_scikit_learn_gets_a_notice(
    saved_path, monkeypatch, saved_version, installed_version
):
    rewrite_archive(saved_path, metadata={"scikit-learn": saved_version})
    monkeypatch.setattr(sklearn, "__version__", installed_version)
    with pytest.warns(Notice, match=f"scikit-learn {saved_version}.*with {installed_version}"):
        load_model(saved_path)


def test_a_newer_xgboost_is_an_error_only_for_its_own_models(saved_path):
    rewrite_archive(saved_path, metadata={"xgboost": "3.100.0"})
    assert isinstance(load_model(saved_path), Ridge)
    model = make_pipeline(xgboost.XGBRegressor(n_estimators=1)).fit([[0], [1]], [0, 1])
    save_model(model, saved_path, overwrite=True)
    rewrite_archive(saved_path, metadata={"xgboost": "3.100.0"})
    with pytest.raises(ValueError, match='model.skops .*pip install "xgboost>=3.100.0"'):
        load_model(saved_path)


def test_a_failed_construction_names_the_file(saved_path):
    model = xgboost.XGBRegressor()
    model._Booster = bytearray(b"not a model")
    rewrite_archive(saved_path, model=model)
    with pytest.raises(ValueError, match="model.skops .* cannot rebuild it"):
        load_model(saved_path)


def assert_outputs_equal(model, kind, outputs):
    for method, expected in outputs.items():
        actual = catalog.compute_output(model, method, kind)
        if np.asarray(expected).dtype.kind == "f":
            assert_allclose(actual, expected, rtol=1e-6, atol=1e-9, err_msg=method)
        else:
            assert actual == expected, method


@pytest.mark.filterwarnings("ignore:.*gblinear")
@pytest.mark.parametrize("name", sorted(CATALOG.keys() - {"Birch"}))
def test_every_estimator_round_trips(name, tmp_path):
    model, kind = CATALOG[name]
    model = catalog.fit_model(model, kind)
    loaded = load_model(save_model(model, tmp_path / "model.skops"))
    assert type(loaded) is type(model) and vars(loaded).keys() >= vars(model).keys()
    outputs = catalog.compute_outputs(model, kind)
    assert {method for method in ("predict", "transform") if hasattr(model, method)} <= set(outputs)
    assert_outputs_equal(loaded, kind, outputs)


def test_the_error_for_birch_gives_the_reason(tmp_path):
    with pytest.raises(ValueError, match="Birch's tree has circular references"):
        save_model(Birch(n_clusters=None).fit([[0], [1]]), tmp_path / "model.skops")


def test_every_trusted_name_resolves():
    for name in TRUSTED_TYPES:
        assert callable(pkgutil.resolve_name(name))


def test_a_partial_of_an_untrusted_function_is_refused(saved_path):
    rewrite_archive(saved_path, model=FunctionTransformer(partial(print, "text")))
    with pytest.raises(ValueError, match="builtins.print, which nnbook .* does not trust"):
        load_model(saved_path)


FROZEN_MODELS = [
    (path.name, member.stem)
    for path in sorted(SAVED.glob("*.zip"))
    for member in zipfile.Path(path).glob("*.skops")
]


def load_frozen_model(archive_name, name, directory):
    with ZipFile(SAVED / archive_name) as archive:
        expected = json.loads(archive.read(f"{name}.json"))
        return load_model(archive.extract(f"{name}.skops", directory)), expected


@pytest.mark.parametrize(("archive_name", "name"), FROZEN_MODELS)
def test_models_saved_with_older_libraries_give_the_same_outputs(archive_name, name, tmp_path):
    model, expected = load_frozen_model(archive_name, name, tmp_path)
    assert_outputs_equal(model, expected["kind"], expected["outputs"])


@pytest.mark.parametrize(
    "name", ["PassiveAggressiveClassifier", "PassiveAggressiveRegressor", "l1-penalty", "LassoCV"]
)
def test_migrated_parameters_refit_to_the_same_model(name, tmp_path):
    model, expected = load_frozen_model("scikit-learn-1.8.0.zip", name, tmp_path)
    assert_allclose(catalog.fit_model(model, expected["kind"]).coef_, model.coef_, rtol=1e-6)


def test_a_migrated_tree_equals_a_newly_fitted_one(tmp_path):
    name = "DecisionTreeRegressor-max_depth-0-nan"
    model, expected = load_frozen_model("scikit-learn-1.8.0.zip", name, tmp_path)
    refitted = catalog.fit_model(model, expected["kind"])
    assert_array_equal(model.tree_.split_kind, refitted.tree_.split_kind)
    assert_array_equal(model.tree_.__reduce__()[1][3], refitted.tree_.__reduce__()[1][3])
    resaved = load_model(save_model(model, tmp_path / "resaved.skops"))
    assert_outputs_equal(resaved, expected["kind"], expected["outputs"])
