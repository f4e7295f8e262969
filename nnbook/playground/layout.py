"""Fill ``layout.html`` with a control for each setting, limited to the values in ``CHOICES``."""

import json
from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from nnbook.scenes.playground import EXPERIMENTS, data, graphics, state
from nnbook.scenes.playground.state import CHOICES
from nnbook.scenes.rendering.axis import format_number

_CHOICE_LABELS: dict[str | float, str] = {
    "sgd": "Gradient descent",
    "relu": "ReLU",
    "identity": "None",
    "l1": "L1, lasso",
    "l2": "L2, ridge",
    "blank-classes": "Blank",
    "blank-numbers": "Blank",
}


def _format_choice(choice: str | float) -> str:
    label = choice.capitalize() if isinstance(choice, str) else f"{choice:g}"
    return _CHOICE_LABELS.get(choice, label)


def _render_select(name: str, label: str, formatter: Callable[[Any], str] = _format_choice) -> str:
    options = "".join(
        f'<option value="{escape(json.dumps(choice))}">{formatter(choice)}</option>'
        for choice in CHOICES[name]
    )
    return f'<label>{label}<select data-setting="{name}">{options}</select></label>'


def _format_decimal(value: float) -> str:
    return format_number(value) if value >= 0.001 else f"{value:f}".rstrip("0")


def _render_slider(setting: str, label: str, unit: str = "") -> str:
    minimum, second, *_, maximum = CHOICES[setting]
    return (
        f'<label><span>{label}: <b data-readout="{setting}"></b>{unit}</span><input type="range" '
        f'aria-label="{label}" data-setting="{setting}" min="{minimum}" max="{maximum}" '
        f'step="{second - minimum}"></label>'
    )


def _render_dataset_buttons(names: Sequence[str]) -> str:
    blank_icon = '<use href="#nnp-pencil" x="25%" y="25%" width="50%" height="50%"/>'
    return "".join(
        f"""<button data-dataset="{name}" data-call='["set", "dataset", "{name}"]'>"""
        f'<svg aria-hidden="true">{graphics.render_thumbnail(name) or blank_icon}</svg>'
        f"{_format_choice(name)}</button>"
        for name in names
    )


def _render_trial_button(experiment: str, trial: str) -> str:
    call = json.dumps(["run_trial", experiment, trial])
    return f'<button data-call="{escape(call)}">{escape(trial)}</button>'


def _render_experiment_cards() -> str:
    return "".join(
        f'<div class="nnp-row nnp-card" data-experiment="{name}" hidden>'
        f"<span><b>Predict:</b> {escape(experiment.question)}</span>"
        f'<span class="nnp-row"><b>Try:</b>'
        f"{''.join(_render_trial_button(name, trial) for trial in experiment.trials)}</span>"
        f"<details><summary>What happens</summary>{escape(experiment.finding)}</details></div>"
        for name, experiment in EXPERIMENTS.items()
    )


def render_layout() -> str:
    """Return the playground's markup, without the parts that JavaScript renders."""
    training_controls = [
        _render_select("learning_rate", "Learning rate", _format_decimal),
        _render_select("optimizer", "Optimiser"),
        _render_select("batch_size", "Batch size", lambda size: str(size or "All rows")),
        _render_select("activation", "Activation"),
        _render_select("penalty", "Penalty"),
        _render_select("strength", "Strength λ", _format_decimal),
        _render_select("dropout", "Dropout", "{:.0%}".format),
    ]
    data_controls = [
        _render_select("classes", "Classes"),
        _render_select("rows", "Rows"),
        _render_slider("noise", "Noise"),
        _render_slider("train_percent", "Training share", "%"),
    ]
    config = {
        "features": {name: feature.label for name, feature in data.FEATURES.items()},
        "coordinateLimit": data.COORDINATE_LIMIT,
        "maxLayers": state.MAX_LAYERS,
        "maxUnits": state.MAX_UNITS,
    }
    template = (files("nnbook.playground") / "layout.html").read_text("utf-8")
    return Template(template).substitute(
        config=escape(json.dumps(config)),
        limit=f"{data.COORDINATE_LIMIT:g}",
        training_controls="".join(training_controls),
        data_controls="".join(data_controls),
        classification=_render_dataset_buttons(data.CLASSIFICATION_DATASETS),
        regression=_render_dataset_buttons(data.REGRESSION_DATASETS),
        experiments=_render_experiment_cards(),
        experiment_options="".join(
            f'<option value="{name}">{index}. {escape(experiment.title)}</option>'
            for index, (name, experiment) in enumerate(EXPERIMENTS.items(), start=1)
        ),
    )
