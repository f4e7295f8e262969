"""The two passes of MARS: add terms greedily, then prune them by GCV."""

import numpy as np
from scipy.linalg import qr

from nnbook.mars.knots import RANK_TOLERANCE, KnotSearch, find_first_max
from nnbook.mars.terms import Factor, Term, evaluate_term

# Features per KnotSearch. Its temporary arrays then fit in the CPU cache, however wide X is.
BLOCK_SIZE = 32


def run_forward_pass(
    X: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    degree: int,
    max_terms: int,
    min_gain: float,
    untested_terms: int,
) -> list[Term]:
    """Add the best pair of hinges until there are `max_terms`, or R² rises by under `min_gain`.

    Once there are `untested_terms` terms, a gain that noise could give also ends the pass.
    """
    terms: list[Term] = [()]
    if np.ptp(y) == 0:
        return terms
    # Scaling the rows turns weighted least squares into ordinary least squares.
    row_scale, row_count = np.sqrt(weights), weights.sum()
    residual = row_scale * (y - np.average(y, weights=weights))
    # With a residual of norm 1, a decrease in the sum of squares is an increase in R².
    residual /= np.linalg.norm(residual)
    basis = np.empty((len(y), max_terms), order="F")
    basis[:, 0] = row_scale / np.sqrt(row_count)
    parents: list[Term] = [()]
    searches = [
        KnotSearch(X[:, start : start + BLOCK_SIZE], weights, start, X.shape[1])
        for start in range(0, X.shape[1], BLOCK_SIZE)
    ]
    for search in searches:
        search.add_parent(basis[:, 0], [], basis[:, :1], residual)

    for _ in range(max_terms):
        candidates = [search.find_best_candidate() for search in searches]
        gains = np.array([candidate[0] for candidate in candidates])
        gain, feature, knot, is_linear, parent = candidates[find_first_max(gains)]
        if gain <= max(min_gain, RANK_TOLERANCE) or len(terms) == max_terms:
            break
        if len(terms) >= untested_terms:
            # The best of N candidates gains about 2 ln N residual variances on pure noise
            # (the risk inflation criterion of Foster and George, 1994).
            candidate_count = sum(np.count_nonzero(search.allowed) for search in searches)
            variance = residual @ residual / (row_count - len(terms))
            if gain <= 2 * np.log(candidate_count) * variance:
                break
        factors = (
            [Factor(feature, knot, "line")]
            if is_linear
            else [Factor(feature, knot, "above"), Factor(feature, knot, "below")]
        )
        for factor in factors:
            if len(terms) == max_terms:
                return terms
            term = (*parents[parent], factor)
            values = row_scale * evaluate_term(term, X)
            direction = _orthonormalize(values, basis[:, : len(terms)])
            if direction is None:
                continue
            basis[:, len(terms)] = direction
            terms.append(term)
            coefficient = direction @ residual
            residual -= coefficient * direction
            for search in searches:
                search.remove_direction(direction, coefficient)
            if len(term) < degree:
                parents.append(term)
                used_features = [factor.column for factor in term]
                for search in searches:
                    search.add_parent(values, used_features, basis[:, : len(terms)], residual)
    return terms


def _orthonormalize(values: np.ndarray, basis: np.ndarray) -> np.ndarray | None:
    """Return the unit vector that `values` adds to an orthonormal basis, or None if dependent."""
    orthogonal = values / np.linalg.norm(values)
    for _ in range(2):  # The second iteration removes the first one's rounding error.
        orthogonal -= basis @ (basis.T @ orthogonal)
    squared_norm = orthogonal @ orthogonal
    return orthogonal / np.sqrt(squared_norm) if squared_norm > RANK_TOLERANCE else None


def compute_gcv(rss: float, row_count: float, term_count: int, penalty: float) -> float:
    """Return the mean squared residual, inflated for the coefficients and knots fitted."""
    degrees_of_freedom = term_count + penalty * (term_count - 1) / 2
    if degrees_of_freedom >= row_count:
        return np.inf
    return rss / row_count / (1 - degrees_of_freedom / row_count) ** 2


def run_backward_pass(
    columns: np.ndarray, y: np.ndarray, weights: np.ndarray, penalty: float
) -> tuple[list[int], np.ndarray, float]:
    """Repeatedly drop the column that raises the RSS least, keeping column 0, the intercept.

    Returns the indices, coefficients and GCV of the subset whose GCV was lowest.
    """
    mean = np.average(y, weights=weights)
    scaled = np.sqrt(weights)[:, None] * np.column_stack([columns, y - mean])
    norms = np.linalg.norm(scaled[:, :-1], axis=0)
    scaled[:, :-1] /= norms
    # The triangular factor has the same inner products as the data, in a few rows.
    R = qr(scaled, mode="raw")[1]
    indices = list(range(columns.shape[1]))
    subsets = []
    while indices:
        inverse = np.linalg.pinv(R[:, indices])
        coefficients = inverse @ R[:, -1]
        rss = np.sum((R[:, -1] - R[:, indices] @ coefficients) ** 2)
        gcv = compute_gcv(rss, weights.sum(), len(indices), penalty)
        subsets.append((indices.copy(), coefficients / norms[indices], gcv))
        rss_increases = coefficients**2 / (inverse**2).sum(axis=1)
        del indices[1 + find_first_max(-rss_increases[1:]) if len(indices) > 1 else 0]

    # Among exact fits, whose scores differ only by rounding, the smallest subset is selected.
    tolerance = np.finfo(float).eps * np.average((y - mean) ** 2, weights=weights)
    indices, coefficients, gcv = min(reversed(subsets), key=lambda fit: max(fit[2], tolerance))
    coefficients[0] += mean
    return indices, coefficients, float(gcv)
