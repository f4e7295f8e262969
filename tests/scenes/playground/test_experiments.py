"""Verify the results that the guided experiments and chapter 13 state."""

from dataclasses import replace

import numpy as np
import pytest

from nnbook.scenes.playground import EXPERIMENTS, Change, Run, State, replay


def run_trials(name):
    return [replay(trial) for trial in EXPERIMENTS[name].trials.values()]


def get_scores(runs, metric):
    return [run.scores()[metric] for run in runs]


def test_line_needs_product_feature_or_hidden_layer():
    linear, product_feature, hidden_layer = get_scores(run_trials("line"), "test_accuracy")
    assert linear < 0.6 and min(product_feature, hidden_layer) > 0.95


def test_width_needs_three_units():
    two_units, three_units, linear = get_scores(run_trials("width"), "test_accuracy")
    assert linear < 0.65 < two_units < 0.9 and three_units > 0.97


def test_rate_trials_stall_converge_and_diverge():
    low_rate, medium_rate, high_rate = run_trials("rate")
    assert np.all(np.diff(low_rate.curves["training"]) < 0)
    assert low_rate.scores()["test_rmse"] > 0.4 and medium_rate.scores()["test_rmse"] < 0.13
    assert high_rate.diverged and high_rate.epoch <= 2


def test_rate_decay_reduces_loss_and_variance():
    settings = replace(EXPERIMENTS["rate"].trials["Rate 0.1"].settings, learning_rate=0.3)
    curve = np.array(
        replay(State(settings, (Change(100, "rate", (0.01,)),), 160)).curves["training"]
    )
    losses_before, losses_after = curve[60:100], curve[120:]
    assert (
        losses_after.mean() < losses_before.mean() and losses_after.std() < losses_before.std() / 10
    )


def test_optimizer_ranking_depends_on_learning_rate():
    sgd, momentum, adam = get_scores(run_trials("optimizer"), "test_accuracy")
    assert sgd < 0.45 and 0.7 < momentum < adam and adam > 0.95
    trial = EXPERIMENTS["optimizer"].trials["Gradient descent"]
    tuned_trial = replace(trial, settings=replace(trial.settings, learning_rate=0.3))
    assert replay(tuned_trial).scores()["test_accuracy"] > 0.8


def test_depth_vanishes_logistic_gradients():
    logistic, tanh = run_trials("depth")
    assert logistic.scores()["test_accuracy"] < 0.55 and tanh.scores()["test_accuracy"] > 0.97
    initial_weights = Run(State(logistic.settings)).network.weights[0]
    assert logistic.network.weights[0] == pytest.approx(initial_weights, abs=0.01)
    first_layer, *_, last_layer, _ = logistic.activations(logistic.rows["training"][0])
    assert last_layer.std(axis=1).max() < first_layer.std(axis=1).max() / 100


def test_high_learning_rate_produces_dead_units():
    low_rate, high_rate = run_trials("dead")
    assert len(low_rate.dead_units()) <= 3 and len(high_rate.dead_units()) >= 8
    assert any(layer == 0 for layer, _ in high_rate.dead_units()) and not high_rate.diverged
    assert high_rate.scores()["test_rmse"] > 2 * low_rate.scores()["test_rmse"]


def test_regularization_trades_training_loss_for_test_loss():
    runs = run_trials("overfit")
    training_losses, test_losses = get_scores(runs, "training_loss"), get_scores(runs, "test_loss")
    assert training_losses[0] < min(training_losses[1:]) and test_losses[0] > 2 * max(
        test_losses[1:]
    )
    assert test_losses[0] > 2 * min(runs[0].curves["test"])
    assert np.ptp(get_scores(runs, "test_accuracy")) < 0.05


def test_lasso_selects_squared_features():
    unpenalized, lasso = (
        abs(run.network.weights[0][:, 1:]).max(axis=0) for run in run_trials("lasso")
    )
    square_indices = [2, 3]
    assert lasso[square_indices].min() > 1
    assert (
        0 < np.delete(lasso, square_indices).max() < 0.02
        and np.delete(unpenalized, square_indices).max() > 0.3
    )
