"""Models for the storage tests: every scikit-learn estimator, its variants and the book's models.

``python catalog.py OUTPUT.zip [NAME ...]`` saves the models and their outputs with the installed
libraries. It must also run with the oldest release of nnbook.
"""

import json
import sys
import tempfile
import warnings
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import scipy.sparse
import xgboost
from sklearn import feature_selection, model_selection
from sklearn.base import ClassifierMixin, clone, is_classifier
from sklearn.compose import make_column_selector
from sklearn.gaussian_process import kernels
from sklearn.metrics import f1_score, make_scorer
from sklearn.pipeline import make_pipeline
from sklearn.utils import all_estimators

from nnbook.encoding import PiecewiseLinearEncoder
from nnbook.estimators import NetworkClassifier, NetworkRegressor
from nnbook.families import families, preprocessor
from nnbook.insurance import cost_model
from nnbook.own_data import BoostedClassifier, SameColumns
from nnbook.storage import save_model

with warnings.catch_warnings(action="ignore"):
    from sklearn.experimental import (  # noqa: F401
        enable_halving_search_cv,
        enable_iterative_imputer,
    )

CLASSES = dict(all_estimators())
METHODS = (
    *("predict", "predict_proba", "decision_function", "transform", "score_samples", "apply"),
    *("kneighbors", "mahalanobis", "get_feature_names_out", "feature_importances_", "labels_"),
)


def make_data(kind, seed):
    """Return the arguments of ``fit``. ``kind`` is a list of flags, such as ``["nan", "3"]``."""
    random = np.random.RandomState(seed)
    X = random.uniform(0.1, 3, (60, 4))
    y = X[:, 0] + X[:, 1] ** 2 + random.uniform(size=60)
    if class_count := next((int(word) for word in kind if word.isdigit()), 0):
        y = y.argsort().argsort() * class_count // 60
    if "multi" in kind:
        y = np.column_stack([y, y[::-1]])
    if "labels" in kind:
        y = np.array(["low", "high", "top"])[y]
    if "int" in kind:
        X = X.astype(int)
    if "nan" in kind or ("new_nan" in kind and seed):
        X[random.uniform(size=X.shape) < 0.15] = np.nan
    if "sparse" in kind:
        X = scipy.sparse.csr_matrix(X)
    if "frame" in kind:
        X = pd.DataFrame(X, columns=list("abcd"))
    if "levels" in kind:
        X["d"] = pd.Categorical(random.choice(["x", "y", "z"], 60))
    if "text" in kind:
        X["e"] = random.choice(["p", "q"], 60)
    if "dates" in kind:
        X["f"] = pd.to_datetime(random.randint(19000, 20000, 60), unit="D")
    if "documents" in kind:
        X = [" ".join(random.choice(["oak", "elm", "ash", "fir"], 3)) for _ in y]
    if "dicts" in kind:
        X = [dict(zip("abcd", row, strict=True)) for row in X.tolist()]
    if "vector" in kind:
        X = X[:, 0]
    if "images" in kind:
        X = random.uniform(size=(60, 10, 10))
    if "square" in kind:
        X = X @ X.T
    return (y,) if "target" in kind else (X, y)


def make_estimator(name, *args, **parameters):
    """Construct a small, seeded instance of the scikit-learn estimator ``name``."""
    model = CLASSES[name](*args, **parameters)
    if name == "FrozenEstimator":
        return model
    small = {"n_estimators": 3, "max_iter": 5, "n_components": 2, "random_state": 0}
    known = model.get_params(deep=False).keys() - parameters.keys()
    return model.set_params(**{key: value for key, value in small.items() if key in known})


def make_defaults():
    """Yield ``(name, model, data kind)`` for every scikit-learn estimator."""
    ridge, logistic, scaler = (
        make_estimator("Ridge"),
        make_estimator("LogisticRegression"),
        make_estimator("StandardScaler"),
    )
    arguments = {
        "ColumnTransformer": ([("scale", scaler, [0, 1])],),
        "FeatureUnion Pipeline": ([("scale", scaler)],),
        "FrozenEstimator": (clone(ridge).fit(*make_data([], 0)),),
        "GridSearchCV HalvingGridSearchCV HalvingRandomSearchCV RandomizedSearchCV": (
            *(ridge, {"alpha": [1, 2]}),
        ),
        "ClassifierChain FixedThresholdClassifier MultiOutputClassifier OneVsOneClassifier "
        "OneVsRestClassifier OutputCodeClassifier SelfTrainingClassifier "
        "TunedThresholdClassifierCV": (logistic,),
        "MultiOutputRegressor RFE RFECV RegressorChain SelectFromModel SequentialFeatureSelector": (
            ridge,
        ),
        "SparseCoder": (np.eye(4)[:2],),
        "StackingClassifier VotingClassifier": ([("linear", logistic)],),
        "StackingRegressor VotingRegressor": ([("linear", ridge)],),
    }
    kinds = {
        "CCA PLSCanonical PLSSVD MultiOutputRegressor RegressorChain MultiTaskElasticNet "
        "MultiTaskElasticNetCV MultiTaskLasso MultiTaskLassoCV": "multi",
        "ClassifierChain MultiOutputClassifier": "2 multi",
        "CategoricalNB OneHotEncoder OrdinalEncoder TargetEncoder": "2 int",
        "CountVectorizer HashingVectorizer TfidfVectorizer": "documents",
        "DictVectorizer FeatureHasher": "dicts",
        "GenericUnivariateSelect NeighborhoodComponentsAnalysis SelectFdr SelectFpr SelectFwe "
        "SelectKBest SelectPercentile": "2",
        "IsotonicRegression": "vector",
        "IterativeImputer KNNImputer MissingIndicator SimpleImputer": "nan",
        "KernelCenterer": "square",
        "PatchExtractor": "images",
        "LabelBinarizer LabelEncoder": "3 target",
        "MultiLabelBinarizer": "3 multi target",
    }
    parameters = {
        "FeatureHasher HashingVectorizer": {"n_features": 8},
        "LinearDiscriminantAnalysis": {"n_components": 1},
        "OrthogonalMatchingPursuitCV": {"max_iter": 3},
        "SpectralBiclustering": {"n_components": 3},
        "TSNE": {"max_iter": 250},
        "RadiusNeighborsClassifier RadiusNeighborsRegressor": {"radius": 3},
    }

    def find_entry(table, name, default):
        return next((value for names, value in table.items() if name in names.split()), default)

    for name in CLASSES:
        model = make_estimator(
            name, *find_entry(arguments, name, ()), **find_entry(parameters, name, {})
        )
        default_kind = "2" if isinstance(model, ClassifierMixin) else ""
        yield name, model, find_entry(kinds, name, default_kind)


def make_variants():
    """Yield ``(name, model, data kind)`` for the options that change what a model stores."""
    splitters = [
        model_selection.KFold(2),
        model_selection.StratifiedKFold(2, shuffle=True, random_state=0),
        model_selection.RepeatedKFold(n_splits=2, n_repeats=1, random_state=0),
        model_selection.ShuffleSplit(2, random_state=0),
        model_selection.TimeSeriesSplit(2),
    ]
    kernel = kernels.Matern() * kernels.DotProduct() + kernels.WhiteKernel() ** 2
    tree = make_estimator("DecisionTreeClassifier", max_depth=2)
    boosting_losses = ["absolute_error", "quantile"]
    options = [
        ("AdaBoostRegressor", "loss", ["square"], "frame"),
        ("BaggingClassifier", "max_features", [2], "3 nan"),
        ("BaggingRegressor", "oob_score", [True], "frame"),
        ("CalibratedClassifierCV", "method", ["isotonic", "temperature"], "3"),
        ("CalibratedClassifierCV", "estimator", [tree, xgboost.XGBClassifier(n_jobs=1)], "2"),
        ("CalibratedClassifierCV", "cv", splitters, "2"),
        ("CalibratedClassifierCV", "ensemble", [False], "2 frame labels"),
        ("CountVectorizer", "ngram_range", [(1, 2)], "documents"),
        ("DecisionTreeClassifier", "class_weight", ["balanced"], "3 multi"),
        ("DecisionTreeClassifier", "max_leaf_nodes", [5], "3 labels frame nan"),
        ("DecisionTreeRegressor", "criterion", ["poisson", "absolute_error"], "sparse"),
        ("DecisionTreeRegressor", "max_depth", [3], "nan"),
        ("DecisionTreeRegressor", "max_depth", [4], "new_nan"),
        ("DecisionTreeRegressor", "min_samples_split", [99], ""),
        ("ExtraTreesClassifier", "max_depth", [4], "2 nan"),
        ("GaussianProcessRegressor", "kernel", [kernel, kernels.RationalQuadratic()], ""),
        ("GradientBoostingClassifier", "n_iter_no_change", [2], "3"),
        ("GradientBoostingClassifier", "loss", ["exponential"], "2"),
        ("GradientBoostingRegressor", "loss", [*boosting_losses, "huber"], "frame"),
        ("HistGradientBoostingClassifier", "early_stopping", [True], "3 nan"),
        ("HistGradientBoostingRegressor", "loss", ["absolute_error", "poisson", "gamma"], ""),
        ("HistGradientBoostingRegressor", "min_samples_leaf", [3], "frame levels"),
        ("IsolationForest", "max_features", [2], "nan"),
        ("IterativeImputer", "estimator", [make_estimator("ExtraTreesRegressor")], "nan"),
        ("KBinsDiscretizer", "encode", ["ordinal", "onehot-dense"], "frame"),
        ("KNeighborsRegressor", "algorithm", ["brute", "ball_tree"], ""),
        ("KNeighborsClassifier", "metric", ["manhattan", "chebyshev", "cosine", "canberra"], "3"),
        ("KNeighborsClassifier", "p", [3], "3"),
        ("KNNImputer", "add_indicator", [True], "nan frame"),
        ("LogisticRegression", "class_weight", [{0: 1, 1: 2}], "3 frame"),
        ("LogisticRegression", "solver", ["liblinear", "saga"], "2 labels"),
        ("LogisticRegressionCV", "scoring", ["neg_log_loss"], "3"),
        ("MLPClassifier", "solver", ["sgd", "lbfgs"], "3 labels"),
        ("MLPRegressor", "early_stopping", [True], ""),
        ("OneHotEncoder", "max_categories", [2], "int frame levels text"),
        ("OneHotEncoder", "drop", ["first", "if_binary"], "int frame text"),
        ("OrdinalEncoder", "min_frequency", [19], "int frame levels text"),
        ("PowerTransformer", "method", ["box-cox"], "frame"),
        ("RandomForestClassifier", "class_weight", ["balanced"], "3 nan frame labels"),
        ("RandomForestRegressor", "max_samples", [0.5], "multi new_nan"),
        ("RidgeCV", "cv", splitters[:1], "multi"),
        ("SGDClassifier", "loss", ["log_loss", "modified_huber", "huber"], "3"),
        ("SVC", "probability", [True], "3 labels"),
        ("SVC", "kernel", ["linear"], "2 sparse"),
        ("SVR", "kernel", ["poly"], "sparse"),
        ("SelectKBest", "score_func", [feature_selection.chi2], "2"),
        ("SelectKBest", "score_func", [feature_selection.mutual_info_regression], ""),
        ("SimpleImputer", "strategy", ["most_frequent", "constant"], "nan frame text"),
        ("SimpleImputer", "add_indicator", [True], "nan frame"),
        ("SplineTransformer", "extrapolation", ["periodic", "linear"], ""),
        ("StandardScaler", "with_mean", [False], "sparse"),
        ("TargetEncoder", "smooth", [1.0], "3 int frame levels text"),
        ("TweedieRegressor", "power", [1.5], ""),
    ]
    for name, parameter, values, kind in options:
        for index, value in enumerate(values):
            label = "-".join([name, parameter, str(index), *kind.split()])
            yield label, make_estimator(name, **{parameter: value}), kind
    for index, scoring in enumerate(["f1", "accuracy", make_scorer(f1_score, pos_label=0)]):
        model = make_estimator("TunedThresholdClassifierCV", tree, scoring=scoring)
        yield f"TunedThresholdClassifierCV-{index}", model, "2"
    search = make_estimator("GridSearchCV", make_estimator("Ridge"), {"alpha": [1, 2]}, cv=2)
    yield "nested-search", make_pipeline(make_estimator("StandardScaler"), search), ""
    search = make_estimator(
        "GridSearchCV", make_estimator("Ridge"), {"alpha": [1, 2]}, cv=2, scoring="r2"
    )
    yield "nested-search-scoring", make_pipeline(make_estimator("StandardScaler"), search), ""
    index = make_estimator(
        "ColumnTransformer", [("a", make_estimator("StandardScaler"), pd.Index(["a", "c"]))]
    )
    yield "index-of-columns", index, "frame"
    yield "FrozenEstimator-tree", make_estimator("FrozenEstimator", fit_model(tree, ["2"])), "2"
    if "penalty" in make_estimator("LogisticRegression").get_params():
        yield "l1-penalty", make_estimator("LogisticRegression", penalty="l1", solver="saga"), "2"
    if "categorical_features" in tree.get_params():
        forest = make_estimator("RandomForestRegressor", categorical_features=["d"])
        yield "categorical-forest", forest, "frame levels"
    output = make_pipeline(preprocessor(), make_estimator("Ridge")).set_output(transform="pandas")
    yield "pandas-output", output, "frame levels"
    passthrough = make_estimator(
        "ColumnTransformer", [("a", "drop", ["a"])], remainder="passthrough"
    )
    yield "passthrough", make_pipeline(passthrough, "passthrough", make_estimator("Ridge")), "frame"
    for name in ["XGBRegressor", "XGBClassifier", "XGBRFRegressor", "XGBRFClassifier"]:
        model = getattr(xgboost, name)(n_estimators=3, n_jobs=1)
        yield name, model, "nan 3" if is_classifier(model) else "nan"
    for index, (parameters, kind) in enumerate(
        [
            ({"booster": "dart"}, ""),
            ({"booster": "gblinear"}, ""),
            ({"objective": "count:poisson"}, ""),
            ({"enable_categorical": True}, "frame levels"),
            ({}, "multi"),
        ]
    ):
        model = xgboost.XGBRegressor(n_estimators=3, n_jobs=1, **parameters)
        yield f"XGBRegressor-{index}", model, kind
    model = xgboost.XGBRegressor(n_estimators=3, n_jobs=1)
    yield "FrozenEstimator-XGBoost", make_estimator("FrozenEstimator", fit_model(model, [])), ""
    yield "AdaBoost-XGBoost", make_estimator("AdaBoostRegressor", model), ""
    yield "GradientBoosting-XGBoost", make_estimator("GradientBoostingRegressor", init=model), ""


def make_book_models():
    """Yield ``(name, model, data kind)`` for the pipelines of the chapters."""
    for name, family in families().items():
        sizes = {key: 3 for key in family.pipeline.get_params() if key.endswith("n_estimators")}
        yield f"family-{name.replace(' ', '-')}", family.pipeline.set_params(**sizes), "frame text"
    insurance = cost_model((2,)).set_params(network__n_starts=1, network__epochs=5)
    yield "insurance", insurance, "frame text 3 labels"
    network = NetworkRegressor((3,), epochs=2, random_state=0)
    voting = make_estimator("VotingRegressor", [("a", network), ("b", network)])
    logarithm = make_estimator(
        "TransformedTargetRegressor", voting, func=np.log, inverse_func=np.exp
    )
    model = make_pipeline(preprocessor(), PiecewiseLinearEncoder(), logarithm)
    yield "ensemble", model, "frame levels"
    imputer = make_estimator(
        "SimpleImputer", strategy="median", add_indicator=True, keep_empty_features=True
    )
    numbers = make_pipeline(imputer, make_estimator("StandardScaler"))
    encoder = make_estimator(
        "OneHotEncoder", max_categories=20, handle_unknown="infrequent_if_exist"
    )
    steps = [("numbers", numbers, make_column_selector(dtype_include="number"))]
    prepare = make_estimator("ColumnTransformer", steps, remainder=encoder, sparse_threshold=0)
    for model in [
        *map(make_estimator, ["DummyClassifier", "DummyRegressor", "LogisticRegression", "Ridge"]),
        network,
        NetworkClassifier((3,), epochs=2, random_state=0),
        BoostedClassifier(n_estimators=3, n_jobs=1),
        xgboost.XGBRegressor(n_estimators=3, n_jobs=1),
    ]:
        kind = "nan frame levels text dates" + (" 2 labels" if is_classifier(model) else "")
        yield f"own-data-{type(model).__name__}", make_pipeline(SameColumns(), prepare, model), kind


def make_catalog():
    """Return ``{name: (unfitted model, data kind)}``."""
    with warnings.catch_warnings(action="ignore"):
        models = [*make_defaults(), *make_variants(), *make_book_models()]
    return {name: (model, kind.split()) for name, model, kind in models}


def fit_model(model, kind):
    """Fit a clone of ``model``. Of a search, return the best estimator."""
    with warnings.catch_warnings(action="ignore"):
        model = clone(model).fit(*make_data(kind, 0))
    return getattr(model, "best_estimator_", model)


def compute_output(model, method, kind):
    """Return the result of ``method`` on new rows, as nested lists."""
    with warnings.catch_warnings(action="ignore"):
        output = getattr(model, method)
        if callable(output):
            output = output() if "names" in method else output(make_data(kind, 1)[0])
    return np.asarray(output.toarray() if scipy.sparse.issparse(output) else output).tolist()


def compute_outputs(model, kind):
    """Return the result of each of ``METHODS`` that ``model`` supports."""
    outputs = {}
    for method in METHODS:
        try:
            outputs[method] = compute_output(model, method, kind)
        except AttributeError, ValueError:
            continue
    return outputs


def write_archive(output_path, names):
    """Write each model in ``names``, or all that `save_model` accepts, and its outputs."""
    catalog = make_catalog()
    with ZipFile(output_path, "x", ZIP_DEFLATED) as archive, tempfile.TemporaryDirectory() as temp:
        for name in names or catalog:
            model, kind = catalog[name]
            try:
                model = fit_model(model, kind)
                path = save_model(model, Path(temp, f"{name}.skops"))
            except Exception as error:
                print(f"Skipped {name}: {error!r}")
                continue
            archive.write(path, path.name)
            expected = {"kind": kind, "outputs": compute_outputs(model, kind)}
            archive.writestr(f"{name}.json", json.dumps(expected))


if __name__ == "__main__":
    write_archive(sys.argv[1], sys.argv[2:])
