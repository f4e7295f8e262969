"""Chapter 6: fits to the wave, and the effect of regularisation on errors and weights."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from nnbook.plots.common.style import add_legend_above, panels
from nnbook.scenes.marks import BLUE, GRAY
from nnbook.scenes.overfitting import wave


def wave_fits(
    grid: np.ndarray, fits: Mapping[str, np.ndarray], rows: tuple[np.ndarray, ...] | None = None
) -> None:
    """Draw each titled fit, or stack of fits, over the true wave and the training set, `rows`."""
    axes = panels(len(fits), height=2.6, sharey=True)
    for ax, (title, fit) in zip(axes, fits.items(), strict=True):
        linewidth, alpha = (1, 0.55) if fit.ndim > 1 else (2, 1.0)
        curves = ax.plot(grid, fit.T, color=BLUE, linewidth=linewidth, alpha=alpha)
        curves[0].set_label("network")
        ax.plot(grid, wave(grid), "--", color="black", linewidth=1.3, label="true curve")
        if rows:
            ax.plot(*rows, "o", color="black", markersize=3.5, label="training rows")
        ax.set(title=title, xlabel="$x$", ylim=(-2.2, 2.2))
    for ax in axes[::2]:
        ax.set_ylabel("$y$")
    add_legend_above(axes[0])


def errors_against_penalty(
    strengths: Sequence[float], errors: Mapping[str, ArrayLike], floor: float
) -> None:
    """Plot each named RMSE against lambda, on a logarithmic axis."""
    (ax,) = panels(height=3.2)
    for (name, values), style in zip(errors.items(), ["o-", "s--"], strict=True):
        ax.semilogx(strengths, values, style, label=name)
    ax.axhline(floor, color=GRAY, linestyle=":", linewidth=1.5, label="noise floor")
    ax.set(xlabel=r"Penalty strength $\lambda$", ylabel="RMSE (units of $y$)")
    ax.legend()


def weight_maps(matrices: Mapping[str, np.ndarray]) -> None:
    """Draw a heatmap of the first layer's weight magnitudes, with exact zeros in white."""
    axes = panels(len(matrices), height=2.6, sharey=True)
    max_magnitude = max(abs(W).max() for W in matrices.values())
    for ax, (title, W) in zip(axes, matrices.items(), strict=True):
        magnitudes = np.ma.masked_equal(abs(W.T), 0)
        extent = (0.5, len(W) + 0.5, len(magnitudes) + 0.5, 0.5)
        image = ax.imshow(magnitudes, vmin=0, vmax=max_magnitude, aspect="auto", extent=extent)
        ticks = range(1, len(magnitudes) + 1)
        ax.set(title=title, xlabel="Hidden unit")
        ax.set_yticks(ticks, [f"$x_{k}$" for k in ticks])
        ax.locator_params(axis="x", integer=True, nbins=4)
        ax.grid(False)
    axes[0].figure.colorbar(image, ax=axes, label="Size of weight")
