"""The playground: a widget to train, inspect and edit a small network."""

from nnbook.playground.widget import Playground

__all__ = ["Playground"]
