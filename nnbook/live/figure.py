"""The widget that re-renders a scene in a Jupyter kernel when a control changes."""

import math
from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from html import escape
from typing import Any

import ipywidgets
from IPython.display import HTML

from nnbook.live.controls import create_grid, get_option_values, get_synced_trait
from nnbook.live.page import render_figure
from nnbook.scenes.marks import Frame
from nnbook.scenes.rendering.playback import Player, Scene, SceneSpec
from nnbook.scenes.rendering.svg import to_html

FRAME_INTERVAL_SECONDS = 0.05


class LiveFigure(ipywidgets.VBox):
    """Controls above the rendered frame that depends on them. Create one with :func:`live`.

    Attributes
    ----------
    controls : dict
        The controls, by the name of the scene's argument that each one sets.
    numbers : dict
        The key results of the displayed frame.
    """

    def __init__(self, spec: SceneSpec, controls: Mapping[str, ipywidgets.ValueWidget]) -> None:
        self.controls = dict(controls)
        self.numbers: dict[str, float] = {}
        self._spec, self._player = spec, Player(spec)
        self._grid = create_grid(list(controls.values()))
        self._output = ipywidgets.HTML(layout={"margin": "0"})
        self._error = ipywidgets.HTML()
        super().__init__([self._grid, self._error, self._output], layout={"max_width": "760px"})

        # The first run is synchronous, so an exception in the scene fails the cell.
        self._change_count = 0
        self._display_frame(self._player.start(self._read_controls(), seconds=math.inf))
        # Later runs use a thread, so the kernel receives control changes during training.
        self._executor = ThreadPoolExecutor(max_workers=1)
        self._future: Future[None] | None = None
        for control in controls.values():
            control.observe(self._handle_change, get_synced_trait(control))

    def wait(self) -> None:
        """Block until the final frame is displayed. Re-raise any exception from the scene."""
        if self._future is not None:
            self._future.result()

    def _read_controls(self) -> dict[str, Any]:
        controls = self.controls.items()
        return {name: getattr(control, get_synced_trait(control)) for name, control in controls}

    def _handle_change(self, _change: object) -> None:
        self._change_count += 1
        self._future = self._executor.submit(self._stream_frames, self._change_count)

    def _stream_frames(self, change_id: int) -> None:
        """Display the frames of one run, and cancel it when a change supersedes ``change_id``."""
        if change_id != self._change_count:
            return
        try:
            is_final = self._display_frame(self._player.start(self._read_controls()))
            self._error.value = ""
            while not is_final and change_id == self._change_count:
                is_final = self._display_frame(self._player.advance(FRAME_INTERVAL_SECONDS))
        except Exception as error:
            reason = escape(f"{type(error).__name__}: {error}")
            self._error.value = (
                f'<p role="alert" style="color: var(--jp-error-color1)">'
                f"This figure could not be redrawn. {reason}</p>"
            )
            raise

    def _display_frame(self, frame: Mapping[str, Any]) -> bool:
        if frame["html"]:
            # Override the widget's line height, which is sized for controls.
            self._output.value = f'<div style="line-height: 1.4">{frame["html"]}</div>'
            self.numbers = {name: float(text) for name, text in frame["numbers"].items()}
        return frame["is_final"]

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """Return the widget view for Jupyter, and HTML for a page without a kernel."""
        return {
            **super()._repr_mimebundle_(**kwargs),
            "text/plain": f"Live figure: {self._spec.alt}",
            "text/html": render_figure(self._spec, self.controls, self._grid, self._output.value),
        }


def live(
    scene: Scene,
    controls: Mapping[str, ipywidgets.ValueWidget],
    *,
    given: Mapping[str, Any] | None = None,
    alt: str,
) -> LiveFigure:
    """Display a scene that is re-rendered whenever a control changes.

    In Jupyter the kernel runs the scene. In the built book the reader's browser does, provided
    that the scene is a function in :mod:`nnbook.scenes` and is given only arrays and plain values.

    Parameters
    ----------
    scene : callable
        A function from keyword arguments to a ``Frame``, or a generator of frames.
    controls : dict
        An ipywidgets control, with a description, for each argument that the reader can change.
    given : dict, optional
        The scene's other arguments.
    alt : str
        The alternative text, for screen readers.

    Returns
    -------
    LiveFigure
        A widget: leave it as the last expression of a cell.
    """
    choices, float_names = {}, set()
    for name, control in controls.items():
        if not control.description:
            raise ValueError(f"controls[{name!r}].description must be non-empty, got ''.")
        if control.has_trait("index"):
            choices[name] = get_option_values(control)
        elif isinstance(control.value, float):
            float_names.add(name)
    spec = SceneSpec(scene, dict(given or {}), choices, frozenset(float_names), alt)
    return LiveFigure(spec, controls)


def still(frame: Frame, *, alt: str) -> HTML:
    """Display one frame, with no controls.

    Parameters
    ----------
    frame : Frame
        The frame to render.
    alt : str
        The alternative text, for screen readers.
    """
    return HTML(f'<div class="nnbook-still">{to_html(frame, alt=alt)}</div>')
