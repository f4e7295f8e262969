"""Chapter 8: a plot of each model family, most of them fitted to one toy dataset."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import enet_path
from sklearn.svm import SVR
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBRegressor

from nnbook.estimators import NetworkRegressor
from nnbook.families import preprocessor
from nnbook.mars import MARS
from nnbook.plots.common.style import panels
from nnbook.scenes.marks import BLUE, GRAY, ORANGE, SKY

PANEL_HEIGHT = 2.9
GRID = np.linspace(-2, 2, 400)[:, None]


def elastic_net(X: pd.DataFrame, y: pd.Series) -> None:
    """Plot each weight against the penalty, for an `l1_ratio` near ridge and for the lasso."""
    features, target = preprocessor().fit_transform(X), (y - y.mean()) / y.std()
    centered, alphas = features - features.mean(axis=0), np.logspace(-3, 1, 60)
    axes = panels(2, height=PANEL_HEIGHT, sharey=True)
    titles = {0.01: "Mixture 0.01: nearly ridge", 1.0: "Mixture 1: lasso"}
    for ax, (l1_ratio, title) in zip(axes, titles.items(), strict=True):
        penalties, weights, _ = enet_path(centered, target, l1_ratio=l1_ratio, alphas=alphas)
        ax.semilogx(penalties, weights.T, color=BLUE, linewidth=1.3)
        ax.set(title=title, xlabel="Penalty λ")
    axes[0].set_ylabel("Weight (sds of price)")


def trees() -> None:
    """Plot a shallow tree's steps, and many deep trees with their average."""
    x, y, (tree_ax, forest_ax) = _create_toy_panels("One tree of depth 2", "25 bagged trees")
    tree_ax.plot(GRID, DecisionTreeRegressor(max_depth=2).fit(x, y).predict(GRID))
    forest = RandomForestRegressor(25, min_samples_split=8, random_state=0).fit(x, y)
    for tree in forest.estimators_:
        forest_ax.plot(GRID, tree.predict(GRID), color=SKY, linewidth=0.5, alpha=0.4)
    forest_ax.plot(GRID, forest.predict(GRID), color=BLUE)


def forest_variety(X: pd.DataFrame, y: pd.Series) -> None:
    """Count the features of the trees' root splits, with and without feature subsampling."""
    transformer = preprocessor()
    features, names = transformer.fit_transform(X), transformer.get_feature_names_out()
    axes = panels(2, height=PANEL_HEIGHT, sharex=True, sharey=True)
    titles = {len(names): "Bagging: all inputs", 3: "Forest: 3 at random"}
    for ax, (max_features, title) in zip(axes, titles.items(), strict=True):
        stumps = RandomForestRegressor(100, max_depth=1, max_features=max_features, random_state=0)
        root_features = [tree.tree_.feature[0] for tree in stumps.fit(features, y).estimators_]
        ax.barh(names, np.bincount(root_features, minlength=len(names)))
        ax.set(title=title, xlabel="Trees that split on it first")
    axes[0].invert_yaxis()


def boosting() -> None:
    """Plot a boosted model after 3 and after 40 rounds."""
    x, y, axes = _create_toy_panels("After 3 trees", "After 40 trees")
    for ax, tree_count in zip(axes, [3, 40], strict=True):
        model = XGBRegressor(n_estimators=tree_count, max_depth=2, learning_rate=0.1, n_jobs=1)
        ax.plot(GRID, model.fit(x, y).predict(GRID))


def support_vectors() -> None:
    """Plot a radial and a polynomial SVM, each with its tube and its support vectors."""
    x, y, axes = _create_toy_panels("Radial kernel", "Polynomial, degree 3")
    models = [SVR(gamma=1, C=3, epsilon=0.3), SVR(kernel="poly", coef0=1, C=3, epsilon=0.3)]
    for ax, model in zip(axes, models, strict=True):
        curve = model.fit(x, y).predict(GRID)
        ax.plot(GRID, curve)
        ax.fill_between(GRID[:, 0], curve - model.epsilon, curve + model.epsilon, alpha=0.15)
        ax.scatter(x[model.support_], y[model.support_], s=45, facecolor="none", edgecolor=ORANGE)


def hinges() -> None:
    """Plot MARS beside a small network."""
    x, y, (mars_ax, network_ax) = _create_toy_panels("MARS", "Network, 4 tanh units")
    mars_ax.plot(GRID, MARS().fit(x, y).predict(GRID))
    model = NetworkRegressor((4,), activation="tanh", optimizer="lbfgs", l2=1e-3, random_state=0)
    network_ax.plot(GRID, model.fit(x, y).predict(GRID))


def _create_toy_panels(*titles: str) -> tuple[np.ndarray, np.ndarray, list[Axes]]:
    """Create panels that each show the same 80 noisy points, and return the points too."""
    rng = np.random.default_rng(1)
    x = rng.uniform(-2, 2, (80, 1))
    y = np.sin(2.2 * x[:, 0]) + 0.4 * x[:, 0] + rng.normal(0, 0.2, 80)
    axes = panels(len(titles), height=PANEL_HEIGHT, sharey=True)
    for ax, title in zip(axes, titles, strict=True):
        ax.scatter(x, y, s=10, color=GRAY, linewidths=0)
        ax.set(title=title, xlabel="Input x")
    axes[0].set_ylabel("Target y")
    return x, y, axes
