"""Expand a batch of features into the inputs of the first layer."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nnbook.core import Batch, Network
from nnbook.tabular.config import Config

MAX_QUANTILE_ROWS = 20_000


class InputLayout(NamedTuple):
    """Which feature each input comes from, and how.

    A feature is a scaled number, or the code of a level, with 0 for an unknown level. The inputs
    are the piecewise-linear components, then the one-hot indicators, then the embeddings.
    """

    component_features: np.ndarray
    lower_edges: np.ndarray  # a component is gain * (clip(x, lower edge, upper edge) - mean)
    upper_edges: np.ndarray
    means: np.ndarray
    gains: np.ndarray
    indicator_features: np.ndarray
    indicator_codes: np.ndarray
    embedded_features: np.ndarray
    embedding_offsets: np.ndarray  # each feature's first row in the embedding table, then its end


def make_layout(X: np.ndarray, level_counts: list[int], config: Config) -> InputLayout:
    """Lay out the inputs for the features X. A numeric feature has a level count of 0."""
    sample = X[:: 1 + len(X) // MAX_QUANTILE_ROWS]
    components, indicators, embedded, offsets = [], [], [], [0]
    for feature, level_count in enumerate(level_counts):
        if level_count > config.max_one_hot_levels:
            embedded.append(feature)
            offsets.append(offsets[-1] + 1 + level_count)
        elif level_count:
            indicators += [(feature, code) for code in range(1, 1 + level_count)]
        else:
            components += [(feature, *row) for row in make_components(sample[:, feature], config)]
    features, *parameters = np.array(components, X.dtype).reshape(-1, 5).T.copy()
    lower_edges, upper_edges, means, gains = (values[:, None] for values in parameters)
    indicator_features, codes = np.array(indicators, int).reshape(-1, 2).T.copy()
    return InputLayout(
        *(features.astype(int), lower_edges, upper_edges, means, gains),
        *(indicator_features, codes.astype(X.dtype)[:, None]),
        *(np.array(embedded, int), np.array(offsets)),
    )


def make_components(x: np.ndarray, config: Config) -> list[tuple[float, float, float, float]]:
    """Return (lower edge, upper edge, mean, gain) for x itself, and for each quantile bin."""
    trim = min(max(1 / len(x), 0.002), 0.1)  # so that an outlier does not stretch the last bin
    quantiles = np.linspace(trim, 1 - trim, config.bin_count + 1)
    edges = np.unique(np.quantile(x, quantiles, method="nearest"))
    bins = pairwise(edges) if len(edges) > 2 else ()
    return [(-np.inf, np.inf, x.mean(), 1.0)] + [
        (lower, upper, x.clip(lower, upper).mean(), config.component_range / (upper - lower))
        for lower, upper in bins
    ]


class TabularBatch(Batch):
    """Expands the features one batch at a time, so that the expanded table is never in memory."""

    def __init__(self, network: Network, row_count: int, layout: InputLayout) -> None:
        super().__init__(network, row_count)
        self.layout = layout
        ends = np.cumsum([len(layout.component_features), len(layout.indicator_features)])
        self.components, self.indicators, self.embeddings = np.split(self.units[0], ends)

    def load(self, X: np.ndarray) -> None:
        """Compute the inputs that have no parameters, and find each embedding's row."""
        layout, features, components = self.layout, X.T.copy(), self.components
        components[:] = features[layout.component_features]
        np.maximum(components, layout.lower_edges, out=components)
        np.minimum(components, layout.upper_edges, out=components)
        components -= layout.means
        components *= layout.gains
        self.indicators[:] = features[layout.indicator_features] == layout.indicator_codes
        codes = features[layout.embedded_features].astype(int)
        self.embedding_rows = codes + layout.embedding_offsets[:-1, None]  # (features, rows)
