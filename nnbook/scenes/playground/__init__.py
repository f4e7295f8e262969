"""Chapter 13: the playground's data sets, training, links and graphics, without the widget."""

from nnbook.scenes.playground.data import make_data, make_features
from nnbook.scenes.playground.experiments import EXPERIMENTS
from nnbook.scenes.playground.link import read_link, write_link
from nnbook.scenes.playground.run import Run, replay
from nnbook.scenes.playground.state import Change, Refused, Settings, State

__all__ = [
    "EXPERIMENTS",
    "Change",
    "Refused",
    "Run",
    "Settings",
    "State",
    "make_data",
    "make_features",
    "read_link",
    "replay",
    "write_link",
]
