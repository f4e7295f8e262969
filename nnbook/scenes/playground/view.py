"""Serialise a run as JSON values, which the playground's JavaScript renders."""

import base64
import math
from dataclasses import asdict
from typing import Any

import numpy as np

from nnbook.scenes.marks import Frame
from nnbook.scenes.playground import graphics
from nnbook.scenes.playground.experiments import EXPERIMENTS
from nnbook.scenes.playground.link import write_link
from nnbook.scenes.playground.run import Run
from nnbook.scenes.playground.script import write_script
from nnbook.scenes.playground.state import MAX_EPOCHS
from nnbook.scenes.rendering import heatmap
from nnbook.scenes.rendering.axis import format_number
from nnbook.scenes.rendering.svg import to_html

View = dict[str, Any]


def serialize_progress(run: Run, previous_run: Run | None) -> View:
    """Return the values that change with every epoch. The curves of ``previous_run`` are dimmed."""
    is_classification, scores = run.settings.classifies, run.scores()
    layers = run.activations(graphics.GRID)
    with np.errstate(all="ignore"):  # a run that diverged is still rendered
        image, boundaries = graphics.make_surface(layers[-1], is_classification)
        units = graphics.render_unit_tiles(layers, is_classification)
        boundaries_svg = graphics.render_marks(boundaries)
    curves = Frame([graphics.make_curves_panel(run, previous_run)])
    return {
        "epoch": run.epoch,
        "can_train": run.can_train,
        "raw_scores": {name: repr(value) for name, value in scores.items()},  # JSON has no NaN
        "scores": [_format_score(name, value) for name, value in scores.items()],
        "warning": _get_warning(run),
        "weights": [np.nan_to_num(W).tolist() for W in run.network.weights],
        "dead_units": run.dead_units(),
        "surface": _encode_bitmap(heatmap.compute_rgba(image)),
        "units": _encode_bitmap(units),
        "boundaries": boundaries_svg,
        "curves": to_html(curves, alt="The training loss and the test loss, by epoch"),
    }


def serialize_setup(run: Run) -> View:
    """Return the values that only an action changes, and the run's current link and script."""
    settings, state, is_classification = run.settings, run.state, run.settings.classifies
    training = graphics.make_point_marks(*run.rows["training"], is_classification)
    test = graphics.make_point_marks(*run.rows["test"], is_classification, is_test=True)
    return {
        "settings": asdict(settings) | {"learning_rate": run.optimizer.learning_rate},
        "is_classification": is_classification,
        "outputs": graphics.get_output_names(settings),
        "training_points": graphics.render_marks(training),
        "test_points": graphics.render_marks(test),
        "brushes": [
            {"target": target, "name": name, "icon": _render_icon(target, is_classification)}
            for target, name in graphics.get_target_names(settings).items()
        ],
        "trials": [
            name
            for experiment in EXPERIMENTS.values()
            for name, trial in experiment.trials.items()
            if trial.settings == settings
        ],
        "point_count": len(run.points),
        "link": write_link(state),
        "script": write_script(run),
    }


def _render_icon(target: int, is_classification: bool) -> str:
    X, y = np.zeros((1, 2)), np.array([target])
    return graphics.render_marks(graphics.make_point_marks(X, y, is_classification, size=5))


def _encode_bitmap(rgba: np.ndarray) -> View:
    return {"width": rgba.shape[1], "bytes": base64.b64encode(rgba.tobytes()).decode("ascii")}


def _format_score(name: str, value: float) -> str:
    if math.isnan(value):
        return "–"
    if name.endswith("accuracy"):
        return f"{value:.1%}"
    return f"{value:.4f}" if value < 100 else format_number(value, 2)


def _get_warning(run: Run) -> str:
    """Return why the run has stopped or is unstable, or an empty string."""
    rate, losses = format_number(run.optimizer.learning_rate), run.curves["training"]
    if run.diverged:
        return (
            f"Training diverged in epoch {run.epoch}: at a learning rate of {rate} each step "
            "overshoots, and the loss blew up. Choose a lower learning rate."
        )
    if not len(run.rows["training"][1]):
        return "There are no rows yet. Choose what to draw, under the map, and add some points."
    if run.epoch == MAX_EPOCHS:
        return f"A run ends after {MAX_EPOCHS:,} epochs. Reset it to go again."
    # Bounded activations keep the loss finite, at any learning rate. An edit can raise it too.
    edit_losses = [losses[change.epoch] for change in run.changes if change.kind != "rate"]
    if np.median(losses[-5:]) > 2 * max(0.5, losses[0], *edit_losses):
        return (
            f"The training loss is far above where it began: at a learning rate of {rate} the "
            "steps overshoot. Choose a lower learning rate."
        )
    return ""
