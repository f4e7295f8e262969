"""The widget that displays the playground in a Jupyter front end or in a page of the book."""

from dataclasses import replace
from importlib.resources import files
from typing import Any

import anywidget
import traitlets

from nnbook.live import embed_view
from nnbook.live.page import SERVE_INSTRUCTIONS
from nnbook.playground.layout import render_layout
from nnbook.scenes.playground import Run, State, read_link, replay, write_link
from nnbook.scenes.playground.graphics import make_static_frame
from nnbook.scenes.playground.session import Session
from nnbook.scenes.rendering.svg import to_html

FALLBACK_EPOCHS = 100  # so that the static fallback shows a trained network


def _read_assets(*names: str) -> str:
    return "\n".join((files("nnbook.playground") / name).read_text("utf-8") for name in names)


class Playground(anywidget.AnyWidget):
    """The playground. Leave it as the last expression of a cell.

    In Jupyter the kernel trains the network. In the built book the reader's browser does.

    Parameters
    ----------
    link : str, optional
        A link to the run to open. A corrupt link raises ``ValueError``.
    """

    # anywidget takes a single module, so these files share one scope.
    _esm = _read_assets("dom.js", "network.js", "map.js", "connections.js", "url.js", "main.js")
    _css = _read_assets("playground.css")
    markup = traitlets.Unicode().tag(sync=True)
    first_view = traitlets.Dict().tag(sync=True)  # rendered while Python loads in the browser

    def __init__(self, link: str | None = None) -> None:
        self._initial_state = read_link(link) if link else State()
        self._session = Session()
        link = write_link(self._initial_state)
        first_view = self._session.dispatch_action("open_link", link)
        super().__init__(markup=render_layout(), first_view=first_view)
        self.on_msg(self._handle_message)

    @property
    def run(self) -> Run:
        """The run on screen, with its ``network``, ``epoch``, ``curves`` and ``scores()``."""
        return self._session.run

    def _handle_message(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        if "call" not in message:  # a heartbeat, which only tests that the comm is open
            return
        try:
            view = self._session.dispatch_action(*message["call"])
            self.send({"id": message["id"], "view": view})
        except Exception as error:
            self.send({"id": message["id"], "error": f"{type(error).__name__}: {error}"})
            raise

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """Return the widget's MIME bundle, with a static HTML fallback."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        state = replace(self._initial_state, epoch=self._initial_state.epoch or FALLBACK_EPOCHS)
        alt = "A network, its predictions over the plane of its two inputs, and its loss curves"
        figure = to_html(make_static_frame(replay(state)), alt=alt)
        html = (
            f'<div class="nnbook-playground">{embed_view(self)}<div class="nnp-fallback">'
            f"{figure}<p><small>{SERVE_INSTRUCTIONS}</small></p></div></div>"
        )
        return data | {"text/plain": "The playground", "text/html": html}, metadata
