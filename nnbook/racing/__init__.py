"""Hyperparameter search that stops spending time on candidates that are clearly losing."""

from nnbook.racing.candidates import space_filling
from nnbook.racing.search import RaceSearchCV

__all__ = ["RaceSearchCV", "space_filling"]
