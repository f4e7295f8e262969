"""Chapter 4: scaling and scoring."""

import numpy as np

from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import SCALING_CASES, make_fixed_inputs, make_normal_inputs


def _sample_predictions(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    y = rng.normal(3, 2, 12)
    return y, 0.7 * y + rng.normal(size=12)


r_squared = Exercise(
    inputs=_sample_predictions,
    solution=lambda y, f: 1 - np.mean((y - f) ** 2) / y.var(),
    boundary_cases={
        "exact predictions": make_fixed_inputs([1, 2, 6], [1, 2, 6]),
        "predictions that all equal the mean": make_fixed_inputs([1, 2, 6], [3, 3, 3]),
        "predictions that are worse than the mean": make_fixed_inputs([1, 2, 6], [11, 12, 16]),
        "two rows": make_normal_inputs(2, 2),
    },
    mistakes={
        "That is the share left unexplained. Subtract it from 1.": (
            lambda y, f: np.mean((y - f) ** 2) / y.var()
        ),
        "The denominator measures y around its mean, not around zero.": (
            lambda y, f: 1 - np.sum((y - f) ** 2) / np.sum(y**2)
        ),
        "That is the squared correlation, which forgives predictions that are all too high.": (
            lambda y, f: np.corrcoef(y, f)[0, 1] ** 2
        ),
        "The denominator is the spread of the observations, not of the predictions.": (
            lambda y, f: 1 - np.mean((y - f) ** 2) / f.var()
        ),
    },
)

scale_like = Exercise(
    inputs=lambda rng: (rng.normal([1, 50], [2, 10], (9, 2)), rng.normal([2, 40], 3, (4, 2))),
    solution=lambda train, test: (test - train.mean(0)) / train.std(0),
    boundary_cases=SCALING_CASES,
    mistakes={
        "You used the new rows' own statistics. Use the training rows'.": (
            lambda train, test: (test - test.mean(0)) / test.std(0)
        ),
        "Each column needs its own mean and standard deviation: pass `axis=0`.": (
            lambda train, test: (test - train.mean()) / train.std()
        ),
        "Division comes before subtraction unless you add brackets.": (
            lambda train, test: test - train.mean(0) / train.std(0)
        ),
        "Divide by the standard deviation, not by the variance.": (
            lambda train, test: (test - train.mean(0)) / train.var(0)
        ),
        "Close. This book's standard deviation divides by N, not by N - 1.": (
            lambda train, test: (test - train.mean(0)) / train.std(0, ddof=1)
        ),
    },
)


def _rescale_weights(W: np.ndarray, sd: np.ndarray, shift: np.ndarray | float) -> np.ndarray:
    return np.column_stack([W[:, 0] - shift, W[:, 1:] / sd])


absorb_scaling = Exercise(
    inputs=lambda rng: (rng.normal(size=(4, 3)), rng.normal(3, 1, 2), rng.uniform(2, 5, 2)),
    solution=lambda W, mean, sd: _rescale_weights(W, sd, W[:, 1:] @ (mean / sd)),
    boundary_cases={
        "one input and one unit": make_fixed_inputs([[1, 2]], [3], [4]),
        "as many units as inputs": make_fixed_inputs([[1, 2, 3], [4, 5, 6]], [-3, 7], [0.1, 20]),
        "inputs that are already standardised": make_fixed_inputs(
            [[1, 2, 3, 4]], [0, 0, 0], [1, 1, 1]
        ),
    },
    mistakes={
        "The weights are right, but the biases must absorb the means.": (
            lambda W, mean, sd: _rescale_weights(W, sd, 0)
        ),
        "The means are subtracted from the inputs, so their term is subtracted from the bias.": (
            lambda W, mean, sd: _rescale_weights(W, sd, -W[:, 1:] @ (mean / sd))
        ),
        "In the bias, each mean is divided by its standard deviation too.": (
            lambda W, mean, sd: _rescale_weights(W, sd, W[:, 1:] @ mean)
        ),
    },
)
