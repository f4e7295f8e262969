"""MARS as a scikit-learn regressor."""

from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from nnbook.mars.passes import run_backward_pass, run_forward_pass
from nnbook.mars.terms import evaluate_term
from nnbook.sample_weights import validate_sample_weight

# With the default max_terms, a step beyond this many terms must gain more than noise would.
UNTESTED_TERMS = 41


class MARS(RegressorMixin, BaseEstimator):
    """Multivariate adaptive regression splines: a sum of hinges and their products.

    A forward pass adds the pair ``max(0, x - knot)``, ``max(0, knot - x)`` that most improves
    the fit, alone or multiplied by a term already in the model. A backward pass then keeps the
    subset of terms with the lowest generalised cross-validation score (GCV). Knots are chosen
    among at most 256 quantiles of each feature. The features' scale does not matter.

    Parameters
    ----------
    degree : int, default=1
        The maximum number of features in a term: 1 is an additive model, 2 allows pairs.
    max_terms : int, optional
        The maximum number of terms before pruning, with the intercept. By default, one more than
        twice the number of features, but between 21 and 201; and after 41 terms the forward pass
        stops at the first step that gains no more than the best candidate would on pure noise.
    penalty : float, optional
        How many parameters a knot counts for in the GCV. By default 2 at degree 1, otherwise 3.
        Raise it for a smaller model.
    min_gain : float, default=0.001
        The forward pass stops when no step raises R² by more than this.

    Attributes
    ----------
    intercept_ : float
        The constant term.
    terms_ : list of tuple
        The other terms, each a tuple of factors with a ``column``, a ``knot`` and a ``shape``.
    coef_ : ndarray of shape (n_terms,)
        Their coefficients.
    gcv_ : float
        The model's GCV, an estimate of its mean squared error on new rows.

    Notes
    -----
    On a few dozen rows, `gcv_` can differ by 20% from that of R's ``earth``. Both search greedily
    among knots a few rows apart, but not the same knots, and one different knot changes every later
    step. On R's ``swiss`` (47 rows, degree 2), `gcv_` is 78.6 and earth's is 65.4, or 63 to 75
    with other values of its ``minspan``. The lowest GCV of a search is optimistically biased, so
    compare by cross-validation: there the 10-fold RMSE is 8.8, and earth's is 10.1.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"age": [20, 30, 40, 50, 60] * 10})
    >>> cost = 5 + 2 * (table["age"] - 40).clip(lower=0)
    >>> print(MARS().fit(table, cost).formula())
    5
    + 2 * max(0, age - 40)
    """

    def __init__(
        self,
        degree: int = 1,
        max_terms: int | None = None,
        penalty: float | None = None,
        min_gain: float = 0.001,
    ) -> None:
        self.degree = degree
        self.max_terms = max_terms
        self.penalty = penalty
        self.min_gain = min_gain

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Select the terms and their coefficients from numeric features `X` and target `y`.

        `sample_weight` counts rows: 2 is a repeated row and 0 a removed one. Larger weights thus
        give a larger model, as more rows do; divide relative weights by their mean. If the
        positive weights have a mean below 1, they are rescaled to a mean of 1.
        """
        features, target = validate_data(self, X, y, dtype=np.float64, ensure_min_samples=2)
        weights = validate_sample_weight(1 if sample_weight is None else sample_weight, len(target))
        if not weights.all():
            features, target, weights = (a[weights > 0] for a in (features, target, weights))
        target, weights = target.astype(np.float64), weights / min(1, weights.mean())
        max_terms, penalty = self.max_terms, self.penalty
        check_scalar(self.degree, "degree", Integral, min_val=1)
        if max_terms is None:
            max_terms = 1 + min(200, max(20, 2 * self.n_features_in_))
        if penalty is None:
            penalty = 2 if self.degree == 1 else 3
        check_scalar(max_terms, "max_terms", Integral, min_val=1)
        check_scalar(penalty, "penalty", Real, min_val=0)
        check_scalar(self.min_gain, "min_gain", Real, min_val=0)

        max_terms = min(max_terms, len(target))
        untested_terms = UNTESTED_TERMS if self.max_terms is None else max_terms
        terms = run_forward_pass(
            features, target, weights, self.degree, max_terms, self.min_gain, untested_terms
        )
        columns = np.column_stack([evaluate_term(term, features) for term in terms])
        indices, coefficients, self.gcv_ = run_backward_pass(columns, target, weights, penalty)
        self.intercept_, self.coef_ = float(coefficients[0]), coefficients[1:]
        self.terms_ = [terms[index] for index in indices[1:]]
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the model's value for each row of `X`."""
        check_is_fitted(self)
        features = validate_data(self, X, dtype=np.float64, reset=False)
        predictions = np.full(len(features), self.intercept_)
        for coefficient, term in zip(self.coef_, self.terms_, strict=True):
            predictions += coefficient * evaluate_term(term, features)
        return predictions

    def formula(self, digits: int = 4) -> str:
        """Write out the fitted model, a term to a line.

        Parameters
        ----------
        digits : int, default=4
            Significant digits in each coefficient.

        Returns
        -------
        str
            The formula, with a DataFrame's column names, or else ``x0``, ``x1``, ...
        """
        check_is_fitted(self)
        default_names = [f"x{k}" for k in range(self.n_features_in_)]
        names = getattr(self, "feature_names_in_", default_names)

        def format_number(number: float) -> str:
            return f"{float(f'{number:.{digits}g}'):.12g}"  # 19100, not 1.91e+04

        lines = [format_number(self.intercept_)]
        for coefficient, term in zip(self.coef_, self.terms_, strict=True):
            product = " * ".join(factor.text(names) for factor in term)
            sign = "-" if coefficient < 0 else "+"
            lines.append(f"{sign} {format_number(abs(coefficient))} * {product}")
        return "\n".join(lines)
