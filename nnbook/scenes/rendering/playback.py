"""Run a scene in time slices, so that a control change can interrupt it.

A kernel and the browser's worker both show their figures through :class:`Player`.
"""

import base64
import pickle
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from nnbook.core.training import Diverged
from nnbook.scenes.marks import Frame
from nnbook.scenes.rendering.svg import to_html

Scene = Callable[..., Frame | Iterator[Frame]]


@dataclass(frozen=True)
class SceneSpec:
    """A scene, with everything that it needs except its control states.

    Attributes
    ----------
    given : dict
        Constant keyword arguments.
    choices : dict
        The options of each selection control. The state of such a control is an index into
        them; the state of any other control is its value.
    float_controls : frozenset
        The names of the controls whose value is a float.
    alt : str
        Alternative text for screen readers.
    """

    scene: Scene
    given: dict[str, Any]
    choices: dict[str, list[Any]]
    float_controls: frozenset[str]
    alt: str

    def generate_frames(self, control_states: dict[str, Any]) -> Iterator[Frame]:
        """Yield the scene's frames. On divergence, the last frame carries the error message."""
        arguments = dict(control_states)
        arguments.update(
            {name: options[control_states[name]] for name, options in self.choices.items()}
        )
        # A browser's slider reports 1.0 as 1, and 6.0 as 5.999999999999999.
        arguments.update(
            {name: float(f"{control_states[name]:.12g}") for name in self.float_controls}
        )
        frame = Frame([])
        try:
            result = self.scene(**self.given, **arguments)
            for frame in [result] if isinstance(result, Frame) else result:  # noqa: UP028
                yield frame
        except Diverged as error:
            yield replace(frame, warning=str(error))


class RenderedFrame(TypedDict):
    """The result of one time slice. ``html`` is empty when there was no new frame."""

    html: str
    numbers: dict[str, str]  # as text, because JSON has no NaN
    warning: str  # also in ``html``; a page repeats it in its status region
    is_final: bool


class Player:
    """The current run of one figure."""

    def __init__(self, spec: SceneSpec) -> None:
        self.spec = spec
        self._frames: Iterator[Frame] = iter(())

    def start(self, control_states: dict[str, Any], seconds: float = 0.0) -> RenderedFrame:
        """Cancel the current run, start one from ``control_states``, and advance it."""
        self._frames = self.spec.generate_frames(control_states)
        return self.advance(seconds)

    def advance(self, seconds: float) -> RenderedFrame:
        """Run for at least one frame and about ``seconds``, and render only the latest frame."""
        deadline = time.perf_counter() + seconds
        latest_frame, is_final = None, True
        for frame in self._frames:
            latest_frame = frame
            if time.perf_counter() >= deadline:
                is_final = False
                break
        if latest_frame is None:
            return RenderedFrame(html="", numbers={}, warning="", is_final=True)
        numbers = {name: repr(float(value)) for name, value in latest_frame.numbers.items()}
        html, warning = to_html(latest_frame, alt=self.spec.alt), latest_frame.warning
        return RenderedFrame(html=html, numbers=numbers, warning=warning, is_final=is_final)


def unpack_player(encoded_spec: str) -> Player:
    """Return the player for a pickled ``SceneSpec`` that the book's build embedded in a page."""
    return Player(pickle.loads(zlib.decompress(base64.b64decode(encoded_spec))))
