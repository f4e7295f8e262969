"""Chapter 16: small images, and a network's weights drawn as images."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np

from nnbook.plots.common.style import WIDTH


def pictures(images: np.ndarray, titles: Sequence[str]) -> None:
    """Draw square arrays in a row on one scale: blue above zero and red below it."""
    _, axes = plt.subplots(1, len(images), figsize=(WIDTH, WIDTH / len(images) + 0.4))
    max_magnitude = np.abs(images).max()
    for ax, image, title in zip(axes, images, titles, strict=True):
        ax.imshow(image, cmap="RdBu", vmin=-max_magnitude, vmax=max_magnitude)
        ax.set(title=title, xticks=[], yticks=[])
        ax.spines[:].set_visible(True)
