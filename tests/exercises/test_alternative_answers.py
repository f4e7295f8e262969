"""Answers that differ from the printed solutions in method: correct ones, and near misses."""

import math
import statistics
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats
from sklearn import impute, metrics, model_selection, preprocessing, tree

from nnbook.exercises import grade
from nnbook.exercises.grading.registry import get_exercises, list_topics
from nnbook.scenes.shallow import forward, relu, rmse, with_ones


def differentiate(function, point):
    """Return the central differences of a scalar `function` at the array `point`."""
    steps = 1e-6 * np.eye(point.size).reshape(-1, *point.shape)
    differences = [function(point + step) - function(point - step) for step in steps]
    return np.reshape(differences, point.shape) / 2e-6


def build_mirrored_tent(a, b, c):
    W = [[c, -1], [b, -1], [a, -1], [0, 0]]
    return W, [0, 1 / (c - b), -1 / (c - b) - 1 / (b - a), 1 / (b - a), 7]


def descend_in_place(gradient, theta, rho, tolerance, most_steps):
    step_count = 0
    while math.hypot(*gradient(theta)) >= tolerance and step_count != most_steps:
        theta -= rho * gradient(theta)
        step_count += 1
    return [theta, step_count]


def backtrack_recursively(loss, gradient, theta, rho):
    candidate = theta - rho * gradient(theta)
    if loss(candidate) >= loss(theta):
        return backtrack_recursively(loss, gradient, theta, rho / 2)
    return candidate, rho


def make_backtracking(is_accepted, max_halvings=30):
    def backtrack(loss, gradient, theta, rho):
        for _ in range(max_halvings):
            if is_accepted(loss(theta - rho * gradient(theta)), loss(theta)):
                break
            rho /= 2
        return theta - rho * gradient(theta), rho

    return backtrack


def differentiate_tanh_row(x, y, W, v):
    def compute_loss(W, v):
        return (y - v[0] - v[1:] @ np.tanh(W[:, 0] + W[:, 1:] @ x)) ** 2 / 2

    grad_W = differentiate(lambda W: compute_loss(W, v), W)
    return grad_W, differentiate(lambda v: compute_loss(W, v), v)


def accumulate_absolute_gradient(X, y, W, v):
    grad_W, grad_v = np.zeros_like(W), np.zeros_like(v)
    for x, target, z, h, f in zip(with_ones(X), y, *forward(X, W, v), strict=True):
        signal = (1 if f > target else -1) / len(y)
        grad_v += signal * np.append(1, h)
        grad_W[z > 0] += signal * np.outer(v[1:], x)[z > 0]
    return grad_W, grad_v


def absorb_scaling_in_place(W, mean, sd):
    W[:, 1:] /= sd
    W[:, 0] -= W[:, 1:] @ mean
    return W


def apply_momentum_in_place(theta, u, d, rho, mu):
    u *= mu
    u += d
    theta -= rho * u
    return theta, u


def compute_ridge_in_place(W, lam):
    W[:, 0] = 0
    return lam / 2 * np.sum(W**2), lam * W


def apply_dropout_by_entry(H, q, rng):
    for index in np.ndindex(H.shape):
        H[index] = 0 if rng.random() < q else H[index] / (1 - q)
    return H


def make_early_stopping(is_improvement, returns_at_end=True):
    def find_stopping_epoch(losses, patience):
        best_loss, best_epoch, failure_count = math.inf, 0, 0
        for index, loss in enumerate(losses):
            if is_improvement(loss, best_loss):
                best_loss, best_epoch, failure_count = loss, index + 1, 0
            else:
                failure_count += 1
            if failure_count == patience:
                return index + 1, best_epoch
        return (len(losses), best_epoch) if returns_at_end else None

    return find_stopping_epoch


def standardize_with_sklearn(train, test):
    return preprocessing.StandardScaler().fit(train).transform(test)


def score_baseline(y, folds, weights=None):
    masks = [folds == fold for fold in range(folds.max() + 1)]
    return np.average([rmse(y[mask], y[~mask].mean()) for mask in masks], weights=weights)


def find_survivors_from_sums_of_squares(s, z=1.959964):
    M, B = s.shape
    mse = s.size * (s.var() - s.mean(1).var() - s.mean(0).var()) / ((M - 1) * (B - 1))
    return [mean < s.mean(1).min() + z * math.sqrt(2 * mse / B) for mean in s.mean(1)]


def make_paired_interval(count_resamples):
    def compute_interval(a, b):
        variance = statistics.variance(a - b) * (1 / count_resamples(a) + 0.1 / 0.9)
        return a.mean() - b.mean() + np.array([-1.96, 1.96]) * math.sqrt(variance)

    return compute_interval


def compute_importance_by_scatter(predict, X, y, columns, permutation):
    shuffled = X.copy()
    for column in columns:
        shuffled[permutation, column] = X[:, column]
    return rmse(y, predict(shuffled)) - rmse(y, predict(X))


def compute_importance_in_place(predict, X, y, columns, permutation):
    baseline = rmse(y, predict(X))
    X[:, columns] = X[permutation][:, columns]
    return rmse(y, predict(X)) - baseline


def compute_naive_softmax(F):
    return np.exp(F) / np.exp(F).sum(axis=1, keepdims=True)


def compute_f1_with_sklearn(counts):
    predicted, actual = np.indices(counts.shape).reshape(2, -1)
    return metrics.f1_score(actual, predicted, average="macro", sample_weight=counts.ravel())


def compute_f1_from_precision(counts):
    precision = np.nan_to_num(np.diag(counts) / counts.sum(axis=1), nan=1)
    recall = np.diag(counts) / counts.sum(axis=0)
    return np.mean(2 * precision * recall / (precision + recall))


def encode_spiral_with_complex_numbers(X):
    points = X[:, 0] + 1j * X[:, 1]
    rotated = points / abs(points) * np.exp(-5.9j * abs(points))
    return np.array([rotated.real, rotated.imag]).T


def assign_folds_with_sklearn(groups, count):
    folds = np.empty(len(groups))
    splits = model_selection.GroupKFold(count).split(groups, groups=groups)
    for fold, (_, indices) in enumerate(splits):
        folds[indices] = fold
    return folds


def assign_folds_in_blocks(groups, count):
    patients, indices = np.unique(groups, return_inverse=True)
    return indices // math.ceil(len(patients) / count)


CORRECT_ANSWERS = {
    "neurons.count": [lambda sizes: np.dot(np.add(sizes[:-1], 1), sizes[1:])],
    "neurons.deep": [lambda x, W1, W2, v: forward(relu(with_ones([x]) @ W1.T), W2, v)[2][0]],
    "neurons.tent": [build_mirrored_tent],
    "descent.line": [
        lambda beta, x, y: with_ones(x).T @ (with_ones(x) @ beta - y) / len(y),
        lambda beta, x, y: differentiate(lambda b: np.mean((y - b[0] - b[1] * x) ** 2) / 2, beta),
    ],
    "descent.stop": [descend_in_place],
    "descent.safe_step": [backtrack_recursively, make_backtracking(np.less, max_halvings=20)],
    "backprop.tanh_row": [differentiate_tanh_row],
    "backprop.absolute": [accumulate_absolute_gradient],
    "backprop.inputs": [
        lambda X, W, v: [v[1:][z > 0] @ W[z > 0, 1:] for z in with_ones(X) @ W.T],
    ],
    "stepwise.scale_like": [
        standardize_with_sklearn,
        lambda train, test: (test - train.mean(0)) / (train.std(0) + 1e-8),
    ],
    "stepwise.r_squared": [metrics.r2_score],
    "stepwise.absorb_scaling": [absorb_scaling_in_place],
    "deeper.cosine_rate": [
        lambda rho, done, total: rho * math.cos(math.pi * done / total / 2) ** 2
    ],
    "deeper.momentum_step": [apply_momentum_in_place],
    "deeper.tanh_step_back": [
        lambda Delta, W, H: (Delta @ W)[:, 1:] / np.cosh(np.arctanh(H)) ** 2,
    ],
    "overfitting.ridge": [
        lambda W, lam: (
            lam * np.linalg.norm(W[:, 1:]) ** 2 / 2,
            np.insert(lam * W[:, 1:], 0, 0, 1),
        ),
    ],
    "overfitting.drop": [
        apply_dropout_by_entry,
        lambda H, q, rng: np.where(rng.random(H.shape) < 1 - q, H / (1 - q), 0),
        lambda H, q, rng: H * rng.binomial(1, 1 - q, H.shape) / (1 - q),
        lambda H, q, rng: (H * rng.choice([0, 1 / (1 - q)], H.shape, p=[q, 1 - q])).tolist(),
    ],
    "overfitting.stop_early": [make_early_stopping(np.less)],
    "validation.dummy_code": [
        lambda values, levels: np.eye(len(levels))[[levels.index(v) for v in values], 1:],
        lambda values, levels: pd.get_dummies(pd.Categorical(values, levels), drop_first=True),
    ],
    "validation.scale_fold": [
        lambda train, test: [standardize_with_sklearn(train, X) for X in (train, test)],
    ],
    "validation.baseline": [score_baseline],
    "race.survivors": [find_survivors_from_sums_of_squares],
    "race.best_split": [
        lambda x, y: tree.DecisionTreeRegressor(max_depth=1).fit(x[:, None], y).tree_.threshold[0],
    ],
    "race.paired_interval": [make_paired_interval(len)],
    "closing.ramps_from_relus": [
        lambda x, edges: (
            np.array([(relu(x - a) - relu(x - b)) / (b - a) for a, b in pairwise(edges)]).T
        ),
    ],
    "closing.best_share": [
        lambda a, b: np.linalg.lstsq((a - b)[:, None], a)[0][0],
        lambda a, b: optimize.minimize_scalar(lambda t: np.sum((a - t * (a - b)) ** 2)).x,
    ],
    "closing.joint_importance": [compute_importance_by_scatter],
    "softmax.one_output_fewer": [lambda V: [row - V[-1] for row in V][:-1]],
    "softmax.tempered": [
        lambda F, tau: special.softmax(F / tau, axis=1),
        lambda F, tau: compute_naive_softmax((F - F.max(axis=1)[:, None]) / tau),
    ],
    "softmax.soft_targets": [
        lambda F, T: (
            -np.mean(np.sum(T * np.log(compute_naive_softmax(F)), axis=1)),
            (compute_naive_softmax(F) - T) / len(T),
        ),
    ],
    "customers.cost_codes": [
        lambda charges: [0 if c < 6000 else 1 if c <= 12000 else 2 for c in charges],
    ],
    "customers.scale_new_rows": [standardize_with_sklearn],
    "customers.switching_age": [lambda w, mean, sd: np.roots(w[1::-1])[0] * sd + mean],
    "mistakes.macro_f1": [compute_f1_with_sklearn],
    "mistakes.brier": [lambda Q, y: np.mean((Q**2).sum(1) - 2 * Q[np.arange(len(y)), y] + 1)],
    "mistakes.cheapest": [lambda Q, M: np.argmax(-np.einsum("dc,ic->di", M, Q), axis=0)],
    "playground.dead": [lambda W, X: [relu(with_ones(X) @ w).sum() == 0 for w in W]],
    "playground.spiral": [encode_spiral_with_complex_numbers],
    "own_data.fill_gaps": [
        lambda train, test: impute.SimpleImputer(strategy="median").fit(train).transform(test),
        lambda train, test: pd.DataFrame(test).fillna(pd.DataFrame(train).median()),
    ],
    "own_data.group_folds": [
        assign_folds_with_sklearn,
        lambda groups, count: [list(set(groups)).index(group) % count for group in groups],
    ],
    "clinic.count_different": [lambda W: len(set(map(tuple, W)))],
    "clinic.hidden_gradient": [
        lambda X, r, v, Z: np.einsum("i,p,ip,ik->pk", -r / len(r), v[1:], Z > 0, with_ones(X)),
    ],
    "sharing.feature_map": [lambda x, w: relu(np.convolve(x, w[:0:-1], "valid") + w[0])],
    "sharing.clip_gradient": [
        lambda g, limit: g / max(1, np.linalg.norm(g) / limit),
        lambda g, limit: g * min(1, limit / (np.linalg.norm(g) + 1e-12)),
    ],
}

# Each answer is correct on typical inputs, or nearly so. The text is part of its verdict.
NEAR_MISSES = [
    ("overfitting.stop_early", make_early_stopping(np.less, returns_at_end=False), "list ends"),
    ("overfitting.stop_early", make_early_stopping(np.less_equal), "has not beaten"),
    ("overfitting.stop_early", make_early_stopping(lambda a, b: a < b - 1e-4), "small improvement"),
    (
        "softmax.tempered",
        lambda F, tau: compute_naive_softmax(F / tau - (F / tau).mean(1)[:, None]),
        "row's mean",
    ),
    (
        "softmax.tempered",
        lambda F, tau: compute_naive_softmax((F - F.min(1)[:, None]) / tau),
        "far above",
    ),
    ("validation.dummy_code", lambda v, levels: v[:, None] == sorted(levels[1:]), "do not sort"),
    ("validation.dummy_code", lambda v, levels: v[:, None] == sorted(levels)[1:], "first level"),
    (
        "validation.dummy_code",
        lambda values, levels: [[level in value for level in levels[1:]] for value in values],
        "part of another's name",
    ),
    ("clinic.count_different", lambda W: len(set(W[:, 0])), "biases alone"),
    ("clinic.count_different", lambda W: len(set(W.sum(axis=1))), "typical inputs"),
    ("descent.safe_step", make_backtracking(np.less_equal), "equal loss"),
    ("descent.safe_step", make_backtracking(np.less, max_halvings=12), "16 halvings"),
    ("descent.safe_step", make_backtracking(lambda a, b: abs(a) < abs(b)), "negative loss"),
    (
        "neurons.tent",
        lambda a, b, c: (
            [*build_mirrored_tent(a, b, c)[0][:3], [-20, 1]],
            build_mirrored_tent(a, b, c)[1],
        ),
        "values differ",
    ),
    ("neurons.tent", lambda a, b, c: ([[-a, 1]], [1]), "`v` has shape `(1,)`"),
    ("neurons.tent", lambda a, b, c: None, "Return two arrays"),
    ("stepwise.r_squared", lambda y, f: max(0, metrics.r2_score(y, f)), "yours: 0"),
    ("overfitting.ridge", compute_ridge_in_place, "changed the caller's `W`"),
    ("overfitting.drop", lambda H, q, rng: None, "`return` missing"),
    ("overfitting.drop", lambda H, q, rng: H[0], "shape `(120, 80)`"),
    ("overfitting.drop", lambda H, q, rng: 0 * H, "share silenced"),
    (
        "overfitting.drop",
        lambda H, q, rng: H * (rng.random((len(H), 1)) >= q) / (1 - q),
        "Look at",
    ),
    ("validation.baseline", lambda y, k: score_baseline(y, k, np.bincount(k)), "different sizes"),
    (
        "race.survivors",
        lambda s: find_survivors_from_sums_of_squares(s, 1.97),
        "outside the margin",
    ),
    ("race.paired_interval", make_paired_interval(lambda a: 20), "10 resamples"),
    ("closing.best_share", lambda a, b: np.clip(a @ (a - b) / sum((a - b) ** 2), 0, 1), "above 1"),
    ("closing.joint_importance", compute_importance_in_place, "changed the caller's `X`"),
    ("customers.cost_codes", lambda c: np.digitize(c, [6000, 12001]), "one cent"),
    ("mistakes.macro_f1", compute_f1_from_precision, "never correctly"),
    ("mistakes.brier", lambda Q, y: np.sum((Q - np.eye(3)[y]) ** 2) / len(y), "two classes"),
    ("own_data.group_folds", assign_folds_in_blocks, "every fold"),
    ("own_data.group_folds", lambda groups, count: np.arange(count), "shape `(90,)`"),
    (
        "own_data.group_folds",
        lambda groups, count: (stats.rankdata(groups, "min") - 1) * count // len(groups),
        "every fold",
    ),
    (
        "sharing.clip_gradient",
        lambda g, limit: g / np.linalg.norm(g) * min(limit, np.linalg.norm(g)),
        "gradient of zero",
    ),
]


@pytest.mark.parametrize("name", [name for topic in list_topics() for name in get_exercises(topic)])
def test_correct_answers_are_accepted(name):
    for answer in CORRECT_ANSWERS[name]:
        verdict = grade(name, answer)
        assert verdict.status == "right", verdict


@pytest.mark.parametrize(("name", "answer", "expected_text"), NEAR_MISSES)
def test_near_miss_is_rejected(name, answer, expected_text):
    verdict = grade(name, answer)
    assert verdict.status == "wrong"
    assert expected_text in repr(verdict)
