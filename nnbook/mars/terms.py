"""The terms of a MARS model: products of hinges, as numbers and as text."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np


class Factor(NamedTuple):
    """A function of one feature: a hinge that is non-zero above or below a knot, or a line."""

    column: int
    knot: float
    shape: Literal["above", "below", "line"]

    def values(self, X: np.ndarray) -> np.ndarray:
        """Return the factor's value on each row of `X`."""
        distance = X[:, self.column] - self.knot
        if self.shape == "line":
            return distance
        return np.maximum(0.0, distance if self.shape == "above" else -distance)

    def text(self, names: Sequence[str]) -> str:
        """Write the factor with its feature's name."""
        name = names[self.column]
        # Knots keep more digits than coefficients: a year or a timestamp needs them all.
        if self.shape == "below":
            return f"max(0, {self.knot:.12g} - {name})"
        sign = "-" if self.knot > 0 else "+"
        distance = f"{name} {sign} {abs(self.knot):.12g}" if self.knot else name
        if self.shape == "above":
            return f"max(0, {distance})"
        return f"({distance})" if self.knot else name


# A product of factors. The empty product is the intercept.
Term = tuple[Factor, ...]


def evaluate_term(term: Term, X: np.ndarray) -> np.ndarray:
    """Return the product of a term's factors on each row of `X`."""
    values = np.ones(len(X))
    for factor in term:
        values *= factor.values(X)
    return values
