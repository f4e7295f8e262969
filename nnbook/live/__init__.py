"""Figures rendered from scenes: :func:`live` with controls, :func:`still` without."""

from nnbook.live.figure import LiveFigure, live, still
from nnbook.live.page import embed_view

__all__ = ["LiveFigure", "embed_view", "live", "still"]
