"""Detect target leakage in single features."""

import numpy as np
import pandas as pd
from sklearn.metrics import cohen_kappa_score, r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from nnbook.notices import notify
from nnbook.own_data.matching import SameColumns, get_column_type

LEAKAGE_THRESHOLD = 0.9
_MAX_ROWS = 5_000


def giveaway_scores(X: pd.DataFrame, y: pd.Series) -> pd.Series:
    """Score each feature by how well a small tree predicts the target from it alone.

    A score of 0.9 or more is reported in a notice. Leakage through two columns is not detected.

    Parameters
    ----------
    X, y : DataFrame, Series
        The training set, from `inputs_and_target`. At most 5,000 rows are sampled.

    Returns
    -------
    Series
        Cross-validated scores, highest first, from 0 (chance level) to 1 (perfect): kappa for
        classification, and for regression the R² of the ranks, which is robust to outliers.
    """
    y = y.sample(min(len(y), _MAX_ROWS), random_state=0)
    leaf_size = len(y) // 30
    if get_column_type(y) == "text":
        tree_class, metric, target = DecisionTreeClassifier, cohen_kappa_score, y.factorize()[0]
        leaf_size = min(leaf_size, int(np.bincount(target).min()) // 2)  # fits the rarest class
    else:
        tree_class, metric, target = DecisionTreeRegressor, r2_score, y.rank()
    model = tree_class(min_samples_leaf=max(leaf_size, 2), random_state=0)
    scores = {}
    for name, column in SameColumns().fit_transform(X.loc[y.index]).items():
        # Ranks keep their order in the tree's float32. Missing values get a much lower rank.
        is_text = get_column_type(column) == "text"
        ranks = column.cat.codes if is_text else column.rank().fillna(-len(y))
        predictions = cross_val_predict(model, ranks.to_numpy()[:, None], target, cv=KFold(5))
        scores[name] = max(metric(target, predictions), 0.0)
        if scores[name] >= LEAKAGE_THRESHOLD:
            notify(
                f"{name!r} alone predicts {y.name!r} almost perfectly (score {scores[name]:.2f}). "
                "Leave it out, unless you will really know it before you know the target."
            )
    return pd.Series(scores, name="score alone").sort_values(ascending=False)
