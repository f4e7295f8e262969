"""Chapter 11: one insurance customer's class probabilities, after and during training."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nnbook.core import Adam, Network, Objective, cross_entropy, softmax
from nnbook.core.losses import append_zero_logit
from nnbook.scenes.common import classification
from nnbook.scenes.marks import PALETTE, Frame, Line, Mark, Panel, Rule

CLASS_NAMES = ("low", "medium", "high")
REGIONS = ("northeast", "northwest", "southeast", "southwest")
AGES = np.arange(18, 64.5, 0.5)

# A fitted classifier's logits are in alphabetical order: high, low, medium.
_COST_ORDER = [sorted(CLASS_NAMES).index(name) for name in CLASS_NAMES]


def one_customer(
    age: float,
    bmi: float,
    children: int,
    sex: str,
    smoker: str,
    region: str,
    weights: list[np.ndarray],
    mean: np.ndarray,
    sd: np.ndarray,
) -> Frame:
    """A customer's three probabilities, and how they would change with age.

    `weights` are those of a fitted ``nnbook.insurance.cost_model``, and `mean` and `sd` are its
    scaler's statistics of age, bmi and children.
    """
    X = _encode_features(np.append(AGES, age), bmi, children, sex, smoker, region, mean, sd)
    logits = Network.from_weights(weights, "logistic").predict(X).T
    q = softmax(append_zero_logit(logits))[_COST_ORDER]
    return Frame(
        [
            classification.make_probability_panel(q[:, -1], CLASS_NAMES, "This customer"),
            _make_age_panel(q[:, :-1], "The same customer at other ages", Rule(x=age)),
        ],
        text=f"The most probable cost is {CLASS_NAMES[q[:, -1].argmax()]}.",
        numbers=dict(zip(CLASS_NAMES, q[:, -1].tolist(), strict=True)),
    )


def retrain(
    units: int, penalty: float, X: np.ndarray, y: np.ndarray, mean: np.ndarray, sd: np.ndarray
) -> Iterator[Frame]:
    """Fit a logistic network to the even rows with Adam, and validate on the odd rows.

    `X` holds encoded features, `y` is 0, 1 or 2 for low, medium or high, and `mean` and `sd` are
    as for `one_customer`.
    """
    network = Network([X.shape[1], units, len(CLASS_NAMES)], "logistic", rng=0)
    objective = Objective(network, cross_entropy, l2=penalty)
    X_customer = _encode_features(AGES, 30, 1, "female", "no", "northeast", mean, sd)
    datasets = (X[::2], y[::2]), (X[1::2], y[1::2])
    for frame in classification.train_with_curves(objective, *datasets, Adam(0.1), 1000):
        age_panel = _make_age_panel(
            softmax(network.predict(X_customer).T), "One non-smoker at every age"
        )
        yield replace(frame, panels=[age_panel, *frame.panels])


def _encode_features(
    ages: np.ndarray,
    bmi: float,
    children: int,
    sex: str,
    smoker: str,
    region: str,
    mean: np.ndarray,
    sd: np.ndarray,
) -> np.ndarray:
    """Return the pipeline's eight features at each age. The browser has no scikit-learn."""
    one_hot = [sex == "male", smoker == "yes", *(region == category for category in REGIONS[1:])]
    X = np.tile(np.array([0, bmi, children, *one_hot], dtype=float), (len(ages), 1))
    X[:, 0] = ages
    X[:, :3] = (X[:, :3] - mean) / sd
    return X


def _make_age_panel(q: np.ndarray, title: str, *extra_marks: Mark) -> Panel:
    curves = [Line(AGES, q[c], label=CLASS_NAMES[c], color=PALETTE[c]) for c in range(3)]
    return Panel(
        [*extra_marks, *curves],
        title=title,
        x_label="Age (years)",
        y_label="Probability",
        x_range=(17, 65),
        y_range=(0, 1.12),
        height=classification.HEIGHT,
    )
