"""Chapter 2: the loss along one parameter, and fits from different initialisations."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from nnbook.plots.common.diagnostics import learning_curves
from nnbook.plots.common.style import panels
from nnbook.scenes.marks import BLUE, GRAY, RED
from nnbook.scenes.shallow import rmse

Curve = Callable[[float], float]


def slopes(loss: Curve, slope: Curve, places: Sequence[float]) -> None:
    """Plot the loss against the heating weight, with its tangent at each of `places`."""
    (ax,) = panels(height=3.2)
    _draw_loss_curve(ax, loss)
    for v1 in places:
        interval = v1 + np.array([-0.3, 0.3])
        ax.plot(interval, loss(v1) + slope(v1) * (interval - v1), color=RED, linestyle="--")
        ax.plot(v1, loss(v1), "o", color=RED)
        direction = -np.sign(slope(v1))
        ax.annotate(
            f"slope {slope(v1):+.0f}".replace("-", "−"),
            (v1, loss(v1)),
            xytext=(12 * direction, 4),
            textcoords="offset points",
            ha="left" if direction > 0 else "right",
        )
    ax.set(xlabel="Heating weight $v_1$ (kWh per °C)", ylabel="Loss (kWh²)")


def paths(loss: Curve, runs: Mapping[float, np.ndarray]) -> None:
    """Plot the steps of each run, named by its learning rate, on the loss curve."""
    axes = panels(len(runs), height=2.3, sharex=True, sharey=True)
    for ax, (rho, path) in zip(axes, runs.items(), strict=True):
        _draw_loss_curve(ax, loss)
        ax.plot(path, [loss(v1) for v1 in path], "o-", color=RED, linewidth=1, markersize=4)
        ax.plot(path[0], loss(path[0]), "o", color="black", fillstyle="none", markersize=10)
        ax.set(title=rf"$\rho$ = {rho}", xlabel="$v_1$ (kWh per °C)", ylabel="Loss (kWh²)")
        ax.label_outer()


def progress(curves: Mapping[str, Sequence[float]], noise_loss: float) -> None:
    """Plot the house's learning curves, with the legend between the low-loss and high-loss runs."""
    (ax,) = panels()
    learning_curves(curves, y_label="Loss (kWh²)", levels={"noise": noise_loss}, ax=ax)
    ax.legend(ax.lines, [*curves, "noise"], loc=(0.5, 0.15))


def between(loss: Callable[[np.ndarray], float], first: np.ndarray, second: np.ndarray) -> None:
    """Plot the loss along the line segment between two parameter vectors."""
    (ax,) = panels(height=3.0)
    fractions = np.linspace(0, 1, 201)
    losses = [loss((1 - t) * first + t * second) for t in fractions]
    ax.plot(fractions, losses, label="the loss")
    ax.plot([0, 1], [losses[0], losses[-1]], "o--", color=RED, label="the chord")
    ax.set_xticks([0, 0.5, 1], ["A", "halfway", "B"])
    ax.set(xlabel="Parameters, moving in a straight line", ylabel="Loss (kWh²)")
    ax.legend(loc="center")


def endings(x: np.ndarray, y: np.ndarray, predictions: Sequence[np.ndarray]) -> None:
    """Plot each run's predictions over the house data, in a small panel with its RMSE."""
    axes = panels(len(predictions), height=1.9, sharex=True, sharey=True)
    order = np.argsort(x)
    for seed, (ax, f) in enumerate(zip(axes, predictions, strict=True)):
        ax.scatter(x, y, s=6, color=GRAY, linewidths=0)
        ax.plot(x[order], f[order])
        ax.set_title(f"Seed {seed}: RMSE {rmse(y, f):.2f}")
        ax.set(xlabel="Temperature (°C)", ylabel="Use (kWh)")
        ax.label_outer()


def _draw_loss_curve(ax: Axes, loss: Curve) -> None:
    grid = np.linspace(-0.8, 3.2, 100)
    ax.plot(grid, [loss(v1) for v1 in grid], color=BLUE)
    ax.set(xlim=(-0.8, 3.2), ylim=(-8, 130))
