"""Chapter 1: fits to the house data, activation functions, and units with two features."""

from collections.abc import Callable, Mapping
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np

from nnbook.core import ACTIVATIONS
from nnbook.plots.common.style import WIDTH, panels
from nnbook.scenes.marks import GRAY, SKY
from nnbook.scenes.shallow import forward

_LINESTYLES = ("-", "--", "-.")


def house(x: np.ndarray, y: np.ndarray, models: Mapping[str, Callable[[float], float]]) -> None:
    """Plot the house data, and each named model's prediction as a function of temperature."""
    (ax,) = panels()
    ax.scatter(x, y, s=14, color=GRAY, linewidths=0, label="one day")
    grid = np.linspace(x.min(), x.max(), 300)
    for (name, model), linestyle in zip(models.items(), cycle(_LINESTYLES)):
        ax.plot(grid, [model(point) for point in grid], linestyle, label=name)
    ax.set(xlabel="Outdoor temperature (°C)", ylabel="Electricity (kWh)")
    ax.legend(loc="upper center")


def activations() -> None:
    """Plot ReLU, tanh and the logistic function, beside their derivatives."""
    value_ax, derivative_ax = panels(2, height=3.0)
    z = np.linspace(-4, 4, 801)
    for name, linestyle in zip(("ReLU", "tanh", "logistic"), _LINESTYLES, strict=True):
        activation = ACTIVATIONS[name.lower()]
        h = activation.apply(z.copy())
        value_ax.plot(z, h, linestyle, label=name)
        # The gap at 0 keeps the discontinuity from being drawn as a vertical line.
        derivative = np.where(np.isclose(z, 0), np.nan, activation.derivative(h))
        derivative_ax.plot(z, derivative, linestyle)
    value_ax.set(title="Activation", xlabel="$z$", ylabel="$g(z)$", ylim=(-1.2, 2.6))
    derivative_ax.set(title="Derivative", xlabel="$z$", ylabel="$g'(z)$")
    value_ax.legend(loc="upper left")


def creases(W: np.ndarray, v: np.ndarray) -> None:
    """Plot a two-input ReLU network's first unit, and its output, as surfaces."""
    _, axes = plt.subplots(1, 2, figsize=(WIDTH, 3.1), subplot_kw={"projection": "3d"})
    x1, x2 = np.meshgrid(np.linspace(-3, 3, 80), np.linspace(-3, 3, 80))
    _, H, f = forward(np.column_stack([x1.ravel(), x2.ravel()]), W, v)
    outputs = {"One unit, $h_1$": H[:, 0].reshape(80, 80), "The network, $f$": f.reshape(80, 80)}
    for ax, (title, output) in zip(axes, outputs.items(), strict=True):
        ax.plot_surface(
            x1, x2, output, color=SKY, rcount=80, ccount=80, linewidth=0, antialiased=False
        )
        ax.set(title=title, xlabel="$x_1$", ylabel="$x_2$", xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        ax.locator_params(axis="z", nbins=4)
        ax.tick_params(pad=0)
        ax.set_box_aspect(None, zoom=0.88)
        ax.view_init(elev=28, azim=-115)
