"""Nine families of regression model, each a pipeline with its hyperparameter search space."""

from dataclasses import dataclass
from typing import Any

from scipy.stats import loguniform, randint, uniform
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor, make_column_selector
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import ElasticNet
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

from nnbook.estimators import NetworkRegressor
from nnbook.mars import MARS
from nnbook.racing import RaceSearchCV

SCORING = {"rmse": "neg_root_mean_squared_error", "r2": "r2"}


@dataclass(frozen=True)
class Family:
    """A model family, and its hyperparameter search space.

    Attributes
    ----------
    pipeline : Pipeline
        The steps ``prepare`` and ``model``, unfitted. It takes a DataFrame with no missing values.
    space : dict
        A distribution or a list of values for each tuned parameter of the pipeline.
    """

    pipeline: Pipeline
    space: dict[str, Any]

    def race(self, **options: Any) -> RaceSearchCV:
        """Set up a race on RMSE that also records R². `options` go to `RaceSearchCV`."""
        defaults: dict[str, Any] = {"scoring": SCORING, "random_state": 0}
        return RaceSearchCV(self.pipeline, self.space, **defaults | options)


def preprocessor() -> ColumnTransformer:
    """Make a step that standardises a DataFrame's numbers and one-hot encodes its other columns.

    A level that fitting never saw is coded as the first level is, with a warning.
    """
    encoder = OneHotEncoder(drop="first", handle_unknown="ignore", sparse_output=False)
    return ColumnTransformer(
        [
            ("numbers", StandardScaler(), make_column_selector(dtype_include="number")),
            ("levels", encoder, make_column_selector(dtype_exclude="number")),
        ],
        verbose_feature_names_out=False,
    )


def families() -> dict[str, Family]:
    """Build the nine families of the book's race.

    The ranges suit a table of a few thousand rows and about ten features. None depends on the units
    of the target, which is standardised wherever a hyperparameter is sensitive to them.

    Returns
    -------
    dict of str to Family
    """
    tree_space = {
        "max_depth": randint(3, 21),
        "min_samples_split": randint(2, 21),
        "ccp_alpha": loguniform(1e-6, 3e-3),
    }
    return {
        "elastic net": _make_scaled_family(
            ElasticNet(), alpha=loguniform(1e-4, 1), l1_ratio=uniform(0.05, 0.95)
        ),
        "tree": _make_scaled_family(DecisionTreeRegressor(random_state=0), **tree_space),
        # A forest that may split on every feature is bagging.
        "bagged trees": _make_scaled_family(
            RandomForestRegressor(25, max_features=1.0, random_state=0), **tree_space
        ),
        "random forest": _make_family(
            RandomForestRegressor(random_state=0),
            max_features=uniform(0.1, 0.9),
            min_samples_split=randint(2, 21),
            n_estimators=randint(50, 151),
        ),
        "XGBoost": _make_scaled_family(
            XGBRegressor(n_jobs=1, random_state=0),
            max_depth=randint(2, 8),
            learning_rate=loguniform(0.02, 0.2),
            gamma=loguniform(1e-4, 0.3),
            min_child_weight=randint(1, 16),
            subsample=uniform(0.5, 0.5),
            n_estimators=randint(200, 1501),
        ),
        "radial SVM": _make_scaled_family(
            SVR(), C=loguniform(0.1, 40), gamma=loguniform(0.005, 0.3)
        ),
        "polynomial SVM": _make_scaled_family(
            SVR(kernel="poly", gamma="auto", coef0=1), C=loguniform(0.01, 3), degree=[1, 2, 3]
        ),
        "MARS": _make_family(MARS(), degree=[1, 2]),
        "neural network": _make_family(
            NetworkRegressor(activation="tanh", optimizer="lbfgs", random_state=0),
            hidden=[(units,) for units in range(1, 28)],
            l2=loguniform(1e-5, 1e-1),
            epochs=randint(20, 401),
        ),
    }


def _make_family(model: Any, **space: Any) -> Family:
    pipeline = Pipeline([("prepare", preprocessor()), ("model", model)])
    return Family(pipeline, {f"model__{name}": values for name, values in space.items()})


def _make_scaled_family(model: Any, **space: Any) -> Family:
    """A family whose model learns the standardised target, and predicts in the original units."""
    scaled = TransformedTargetRegressor(model, transformer=StandardScaler(), check_inverse=False)
    return _make_family(scaled, **{f"regressor__{name}": values for name, values in space.items()})
