"""The matplotlib style and figure layout for the whole book."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib_inline.backend_inline import set_matplotlib_formats

from nnbook.scenes.marks import PALETTE

WIDTH = 6.4  # inches: any wider, and the labels are too small on a phone


def use_style() -> None:
    """Apply the book's colours, font sizes and high-resolution output to all later figures."""
    # An opaque background keeps dark labels legible on a dark page.
    plt.rc("figure", figsize=(WIDTH, 3.6), dpi=100, facecolor="white")
    plt.rc("figure.constrained_layout", use=True)
    plt.rc("font", size=13)
    plt.rc("axes", titlesize=13, titleweight="bold", prop_cycle=plt.cycler(color=PALETTE))
    plt.rc("axes", edgecolor="#555555", grid=True, axisbelow=True)
    plt.rc("axes.spines", top=False, right=False)
    plt.rc("grid", color="#e8e8e8")
    plt.rc("xtick", labelsize=12.5)
    plt.rc("ytick", labelsize=12.5)
    plt.rc("legend", fontsize=12, edgecolor="none")
    plt.rc("legend", handlelength=1.5, handletextpad=0.5, labelspacing=0.3)
    plt.rc("lines", linewidth=2, markersize=5)
    plt.rc("image", cmap="viridis")
    set_matplotlib_formats("retina")


def panels(
    count: int = 1, *, height: float = 3.4, sharex: bool = False, sharey: bool = False
) -> list[Axes]:
    """Create a figure of `count` panels in at most two columns, each row `height` inches tall."""
    shape = (count + 1) // 2, min(count, 2)
    figsize = (WIDTH, shape[0] * height)
    _, grid = plt.subplots(*shape, figsize=figsize, sharex=sharex, sharey=sharey, squeeze=False)
    for unused_ax in grid.flat[count:]:
        unused_ax.remove()
    return list(grid.flat[:count])


def add_legend_above(ax: Axes) -> None:
    """Put one panel's legend in a row above the whole figure."""
    handles, labels = ax.get_legend_handles_labels()
    ax.figure.legend(handles, labels, loc="outside upper center", ncols=len(labels))


def literal(text: object) -> str:
    """Escape ``$`` in `text`, so that matplotlib does not parse a name as mathtext."""
    return str(text).replace("$", r"\$")
