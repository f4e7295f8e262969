import numpy as np
import pytest

from nnbook.metrics import confusion_matrix
from nnbook.scenes.mistakes import priced_decisions

RNG = np.random.default_rng(0)
Q = RNG.dirichlet(np.ones(3), 3000)
ACTUAL = (RNG.random((3000, 1)) > Q.cumsum(axis=1)).sum(axis=1)  # so that Q is calibrated


def test_equal_costs_give_argmax_confusion_matrix():
    labels = priced_decisions(3, 3, 3, Q, ACTUAL).panels[1].marks[1]
    expected = confusion_matrix(ACTUAL, Q.argmax(axis=1)).to_numpy()
    assert [int(text) for text in labels.texts] == expected.ravel().tolist()


@pytest.mark.parametrize("costs", [(5, 1, 1), (1, 5, 1), (1, 2, 20)])
def test_cost_sensitive_rule_lowers_cost_and_accuracy(costs):
    numbers = priced_decisions(*costs, Q, ACTUAL).numbers
    assert numbers["paid"] < 0.9 * numbers["paid_by_most_probable"]
    assert numbers["accuracy"] < np.mean(Q.argmax(axis=1) == ACTUAL)


def test_decision_boundaries_meet_at_three_way_tie():
    boundaries = priced_decisions(1, 2, 5, Q, ACTUAL).panels[0].marks[2]
    q_low, q_high = boundaries.x0, boundaries.y0
    assert [2 * (1 - q_low - q_high), 5 * q_high] == pytest.approx([q_low, q_low])
