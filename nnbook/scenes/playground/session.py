"""The playground's controller, which handles an action and returns the view to render.

A Jupyter kernel and the browser's worker both call :meth:`Session.dispatch_action`.
"""

import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from nnbook.scenes.playground import view
from nnbook.scenes.playground.experiments import EXPERIMENTS
from nnbook.scenes.playground.link import read_link, write_link
from nnbook.scenes.playground.run import Run
from nnbook.scenes.playground.state import CHOICES, Change, Point, Refused, State

DECIMALS = 3  # drawn coordinates and typed weights are rounded, which keeps links short
FRAME_SECONDS = 0.015  # training time before a frame is rendered
REPLAY_FRAME_SECONDS = 0.1
MAX_CHECKPOINTS = 20


@dataclass(frozen=True)
class _Checkpoint:
    """What Undo restores after an action that discarded drawn points."""

    run: Run
    points: list[Point]
    replay_target: State | None
    remaining_point_count: int  # after the action; Undo first removes any points beyond these


class Session:
    """The current run, and whether it is playing. It starts on the defaults, paused."""

    def __init__(self) -> None:
        self.is_playing, self._notice = False, ""
        self.run, self._pause_epoch = Run(State()), 0
        self._previous_run: Run | None = None
        self._replay_target: State | None = None  # of a link that is still being replayed
        self._checkpoints: deque[_Checkpoint] = deque(maxlen=MAX_CHECKPOINTS)

    def dispatch_action(self, action: str, *arguments: Any) -> view.View:
        """Call ``_on_<action>``. If it raises ``Refused``, the message is the view's notice."""
        change_count = len(self.run.changes)
        if action not in ("advance", "get_link", "refresh"):
            self._notice = ""
        try:
            getattr(self, f"_on_{action}")(*arguments)
        except Refused as error:
            self._notice = str(error)
        self.is_playing &= self.run.can_train
        if self._replay_target and self.run.epoch >= self._replay_target.epoch:
            self._replay_target = None
        response = view.serialize_progress(self.run, self._previous_run)
        response |= {"is_playing": self.is_playing, "notice": self._notice}
        has_setup = (
            action not in ("advance", "get_link")
            or not self.is_playing
            or len(self.run.changes) != change_count
        )
        if has_setup or action == "get_link":
            # What a reload opens. During a replay, it includes the changes not yet reached.
            response["resume_link"] = write_link(self._replay_target or self.run.state)
        if has_setup:
            can_undo = bool(self.run.points or self._checkpoints)
            response["setup"] = view.serialize_setup(self.run) | {"can_undo": can_undo}
        return response

    def _save_checkpoint(self, remaining_points: list[Point]) -> None:
        """Save a checkpoint if ``remaining_points`` lacks any of the current drawn points."""
        points = self.run.points
        if not set(points) <= set(remaining_points):
            checkpoint = _Checkpoint(self.run, points, self._replay_target, len(remaining_points))
            self._checkpoints.append(checkpoint)
            self._notice = "Drawn points were removed. Undo brings them back."

    def _switch_run(self, run: Run, pause_epoch: int, replay_target: State | None = None) -> None:
        if run is not self.run and self.run.epoch and not self.run.diverged:
            self._previous_run = self.run
        previous_run = self._previous_run
        # Losses on different data sets cannot be compared.
        if previous_run is run or (
            previous_run and previous_run.settings.dataset != run.settings.dataset
        ):
            self._previous_run = None
        self.run, self._pause_epoch, self._replay_target = run, pause_epoch, replay_target

    def _load_run(self, state: State, is_replay: bool = False) -> None:
        """Go to epoch 0 of a run. Playback will pause at ``state.epoch``."""
        run = Run(state)
        self._save_checkpoint(run.points)
        self._switch_run(run, state.epoch, state if is_replay else None)

    def _make_initial_state(self, points: list[Point], **overrides: Any) -> State:
        """Return the current settings with ``overrides``, and the ``points`` valid for them."""
        overrides.setdefault("learning_rate", self.run.optimizer.learning_rate)
        settings = replace(self.run.settings, **overrides)
        changes = []
        if settings.classifies == self.run.settings.classifies:
            for point in points:
                with suppress(Refused):
                    change = Change(0, "point", point)
                    change.check(settings)
                    changes.append(change)
        return State(settings, tuple(changes))

    def _restart_run(self, **overrides: Any) -> None:
        self._load_run(self._make_initial_state(self.run.points, **overrides))

    def _apply_change(self, change_type: str, *values: float) -> None:
        if self.run.diverged:
            raise Refused("This run has diverged. Reset it first.")
        self.run.change(change_type, *values)
        self._pause_epoch, self._replay_target = 0, None

    def _set_points(self, points: list[Point]) -> None:
        """Replace the drawn points. Only a run that accepts no more changes is restarted."""
        if not self.run.diverged:
            with suppress(Refused):  # the run would exceed MAX_CHANGES
                self.run.set_points(points)
                self._pause_epoch, self._replay_target = 0, None
                return
        self._switch_run(Run(self._make_initial_state(points)), pause_epoch=0)

    def _on_refresh(self) -> None:
        """Change nothing. A new view sends this action to get the complete state."""

    def _on_get_link(self) -> None:
        """Change nothing. The view has a ``resume_link``, which is too slow for every frame."""

    def _on_play(self) -> None:
        self.is_playing = True

    def _on_pause(self) -> None:
        self.is_playing = False

    def _on_advance(self, epoch_count: int) -> None:
        """Train for ``epoch_count`` epochs, or until the frame's deadline."""
        is_replay = self._replay_target is not None
        deadline = time.perf_counter() + (REPLAY_FRAME_SECONDS if is_replay else FRAME_SECONDS)
        end_epoch = self._pause_epoch if is_replay else self.run.epoch + epoch_count
        while self.is_playing and self.run.can_train and self.run.epoch < end_epoch:
            self.run.step()
            self.is_playing = self.run.epoch != self._pause_epoch
            if time.perf_counter() > deadline:
                break

    def _on_step(self) -> None:
        self.is_playing = False
        if self.run.can_train:
            self.run.step()

    def _on_reset(self) -> None:
        self.is_playing = False
        self._restart_run()

    def _on_set(self, name: str, value: Any) -> None:
        """Change the learning rate during the run. Any other setting starts a new run."""
        if name == "learning_rate" and not self.run.diverged:
            self._apply_change("rate", value)
        else:
            self._restart_run(**{name: value})

    def _on_reseed(self, name: str) -> None:
        self._on_set(name, (getattr(self.run.settings, name) + 1) % len(CHOICES[name]))

    def _on_toggle_feature(self, feature: str) -> None:
        self._on_set("features", {*self.run.settings.features} ^ {feature})

    def _on_change_depth(self, delta: int) -> None:
        hidden = self.run.settings.hidden
        self._on_set("hidden", (*hidden, hidden[-1] if hidden else 4) if delta > 0 else hidden[:-1])

    def _on_change_width(self, layer: int, delta: int) -> None:
        hidden = self.run.settings.hidden
        self._on_set("hidden", [size + delta * (i == layer) for i, size in enumerate(hidden)])

    def _on_set_weight(self, layer: int, unit: int, column: int, value: float) -> None:
        self._apply_change("weight", layer, unit, column, round(value, DECIMALS))

    def _on_add_point(self, x1: float, x2: float, target: int) -> None:
        self._apply_change("point", round(x1, DECIMALS), round(x2, DECIMALS), target)

    def _on_undo(self) -> None:
        """Remove the latest drawn point, or revert the latest action that discarded points."""
        points = self.run.points
        if self._checkpoints and len(points) <= self._checkpoints[-1].remaining_point_count:
            checkpoint = self._checkpoints.pop()
            target = checkpoint.replay_target
            self._switch_run(checkpoint.run, target.epoch if target else 0, target)
            if self.run.points != checkpoint.points:
                self._set_points(checkpoint.points)
            self.is_playing = self._replay_target is not None
        elif points:
            self._set_points(points[:-1])

    def _on_clear_points(self) -> None:
        if self.run.points:
            self._save_checkpoint([])
            self._set_points([])

    def _on_load_experiment(self, name: str) -> None:
        """Load an experiment's first trial, paused."""
        self._load_run(next(iter(EXPERIMENTS[name].trials.values())))
        self.is_playing = False

    def _on_run_trial(self, name: str, trial: str) -> None:
        self._load_run(EXPERIMENTS[name].trials[trial])
        self.is_playing = True

    def _on_open_link(self, link: str) -> None:
        """Replay a link's run as fast as possible."""
        try:
            state = read_link(link)
        except Refused as error:
            raise Refused(f"{error} The playground is unchanged.") from error
        self._load_run(state, is_replay=True)
        self.is_playing = state.epoch > 0
