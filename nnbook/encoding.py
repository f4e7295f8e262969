"""The piecewise-linear encoding of numeric features (Gorishniy, Rubachev and Babenko, 2022)."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_scalar, validate_data

FLOAT_DTYPES = [np.float64, np.float32]


class PiecewiseLinearEncoder(TransformerMixin, BaseEstimator):
    """Replace each numeric feature with one column per bin, rising from 0 to 1 across that bin.

    A weighted sum of a feature's columns is a piecewise-linear function with a knot at every edge.
    The edges are quantiles of the training set. Equal edges are merged, so a feature with few
    distinct values gets fewer columns: a binary one gets a single column, and a constant one a
    column of zeros. Features in float32 stay in float32.

    Parameters
    ----------
    n_bins : int, default=16
        The maximum number of bins for one feature.
    extrapolate : bool, default=False
        Let the first column go below 0 and the last above 1, as Gorishniy and others do. By
        default, a value outside the training range is clipped to that range.

    Attributes
    ----------
    edges_ : list of ndarray
        Each feature's bin edges, ascending from its training minimum to its maximum.

    Examples
    --------
    >>> encoder = PiecewiseLinearEncoder(n_bins=3).fit([[2], [4], [8], [16]])
    >>> encoder.transform([[6]])
    array([[1. , 0.5, 0. ]])
    """

    def __init__(self, n_bins: int = 16, extrapolate: bool = False) -> None:
        self.n_bins = n_bins
        self.extrapolate = extrapolate

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Compute the bin edges of each column of `X`. The target `y` is not used."""
        check_scalar(self.n_bins, "n_bins", Integral, min_val=1)
        check_scalar(self.extrapolate, "extrapolate", (bool, np.bool_))
        features = validate_data(self, X, dtype=FLOAT_DTYPES)
        probabilities = np.linspace(0, 1, min(self.n_bins, len(features)) + 1)
        # Edges are observed values: two edges inside one gap would give the same column twice.
        quantiles = np.quantile(features, probabilities, axis=0, method="nearest")
        self.edges_ = [np.unique(column) for column in quantiles.T]
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the encoding of the first feature, then that of the second, and so on."""
        check_is_fitted(self)
        features = validate_data(self, X, dtype=FLOAT_DTYPES, reset=False)
        blocks = [
            self._encode_feature(x, edges) for x, edges in zip(features.T, self.edges_, strict=True)
        ]
        return np.hstack(blocks, dtype=features.dtype)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Name the columns after their features: ``ram_1``, ``ram_2``, ..."""
        names = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        output_names = [
            f"{name}_{number}"
            for name, edges in zip(names, self.edges_, strict=True)
            for number in range(1, max(len(edges), 2))
        ]
        return np.array(output_names, dtype=object)

    def _encode_feature(self, x: np.ndarray, edges: np.ndarray) -> np.ndarray:
        if len(edges) == 1:
            return np.zeros((len(x), 1))
        fractions = (x[:, None] - edges[:-1]) / np.diff(edges)
        lower, upper = np.zeros_like(edges[1:]), np.ones_like(edges[1:])
        if self.extrapolate:
            lower[0], upper[-1] = -np.inf, np.inf
        return fractions.clip(lower, upper)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
