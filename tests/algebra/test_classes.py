"""Chapter 12's equations and code, compared with SymPy derivations."""

import numpy as np
import pytest
import sympy as sp

from nnbook.exercises.mistakes import cheapest
from nnbook.metrics import class_report

TP, FP, FN, TN = sp.symbols("TP FP FN TN", positive=True)
PRECISION, RECALL = TP / (TP + FP), TP / (TP + FN)
SPECIFICITY, PREVALENCE = TN / (TN + FP), (TP + FN) / (TP + FP + FN + TN)
F1 = 2 / (1 / PRECISION + 1 / RECALL)


@pytest.mark.parametrize("index", [1, 2])
def test_f1_equals_harmonic_mean(parse_equation, index):
    symbols = {r"\text{TP}": TP, r"\text{FP}": FP, r"\text{FN}": FN}
    symbols |= {r"\text{precision}": PRECISION, r"\text{recall}": RECALL}
    assert sp.cancel(parse_equation(12, "eq-mistakes-f1", symbols, index) - F1) == 0


def test_precision_follows_bayes_rule(parse_equation):
    symbols = {"a": RECALL, "b": SPECIFICITY, "s": PREVALENCE}
    assert sp.cancel(parse_equation(12, "ex-mistakes-rare", symbols) - PRECISION) == 0


def test_class_report_matches_definitions():
    counts = {TP: 7, FP: 2, FN: 3, TN: 11}
    labels, predictions = np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], list(counts.values()), axis=1)
    report = class_report(labels, predictions).loc[1]
    definitions = {"precision": PRECISION, "recall": RECALL, "f1": F1}
    definitions |= {"specificity": SPECIFICITY, "prevalence": PREVALENCE}
    for name, definition in definitions.items():
        assert report[name] == pytest.approx(float(definition.subs(counts))), name


def test_expected_misclassification_cost(parse_equation, rng):
    m, q = sp.symarray("m", 3), sp.symarray("q", 3)
    costs = m * (1 - np.eye(3, dtype=int))
    expected_costs = [
        parse_equation(
            12, "eq-mistakes-expected", {r"\sum_{c} m_c q_c": m @ q, "m_d": m[d], "q_d": q[d]}
        )
        for d in range(3)
    ]
    assert expected_costs == list(costs @ q)

    Q, class_costs = rng.dirichlet(np.ones(3), 20), np.array([1, 2, 5])
    expected = np.argmin(sp.lambdify([list(m), list(q)], expected_costs)(class_costs, Q.T), axis=0)
    assert list(cheapest.solution(Q, class_costs * (1 - np.eye(3)))) == list(expected)
