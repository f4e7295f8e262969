"""Convert a grid of values to colored pixels, a PNG, or contour lines.

Low values are transparent rather than white, so one image suits both light and dark themes.
"""

import base64
import struct
import zlib

import numpy as np

from nnbook.scenes.marks import NEGATIVE, PALETTE, POSITIVE, Image, Range
from nnbook.scenes.rendering.axis import MAX_MAGNITUDE


def _parse_hex_colors(*colors: str) -> np.ndarray:
    return np.array([list(bytes.fromhex(color[1:])) for color in colors], dtype=np.uint8)


_CLASS_RGB = _parse_hex_colors(*PALETTE)
_SIGN_RGB = _parse_hex_colors(NEGATIVE, POSITIVE)


def get_color_limits(image: Image) -> Range:
    """Return the lower and upper bounds of the color scale of ``image``."""
    if image.limits is not None:
        return image.limits
    values = np.asarray(image.values, dtype=float)
    finite_values = values[np.isfinite(values)]
    if not finite_values.size:
        return 0.0, 1.0
    low, high = float(finite_values.min()), float(finite_values.max())
    max_magnitude = max(-low, high)
    return (-max_magnitude, max_magnitude) if image.kind == "diverging" else (low, high)


def compute_rgba(image: Image) -> np.ndarray:
    """Return RGBA bytes of shape (rows, columns, 4), with the top row first."""
    values = np.asarray(image.values, dtype=float)[::-1]
    with np.errstate(all="ignore"):
        if image.kind == "classes":
            sorted_values = np.sort(values, axis=-1)
            rgb = _CLASS_RGB[values.argmax(axis=-1) % len(PALETTE)]
            opacity = 0.08 + 0.42 * (sorted_values[..., -1] - sorted_values[..., -2])
        else:
            low, high = get_color_limits(image)
            fractions = ((values - low) / (high - low or 1.0)).clip(0, 1)
            if image.kind == "diverging":
                rgb, opacity = (
                    _SIGN_RGB[(fractions > 0.5).astype(int)],
                    1.6 * np.abs(fractions - 0.5),
                )
            else:
                rgb, opacity = (
                    _SIGN_RGB[np.ones(fractions.shape, dtype=int)],
                    0.04 + 0.76 * fractions,
                )
    return np.dstack([rgb, (255 * np.nan_to_num(opacity).clip(0, 1)).astype(np.uint8)])


def encode_png_url(rgba: np.ndarray) -> str:
    """Encode the result of :func:`compute_rgba` as a ``data:`` URL."""

    def encode_chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    height, width, _ = rgba.shape
    scanlines = b"".join(b"\0" + row.tobytes() for row in rgba)  # \0: the row is not filtered
    png = (
        b"\x89PNG\r\n\x1a\n"
        + encode_chunk(
            b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0)
        )  # 8-bit RGBA
        + encode_chunk(b"IDAT" + zlib.compress(scanlines, 1))
        + encode_chunk(b"IEND")
    )
    return "data:image/png;base64," + base64.b64encode(png).decode("ascii")


def compute_contour_segments(
    x: np.ndarray, y: np.ndarray, values: np.ndarray, level: float
) -> np.ndarray:
    """Return the contour at ``level`` by marching squares, as (segments, 2 endpoints, 2)."""
    mask = (values > level).astype(int)
    corner_counts = mask[:-1, :-1] + mask[:-1, 1:] + mask[1:, 1:] + mask[1:, :-1]
    cell_rows, cell_columns = np.nonzero(corner_counts % 4)
    # Traverse each crossed cell's perimeter. The contour intersects two or four of its sides.
    rows = cell_rows[:, None] + np.array([0, 0, 1, 1, 0])
    columns = cell_columns[:, None] + np.array([0, 1, 1, 0, 0])
    perimeters = np.stack([x[columns], y[rows], values[rows, columns] - level], axis=-1)
    perimeters = perimeters[(np.abs(perimeters) < MAX_MAGNITUDE).all(axis=(1, 2))]
    crossing_mask = (perimeters[:, :-1, 2] > 0) != (perimeters[:, 1:, 2] > 0)
    start, end = perimeters[:, :-1][crossing_mask], perimeters[:, 1:][crossing_mask]
    crossings = start + (end - start) * (start[:, 2:] / (start[:, 2:] - end[:, 2:]))
    return crossings[:, :2].reshape(-1, 2, 2)
