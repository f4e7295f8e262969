"""Chapter 15's equation for a broadcast residual, compared with a SymPy derivation."""

import numpy as np
import sympy as sp


def test_broadcast_residual_mean_square(parse_equation):
    y, f = sp.symarray("y", 3), sp.symarray("f", 3)
    symbols = {
        r"\operatorname{Var}[y]": np.mean((y - y.mean()) ** 2),
        r"\operatorname{Var}[f]": np.mean((f - f.mean()) ** 2),
        r"\bar y": y.mean(),
        r"\bar f": f.mean(),
    }
    expected = np.mean((y - f[:, None]) ** 2)
    assert sp.expand(parse_equation(15, "ex-clinic-shapes", symbols) - expected) == 0
