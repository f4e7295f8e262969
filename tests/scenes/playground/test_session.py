import json

import numpy as np
import pytest

from nnbook.core import Diverged
from nnbook.scenes.playground import (
    EXPERIMENTS,
    Change,
    Settings,
    State,
    read_link,
    replay,
    write_link,
)
from nnbook.scenes.playground.session import Session
from nnbook.scenes.playground.state import CHOICES, MAX_CHANGES, MAX_EPOCHS

pytestmark = pytest.mark.filterwarnings("error")
STEP, UNDO = ("step",), ("undo",)
POINTS = [(0.5, 0.5, 0), (-1, 1, 1)]
DRAW_ACTIONS = [("add_point", *point) for point in POINTS]
LATE_POINTS_LINK = write_link(
    State(changes=tuple(Change(3, "point", point) for point in POINTS), epoch=5)
)


def run_actions(*actions, session=None, **settings):
    """Return a session and its view after ``actions``. Every view must be strict JSON."""
    session = session or Session()
    for action in [*(("set", *pair) for pair in settings.items()), *actions]:
        view = json.loads(json.dumps(session.dispatch_action(*action), allow_nan=False))
    return session, view


def play_until_paused(*actions):
    session, view = run_actions(*actions)
    while view["is_playing"]:
        view = session.dispatch_action("advance", 25)
    return session, view


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"dataset": "spiral", "classes": 4, "optimizer": "adam", "dropout": 0.2, "penalty": "l1"},
        {"dataset": "hills", "optimizer": "momentum", "penalty": "l2", "activation": "relu"},
        {"hidden": [], "features": ["x1x2", "sin2"], "batch_size": 0, "seed": 5, "data_seed": 3},
        {"dataset": "blank-numbers", "dropout": 0.5, "batch_size": 1},
        {"dataset": "blank-classes"},
    ],
    ids=str,
)
def test_script_and_link_reproduce_edited_run(settings, capsys):
    session, view = run_actions(
        *[("add_point", 0.12345, -1, 1), STEP, STEP],
        *[
            ("set_weight", 0, 1, 2, 9),
            ("set", "learning_rate", 0.1),
            ("set_weight", 0, 1, 2, -1.5),
            STEP,
        ],
        *[
            ("add_point", 1, 2, 0),
            ("add_point", -1, 0.5, 1),
            STEP,
            STEP,
            ("set_weight", 0, 0, 0, 0.25),
        ],
        *[
            UNDO,
            UNDO,
            ("add_point", 0.5, 0.5, 1),
            STEP,
            ("set_weight", 0, 0, 0, 0.25),
        ],
        **settings,
    )
    assert session.run.epoch == 6 and view["weights"][0][0][0] == 0.25
    namespace = {}
    exec(view["setup"]["script"], namespace)
    np.testing.assert_array_equal(namespace["network"].theta, session.run.network.theta)
    output = capsys.readouterr().out
    for label in "on screen", "retrained":
        assert f"{label}: training loss {view['scores'][0]}" in output

    _, reopened_view = play_until_paused(("open_link", view["setup"]["link"]))
    assert (
        reopened_view["weights"] == view["weights"]
        and reopened_view["raw_scores"] == view["raw_scores"]
    )


@pytest.mark.parametrize("name", [name for name in CHOICES if name != "learning_rate"])
def test_setting_change_restarts_run(name):
    _, previous_view = run_actions(STEP, penalty="l2")
    value = next(v for v in CHOICES[name] if v != previous_view["setup"]["settings"][name])
    _, view = run_actions(STEP, ("set", name, value), STEP, penalty="l2")
    assert view["epoch"] == 1 and view["weights"] != previous_view["weights"]


def test_learning_rate_change_continues_run_and_survives_reset():
    _, baseline_view = run_actions(STEP, STEP)
    session, view = run_actions(STEP, ("set", "learning_rate", 1), STEP)
    assert view["epoch"] == 2 and view["weights"] != baseline_view["weights"]
    _, view = run_actions(("reset",), session=session)
    assert read_link(view["setup"]["link"]) == State(Settings(learning_rate=1.0))


@pytest.mark.parametrize("dataset", CHOICES["dataset"])
def test_view_renders_extreme_network_sizes(dataset):
    for hidden in [8] * 6, []:
        _, view = run_actions(STEP, dataset=dataset, classes=4, hidden=hidden, activation="relu")
        tile_count = 7 + sum(hidden) + len(view["setup"]["outputs"])
        assert len(view["units"]["bytes"]) == pytest.approx(tile_count * 25 * 25 * 4 * 4 / 3, abs=3)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (("set", "hidden", [9]), "1 to 8 units"),
        (("set", "features", []), "at least one input"),
        (("set", "learning_rate", -1), "learning rate"),
        (("set_weight", 0, 0, 0, 1e9), "between"),
        (("add_point", 3, 0, 0), "on the map"),
    ],
)
def test_rejected_action_sets_notice_and_preserves_state(action, reason):
    session, previous_view = run_actions(("add_point", 0, 0, 1), STEP)
    _, view = run_actions(action, session=session)
    assert reason in view["notice"] and view | {"notice": ""} == previous_view


def test_add_point_enforces_max_changes():
    session = Session()
    for _ in range(MAX_CHANGES):
        session.run.change("point", 0, 0, 0)
    _, view = run_actions(("add_point", 1, 1, 1), session=session)
    assert "at most" in view["notice"] and view["setup"]["point_count"] == MAX_CHANGES


def test_restart_retains_points_with_valid_target():
    session, view = run_actions(
        STEP, ("add_point", 0, 0, 0), ("add_point", 1, 1, 2), ("change_depth", 1), classes=3
    )
    assert (view["epoch"], view["setup"]["point_count"], view["notice"]) == (0, 2, "")
    _, view = run_actions(session=session, classes=2)
    assert view["setup"]["point_count"] == 1 and "removed" in view["notice"]


def test_script_loads_displayed_weights_that_retraining_does_not_reach(capsys):
    session, _ = run_actions(*DRAW_ACTIONS, STEP)
    session.run.network.theta[:] += 0.1  # simulates another platform's accumulated rounding error
    _, view = run_actions(("refresh",), session=session)
    exec(view["setup"]["script"], namespace := {})
    np.testing.assert_array_equal(namespace["displayed_network"].theta, session.run.network.theta)
    output = capsys.readouterr().out
    assert f"on screen: training loss {view['scores'][0]}" in output
    assert f"retrained: training loss {view['scores'][0]}" not in output


def test_corrupt_link_sets_notice_and_preserves_run():
    session, previous_view = run_actions(*DRAW_ACTIONS, STEP, dataset="spiral")
    _, view = run_actions(("open_link", write_link(State())[:-20]), session=session)
    assert "damaged" in view["notice"] and view | {"notice": ""} == previous_view


@pytest.mark.parametrize(
    "action",
    [
        ("load_experiment", "rate"),
        ("run_trial", "line", "No hidden layer"),
        ("open_link", write_link(State(changes=(Change(0, "point", (0, 0, 0)),) * 3))),
        ("set", "dataset", "hills"),
        ("clear_points",),
    ],
    ids=lambda action: action[0],
)
def test_undo_restores_discarded_points_and_training(action):
    session, previous_view = run_actions(*DRAW_ACTIONS, STEP, STEP)
    _, view = run_actions(action, session=session)
    assert POINTS[0] not in session.run.points
    assert "Undo" in view["notice"] and view["setup"]["can_undo"]
    _, view = run_actions(UNDO, session=session)
    assert view["setup"] == previous_view["setup"] and view["weights"] == previous_view["weights"]


def test_undo_reverts_actions_in_reverse_order():
    session, _ = run_actions(
        *DRAW_ACTIONS, ("load_experiment", "line"), ("add_point", 2, 2, 1), ("clear_points",), STEP
    )
    for expected_points in [(2, 2, 1)], [], POINTS, POINTS[:1], []:
        _, view = run_actions(UNDO, session=session)
        assert session.run.points == expected_points
    assert not view["setup"]["can_undo"]


@pytest.mark.parametrize(
    "action",
    [
        ("reset",),
        ("change_depth", 1),
        ("set", "learning_rate", 0.1),
        ("set_weight", 0, 0, 0, 1),
        ("add_point", 0, 0, 0),
    ],
    ids=str,
)
def test_action_during_replay_retains_pending_points(action):
    session, view = run_actions(("open_link", LATE_POINTS_LINK), STEP, action)
    np.testing.assert_array_equal(session.run.rows["training"][0][150:152], np.array(POINTS)[:, :2])
    assert replay(read_link(view["resume_link"])).scores() == session.run.scores()


def test_resume_link_includes_pending_changes_until_replay_ends():
    session, view = run_actions(("open_link", LATE_POINTS_LINK), STEP)
    assert view["resume_link"] == LATE_POINTS_LINK != view["setup"]["link"]
    _, view = run_actions(*[STEP] * 5, session=session)
    assert read_link(view["resume_link"]).epoch == 6


@pytest.mark.parametrize(("action", "point_count"), [(UNDO, 1), (("clear_points",), 0)])
def test_point_removal_preserves_training(action, point_count):
    session, previous_view = run_actions(*DRAW_ACTIONS, STEP, STEP)
    _, view = run_actions(action, session=session)
    assert (view["epoch"], view["weights"]) == (2, previous_view["weights"])
    assert len(session.run.rows["training"][1]) == 150 + point_count


def test_undo_of_untrained_point_has_no_effect_on_run():
    _, expected_view = run_actions(STEP, STEP, optimizer="adam")
    assert run_actions(STEP, DRAW_ACTIONS[0], UNDO, STEP, optimizer="adam")[1] == expected_view


def test_clear_and_undo_work_at_max_changes():
    session = Session()
    session.run.set_points([POINTS[0]] * MAX_CHANGES)
    _, view = run_actions(STEP, ("clear_points",), STEP, session=session)
    assert (view["epoch"], view["setup"]["point_count"]) == (2, 0)
    assert run_actions(UNDO, session=session)[1]["setup"]["point_count"] == MAX_CHANGES


def test_get_link_returns_current_epoch_and_continues_playback():
    _, view = run_actions(("play",), ("advance", 1), ("get_link",))
    assert read_link(view["resume_link"]).epoch == 1 and view["is_playing"] and "setup" not in view


def test_undo_restarts_diverged_run():
    session, view = run_actions(*DRAW_ACTIONS, STEP, dataset="saddle", learning_rate=10)
    assert "diverged" in view["warning"]
    _, view = run_actions(UNDO, session=session)
    assert (view["epoch"], session.run.points) == (0, POINTS[:1])


@pytest.mark.parametrize("activation", ["relu", "identity", "tanh"])
def test_diverged_run_warns_and_restarts_at_lower_rate(activation):
    settings = Settings(dataset="saddle", hidden=(8, 8), activation=activation, learning_rate=10)
    session, view = play_until_paused(("open_link", write_link(State(settings, epoch=50))))
    assert f"diverged in epoch {view['epoch']}: at a learning rate of 10 " in view["warning"]
    assert not run_actions(("play",), session=session)[1]["is_playing"]
    with pytest.raises(Diverged):
        exec(view["setup"]["script"], {})
    _, view = run_actions(STEP, session=session, learning_rate=0.01)
    assert (view["epoch"], view["warning"]) == (1, "")


def test_large_finite_loss_sets_warning():
    _, view = run_actions(*[STEP] * 6, learning_rate=10)
    assert "overshoot" in view["warning"] and view["can_train"]


def test_weight_edit_does_not_set_warning():
    _, view = run_actions(("refresh",), ("set_weight", 2, 0, 0, 100), STEP, learning_rate=0.00001)
    assert float(view["raw_scores"]["training_loss"]) > 10 and view["warning"] == ""


def test_empty_dataset_sets_warning():
    _, view = run_actions(("play",), dataset="blank-classes")
    assert not view["is_playing"] and "no rows" in view["warning"] and view["scores"] == ["–"] * 4


def test_view_lists_dead_units():
    session, view = run_actions(("refresh",), activation="relu", hidden=[3])
    assert view["dead_units"] == []
    assert run_actions(("set_weight", 0, 2, 0, -50), session=session)[1]["dead_units"] == [[0, 2]]


def test_trial_pauses_at_last_epoch_and_becomes_previous_run():
    name, trial = next(iter(EXPERIMENTS["line"].trials.items()))
    session, view = play_until_paused(("run_trial", "line", name))
    assert view["epoch"] == trial.epoch and view["setup"]["trials"] == [name]
    assert "last run" not in view["curves"]
    assert "last run" in run_actions(("change_depth", 1), session=session)[1]["curves"]
    assert "last run" not in run_actions(session=session, dataset="plane")[1]["curves"]


def test_run_stops_at_max_epochs():
    settings = Settings(dataset="plane", rows=50, train_percent=10, hidden=(), batch_size=0)
    session = Session()
    session.run = replay(State(settings, epoch=MAX_EPOCHS))
    _, view = run_actions(STEP, session=session)
    assert view["epoch"] == MAX_EPOCHS and "A run ends" in view["warning"]
