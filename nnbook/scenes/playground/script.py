"""Generate a Python script that loads a run's current weights, and trains the run again."""

import json
from collections.abc import Iterator
from itertools import groupby, starmap

import numpy as np

from nnbook.scenes.playground.run import MOMENTUM, Run, get_regularizers
from nnbook.scenes.playground.state import Point, State, collect_points

_TEMPLATE = """\
import numpy as np

from nnbook.core import {optimizer}, Network, Objective, {loss}, train
from nnbook.scenes.playground import make_data, make_features

X, y = make_data("{dataset}", rows={rows}, noise={noise}{classes}, seed={data_seed})
X_train, y_train, X_test, y_test = X[:{end}], y[:{end}], X[{end}:], y[{end}:]
features = {features}


def print_losses(label, network, X_train, y_train):
    for name, X, y in [("training", X_train, y_train), ("test", X_test, y_test)]:
        if len(y):
            loss, _ = {loss}(network.predict(make_features(X, features)).T, y)
            print(f"{{label}}: {{name}} loss {{loss:.4f}}")


{weights_section}
# Train again from the same initial weights. Rounding error differs between platforms and can
# grow during training, so the result may differ from the weights on screen.
network = Network({sizes}, "{activation}", rng={seed})
optimizer = {optimizer}(learning_rate={learning_rate}{momentum})


def train_epochs(first, last):
    rng = np.random.default_rng([{seed}, first])
    objective = Objective(network, {loss}, {regularizers}rng=rng)
    inputs, epochs = make_features(X_train, features), last - first + 1
    return list(train(objective, inputs, y_train, optimizer, epochs, batch_size={size}, rng=rng))


{statements}print_losses("retrained", network, X_train, y_train)
"""
_WEIGHTS_TEMPLATE = """\
# Load the weights on screen, at epoch {epoch}. Each row is a unit: its bias, then its weights.
displayed_weights = [
{matrices}]
displayed_network = Network.from_weights(displayed_weights, "{activation}")
{point_statements}print_losses("on screen", displayed_network, {rows})
"""


def write_script(run: Run) -> str:
    """Return a program that prints the losses of the weights of ``run``, and of a retrained copy.

    The program defines them as ``displayed_network`` and ``network``. A diverged run has no
    ``displayed_network``.
    """
    settings, state = run.settings, run.state
    loss = "cross_entropy" if settings.classifies else "squared_error"
    optimizer = "Adam" if settings.optimizer == "adam" else "GradientDescent"
    fields = vars(settings) | {
        "classes": f", classes={settings.classes}" if settings.classifies else "",
        "end": settings.train_rows,
        "features": json.dumps(settings.features),
        "sizes": list(settings.sizes),
        "optimizer": optimizer,
        "momentum": f", momentum={MOMENTUM}" if settings.optimizer == "momentum" else "",
        "regularizers": "".join(f"{k}={v}, " for k, v in get_regularizers(settings).items()),
        "size": settings.batch_size or None,
        "weights_section": _write_weights_section(run),
        "statements": "".join(f"{line}\n" for line in _generate_statements(state)),
    }
    return _TEMPLATE.format(loss=loss, **fields)


def _write_weights_section(run: Run) -> str:
    if run.diverged or not np.isfinite(run.network.theta).all():
        return "# The run on screen has diverged, so its weights are omitted.\n"
    # The repr of a float parses to the same float, so no precision is lost.
    rows_by_layer = (
        "".join(f"        {row},\n" for row in W.tolist()) for W in run.network.weights
    )
    point_statements, rows = "", "X_train, y_train"
    if points := collect_points(run.changes):
        X_expression, y_expression = _format_appended_rows(points)
        point_statements = f"X_displayed = {X_expression}\ny_displayed = {y_expression}\n"
        rows = "X_displayed, y_displayed"
    return _WEIGHTS_TEMPLATE.format(
        epoch=run.epoch,
        matrices="".join(f"    np.array([\n{text}    ]),\n" for text in rows_by_layer),
        activation=run.settings.activation,
        point_statements=point_statements,
        rows=rows,
    )


def _format_appended_rows(points: list[Point]) -> tuple[str, str]:
    """Return expressions for ``X_train`` and ``y_train`` with ``points`` appended."""
    return (
        f"np.vstack([X_train, {[[x1, x2] for x1, x2, _ in points]}])",
        f"np.append(y_train, {[int(target) for *_, target in points]})",
    )


def _generate_statements(state: State) -> Iterator[str]:
    """Yield a call for each training segment, and the changes between the segments."""
    last_epoch = 0
    for (epoch, change_type), changes in groupby(state.changes, lambda change: change[:2]):
        if epoch > last_epoch:
            yield f"train_epochs({last_epoch + 1}, {epoch})"
        last_epoch, operands = epoch, [change.values for change in changes]
        if change_type == "rate":
            yield f"optimizer.learning_rate = {operands[-1][0]}"
        elif change_type == "weight":
            yield from starmap("network.weights[{:g}][{:g}, {:g}] = {}".format, operands)
        elif change_type == "remove":
            count = int(sum(values[0] for values in operands))
            yield f"X_train, y_train = X_train[:-{count}], y_train[:-{count}]"
        else:
            X_expression, y_expression = _format_appended_rows(operands)
            yield f"X_train = {X_expression}"
            yield f"y_train = {y_expression}"
    if state.epoch > last_epoch:
        yield f"train_epochs({last_epoch + 1}, {state.epoch})"
