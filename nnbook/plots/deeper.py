"""Chapter 5: the ripple function, and activation and gradient magnitudes by layer."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from nnbook.plots.common.style import add_legend_above, panels
from nnbook.scenes.deeper import RIPPLE_LIMIT, make_square_grid
from nnbook.scenes.marks import NEGATIVE, POSITIVE

DIVERGING_COLORMAP = LinearSegmentedColormap.from_list("signed", [NEGATIVE, "white", POSITIVE])


def ripple_maps(models: Mapping[str, Callable[[np.ndarray], np.ndarray]]) -> None:
    """Draw a heatmap of each function over the ripple data's feature space."""
    resolution = 120
    axis, grid = make_square_grid(RIPPLE_LIMIT, resolution)
    axes = panels(len(models), height=2.9, sharey=True)
    for ax, (title, predict) in zip(axes, models.items(), strict=True):
        values = predict(grid).reshape(resolution, resolution)
        image = ax.pcolormesh(axis, axis, values, cmap=DIVERGING_COLORMAP, vmin=-1.4, vmax=1.4)
        ax.set(title=title, xlabel="$x_1$", aspect="equal")
    axes[0].set_ylabel("$x_2$")
    axes[0].figure.colorbar(image, ax=axes, label="$y$", shrink=0.8)


def signal_sizes(sizes: Mapping[str, tuple[Sequence[float], Sequence[float]]]) -> None:
    """Plot the root mean square of h and of delta in each hidden layer, for each named network."""
    forward_ax, backward_ax = panels(2, sharey=True)
    for (name, (h, delta)), style in zip(sizes.items(), ["^-", "o-", "v-"], strict=True):
        layers = np.arange(1, len(h) + 1)
        forward_ax.semilogy(layers, h, style, markersize=4, linewidth=1.2, label=name)
        backward_ax.semilogy(layers, delta, style, markersize=4, linewidth=1.2)
    forward_ax.set(title="Forward: $h$", xlabel="Hidden layer", ylabel="Root mean square")
    backward_ax.set(title=r"Backward: $\delta$", xlabel="Hidden layer")
    add_legend_above(forward_ax)
