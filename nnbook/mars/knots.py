"""The search for the next pair of hinges, over every parent term, feature and knot."""

import numpy as np
from scipy.sparse import csc_array

MAX_KNOTS = 256
# Friedman's alpha: the probability that a knot is fitted to a run of noise.
SIGNIFICANCE_LEVEL = 0.05
# A column is redundant if less than this fraction of its squared norm lies outside the model.
RANK_TOLERANCE = 1e-10
# Gains within this relative tolerance are tied, and the first wins, whatever the rounding error.
TIE_TOLERANCE = 1e-9


def _select_knots(x: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the candidate knots of `x`, and the index of the last knot at or below each row.

    The knots are the distinct values or, above `MAX_KNOTS` of them, weighted quantiles.
    """
    values, value_indices = np.unique(x, return_inverse=True)
    is_knot = np.full(len(values), len(values) <= MAX_KNOTS)
    cumulative = np.bincount(value_indices, weights).cumsum()
    ranks = np.round(np.linspace(0, 1, MAX_KNOTS) * (cumulative[-1] - 1))
    is_knot[cumulative[:-1].searchsorted(ranks, "right")] = True
    return values[is_knot], is_knot.cumsum()[value_indices] - 1


def _divide(numerator: np.ndarray, norm: np.ndarray, tolerance: np.ndarray) -> np.ndarray:
    """Divide by a squared norm, giving 0 where it is at most `tolerance`."""
    return np.divide(numerator, norm, out=np.zeros_like(numerator), where=norm > tolerance)


def find_first_max(values: np.ndarray) -> int:
    """Return the first flat index whose value is tied with the maximum."""
    maximum = values.max()
    return int(np.argmax(values >= maximum - TIE_TOLERANCE * abs(maximum)))


class KnotSearch:
    """Track how much each candidate, ``parent * max(0, x - knot)``, would improve the fit.

    No candidate's column is ever built. Its inner product with a vector v is
    ``sum(x * parent * v) - knot * sum(parent * v)`` over the rows above the knot, so
    cumulative sums give it for all knots in one pass over the rows.

    `X` is a block of the model's `feature_count` features, from index `first_feature`. Every
    vector passed in is already multiplied by the square root of `weights`, which count as
    numbers of rows. The candidates' arrays have shape (features, knots, parents). Knot 0 is a
    feature's minimum, where the hinge is linear.
    """

    def __init__(
        self, X: np.ndarray, weights: np.ndarray, first_feature: int, feature_count: int
    ) -> None:
        row_count, block_size = X.shape
        self.features = first_feature + np.arange(block_size)
        self._weights, self._feature_count = weights[:, None], feature_count
        knots, bins = zip(*(_select_knots(x, weights) for x in X.T), strict=True)
        knot_count = max(map(len, knots))
        self.knots = np.array([t[np.arange(knot_count).clip(max=len(t) - 1)] for t in knots])

        # Centring prevents cancellation in the cumulative sums when a feature is far from zero.
        center, scale = np.array([t[len(t) // 2] for t in knots]), np.ptp(X, axis=0)
        scale[scale == 0] = 1.0
        self._t = ((self.knots.T - center) / scale).T[:, :, None]
        x = ((X - center) / scale).ravel()

        # Matrix m sums x**m times a vector over the rows between each knot and the next.
        indices = np.column_stack(bins) + np.arange(block_size) * knot_count
        layout = indices.ravel(), np.arange(row_count + 1) * block_size
        shape = block_size * knot_count, row_count
        self._binners = [csc_array((x**power, *layout), shape=shape) for power in range(3)]

        self._parents = np.empty((row_count, 0))
        self.allowed = np.empty((block_size, knot_count, 0), dtype=bool)
        # For the part of each candidate that is orthogonal to the model: its inner products with
        # itself, with the linear term and with the residual; then the first one's tolerance.
        self._products = np.empty((4, block_size, knot_count, 0))

    def add_parent(
        self, parent: np.ndarray, used_features: list[int], basis: np.ndarray, residual: np.ndarray
    ) -> None:
        """Add the products of `parent` with hinges on all but `used_features` as candidates.

        `basis` has orthonormal columns that span the model, and `residual` is orthogonal to it.
        """
        parent = parent[:, None] / np.abs(parent).max()
        t = self._t
        s0, s1, s2 = (self._sum_above_knots(parent**2, power) for power in range(3))
        norm = s2 - 2 * t * s1 + t**2 * s0
        with_line = norm + (t - t[:, :1]) * (s1 - t * s0)
        projections = self._compute_hinge_products(parent * basis)
        products = [
            norm - (projections**2).sum(axis=2, keepdims=True),
            with_line - (projections * projections[:, :1]).sum(axis=2, keepdims=True),
            self._compute_hinge_products(parent * residual[:, None]),
            RANK_TOLERANCE * (s2 + t**2 * s0),
        ]
        allowed = self._find_allowed_knots(parent != 0, is_interaction=bool(used_features))
        allowed[np.isin(self.features, used_features)] = False
        self._parents = np.hstack([self._parents, parent])
        self.allowed = np.concatenate([self.allowed, allowed], axis=-1)
        self._products = np.concatenate([self._products, products], axis=-1)

    def remove_direction(self, direction: np.ndarray, coefficient: float) -> None:
        """Account for a new unit column of the basis, and its coefficient in the fit."""
        projections = self._compute_hinge_products(self._parents * direction[:, None])
        norm, with_line, with_residual, _ = self._products
        norm -= projections**2
        with_line -= projections * projections[:, :1]
        with_residual -= projections * coefficient

    def find_best_candidate(self) -> tuple[float, int, float, bool, int]:
        """Return the largest decrease in the sum of squares, and the candidate that gives it.

        The candidate is its feature index, its knot, whether it is linear, and its parent index.
        """
        norm, with_line, with_residual, tolerance = self._products
        # With the parent in the model, a mirrored pair of hinges spans the same as the line and
        # one hinge. So add the line's gain to that of the hinge's part orthogonal to the line.
        line = np.s_[:, :1]
        line_gain = _divide(with_residual[line] ** 2, norm[line], tolerance[line])
        overlap = _divide(with_line, norm[line], tolerance[line])
        hinge_gain = _divide(
            (with_residual - overlap * with_residual[line]) ** 2,
            norm - overlap * with_line,
            tolerance + overlap**2 * tolerance[line],
        )
        gain = np.where(self.allowed, line_gain + hinge_gain, 0.0)
        column, index, parent = map(int, np.unravel_index(find_first_max(gain), gain.shape))
        feature, knot = int(self.features[column]), float(self.knots[column, index])
        return float(gain[column, index, parent]), feature, knot, index == 0, parent

    def _sum_above_knots(self, vectors: np.ndarray, power: int) -> np.ndarray:
        """Sum ``x**power * vector`` over the rows at or above each knot."""
        bin_sums = (self._binners[power] @ vectors).reshape(*self.knots.shape, vectors.shape[1])
        return bin_sums[:, ::-1].cumsum(axis=1)[:, ::-1]

    def _compute_hinge_products(self, vectors: np.ndarray) -> np.ndarray:
        """Return the inner product of every ``max(0, x - knot)`` with each vector."""
        return self._sum_above_knots(vectors, 1) - self._t * self._sum_above_knots(vectors, 0)

    def _find_allowed_knots(self, active: np.ndarray, is_interaction: bool) -> np.ndarray:
        """Return a mask of the knots with enough `active` rows beyond and between them."""
        at_or_above = self._sum_above_knots(active * self._weights, 0)
        active_count = at_or_above[0, 0, 0]
        # Equations 43 and 45 of Friedman (1991).
        trial_count = self._feature_count * active_count
        min_span = -np.log2(-np.log1p(-SIGNIFICANCE_LEVEL) / trial_count) / 2.5
        end_span = 3 - np.log2(SIGNIFICANCE_LEVEL / self._feature_count)
        # Products extrapolate badly from few rows; an additive term in a small table needs a knot.
        end_rows = int(2 * end_span if is_interaction else min(end_span, max(3, active_count // 3)))

        below = at_or_above[:, :1] - at_or_above
        above = np.pad(at_or_above[:, 1:], [(0, 0), (0, 1), (0, 0)])
        is_spaced = np.diff(below // max(1, int(min_span)), axis=1, prepend=0) > 0
        allowed = is_spaced & (np.minimum(below, above) >= end_rows)
        allowed[:, 0] = above[:, 0] >= end_rows if is_interaction else True
        return allowed
