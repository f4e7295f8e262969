"""Chapter 4: the ramp data, the fitted surfaces, and the variance across initialisations."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from nnbook.plots.common.style import add_legend_above, panels
from nnbook.scenes.marks import GRAY, GREEN
from nnbook.scenes.ramp import make_ramp_grid, ramp


def target_against_inputs(X: np.ndarray, y: np.ndarray) -> None:
    """Scatter y against each of the two features."""
    axes = panels(2, height=2.9, sharey=True)
    for ax, column, name in zip(axes, X.T, ["$x_1$", "$x_2$"], strict=True):
        ax.scatter(column, y, s=7, alpha=0.45, linewidths=0)
        ax.set_xlabel(name)
    axes[0].set_ylabel("$y$")


def surfaces(models: Mapping[str, Callable[[np.ndarray], np.ndarray]]) -> None:
    """Draw each model's contours over the unscaled features, with the true contours dashed."""
    resolution, levels = 120, np.arange(-0.75, 3, 0.5)
    x1, x2, grid = make_ramp_grid(resolution)
    true_values = ramp(grid).reshape(resolution, resolution)
    axes = panels(len(models), height=3.1, sharey=True)
    for ax, (title, predict) in zip(axes, models.items(), strict=True):
        predictions = predict(grid).reshape(resolution, resolution)
        contours = ax.contourf(x1, x2, predictions, levels, cmap="Blues", vmin=-1, vmax=4)
        ax.contour(x1, x2, predictions, levels, colors="white", linestyles="-", linewidths=1.5)
        ax.contour(x1, x2, true_values, levels, colors="black", linestyles="--", linewidths=1)
        ax.set(title=title, xlabel="$x_1$")
        ax.grid(False)
    axes[0].set_ylabel("$x_2$")
    axes[0].figure.colorbar(contours, ax=axes, label="Predicted $y$")


def spread_of_starts(errors: ArrayLike, linear: float, floor: float) -> None:
    """Plot the held-out RMSE from each seed, between the irreducible error and the baseline."""
    (ax,) = panels(height=3.2)
    ax.plot(np.asarray(errors), "o", label="network")
    ax.axhline(linear, color=GREEN, linestyle="--", linewidth=1.5, label="linear regression")
    ax.axhline(floor, color=GRAY, linestyle=":", linewidth=1.5, label="noise floor")
    ax.set(xlabel="Seed of the starting weights", ylabel="Held-out RMSE (units of $y$)")
    ax.locator_params(axis="x", integer=True)
    add_legend_above(ax)
