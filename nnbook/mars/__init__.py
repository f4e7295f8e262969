"""Multivariate adaptive regression splines (Friedman, 1991)."""

from nnbook.mars.estimator import MARS

__all__ = ["MARS"]
