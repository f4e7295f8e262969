"""Chapter 16: images of a bar, and a convolutional network's feature maps of them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nnbook.scenes.marks import FOREGROUND, Frame, Image, Panel, Points
from nnbook.scenes.shallow import forward, relu, with_ones

IMAGE_SIZE = 8
NOISE_SD = 0.15

Weights = tuple[np.ndarray, np.ndarray]


def make_bar_image(row: int, column: int, is_upright: bool) -> np.ndarray:
    """Return an image of zeros with a bar of three ones, centred on an interior pixel."""
    if not (0 < row < IMAGE_SIZE - 1 and 0 < column < IMAGE_SIZE - 1):
        raise ValueError(
            f"row and column must be from 1 to {IMAGE_SIZE - 2}; got {row=}, {column=}"
        )
    image = np.zeros((IMAGE_SIZE, IMAGE_SIZE))
    if is_upright:
        image[row - 1 : row + 2, column] = 1
    else:
        image[row, column - 1 : column + 2] = 1
    return image


def make_bars(count: int, columns: list[int], seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Noisy images of a bar centred in one of `columns`, with targets 1 (vertical) or -1."""
    rng = np.random.default_rng(seed)
    upright_mask = rng.random(count) < 0.5
    centers = np.column_stack([rng.integers(1, IMAGE_SIZE - 1, count), rng.choice(columns, count)])
    bar_specs = zip(centers.tolist(), upright_mask.tolist(), strict=True)
    images = np.array([make_bar_image(row, column, flag) for (row, column), flag in bar_specs])
    return images + rng.normal(0, NOISE_SD, images.shape), np.where(upright_mask, 1.0, -1.0)


def moving_bar(row: int, column: int, upright: bool, shared: Weights, dense: Weights) -> Frame:
    """Show a bar, two feature maps of the `shared` network, and its output beside `dense`'s."""
    image = make_bar_image(row, column, upright)
    W, v = shared
    patches = sliding_window_view(image, (3, 3)).reshape(-1, 9)
    feature_maps = relu(with_ones(patches) @ W.T).T.reshape(-1, IMAGE_SIZE - 2, IMAGE_SIZE - 2)
    conv_output = float(v[0] + v[1:] @ feature_maps.max(axis=(1, 2)))
    dense_output = float(forward(image.reshape(1, -1), *dense)[2][0])

    # Each unit's maximum activation for pixels in [0, 1] fixes its colour scale.
    max_activations = W[:, 0] + relu(W[:, 1:]).sum(axis=1)
    contributions = v[1:] * max_activations
    panels = [_make_image_panel(image, 0, 1.0, "Picture")]
    for name, p in [("upright", contributions.argmax()), ("flat", contributions.argmin())]:
        title = f"Map of a unit that votes {name}"
        panels.append(_make_image_panel(feature_maps[p], 1, max_activations[p], title))
    return Frame(
        panels,
        text=f"Right answer: {1 if upright else -1:+d}.\n"
        f"Convolutional network: {conv_output:+.2f}. Fully connected network: {dense_output:+.2f}.",
        numbers={"convolutional": conv_output, "connected": dense_output},
        text_first=True,
    )


def _make_image_panel(values: np.ndarray, border: int, max_value: float, title: str) -> Panel:
    """Plot ``values`` with row 0 at the top, and mark the maximum of a feature map."""
    low, high = border - 0.5, IMAGE_SIZE - border - 0.5
    row, column = divmod(int(values.argmax()), len(values))
    heatmap = Image(values[::-1], (low, high), (-high, -low), limits=(0, max_value), smooth=False)
    max_marker = Points([column + border], [-row - border], color=FOREGROUND, hollow=True, size=5)
    return Panel(
        [heatmap, max_marker] if border else [heatmap],
        title=title,
        x_label="Column",
        y_label="Row",
        x_range=(-0.5, IMAGE_SIZE - 0.5),
        y_range=(0.5 - IMAGE_SIZE, 0.5),
        x_ticks={k: str(k) for k in range(IMAGE_SIZE)},
        y_ticks={-k: str(k) for k in range(IMAGE_SIZE)},
        equal=True,
        wide=not border,
        height=150,
    )
