"""Chapter 11: preprocessing the insurance data, and interpreting a fitted network."""

import numpy as np

from nnbook.exercises.grading.exercise import Exercise
from nnbook.exercises.grading.inputs import SCALING_CASES, make_fixed_inputs

cost_codes = Exercise(
    inputs=lambda rng: (np.append([6_000.0, 12_000.0], rng.uniform(1_000, 18_000, 10)),),
    solution=lambda charges: 1 * (charges >= 6_000) + (charges > 12_000),
    boundary_cases={
        "charges one cent from an edge": make_fixed_inputs(
            [5_999.99, 6_000.01, 11_999.99, 12_000.01]
        ),
        "very low and very high charges": make_fixed_inputs([0, 1_000_000]),
        "a single charge": make_fixed_inputs([9_000]),
    },
    mistakes={
        "Exactly 6,000 dollars is medium, not low.": (
            lambda charges: np.digitize(charges, [6_000, 12_000], right=True)
        ),
        "Exactly 12,000 dollars is medium, not high.": (
            lambda charges: np.digitize(charges, [6_000, 12_000])
        ),
        "NumPy adds two Boolean arrays as a logical *or*. Turn one into integers first.": (
            lambda charges: (charges >= 6_000) + (charges > 12_000)
        ),
    },
)

scale_new_rows = Exercise(
    inputs=lambda rng: (rng.normal(30, 6, (20, 3)), rng.normal(30, 6, (4, 3))),
    solution=lambda train, test: (test - train.mean(axis=0)) / train.std(axis=0),
    boundary_cases=SCALING_CASES,
    mistakes={
        "Division comes before subtraction: you need brackets.": (
            lambda train, test: test - train.mean(axis=0) / train.std(axis=0)
        ),
        "Use the training rows' mean and standard deviation, not the new rows' own.": (
            lambda train, test: (test - test.mean(axis=0)) / test.std(axis=0)
        ),
        "Each column needs its own mean and standard deviation: use `axis=0`.": (
            lambda train, test: (test - train.mean()) / train.std()
        ),
        "Close, but `StandardScaler` divides by N and not by N − 1: leave `ddof` at 0.": (
            lambda train, test: (test - train.mean(axis=0)) / train.std(axis=0, ddof=1)
        ),
    },
)

switching_age = Exercise(
    inputs=lambda rng: (rng.normal(0, 5, 9), rng.uniform(35, 45), rng.uniform(10, 15)),
    solution=lambda w, mean, sd: mean - sd * w[0] / w[1],
    boundary_cases={
        "a bias of 0": make_fixed_inputs([0, 2, 1, 1, 1, 1, 1, 1, 1], 40.0, 14.0),
        "a negative weight on age": make_fixed_inputs([1, -2, 1, 1, 1, 1, 1, 1, 1], 40.0, 14.0),
        "a switch outside the customers' ages": make_fixed_inputs(
            [9, 0.5, 1, 1, 1, 1, 1, 1, 1], 40.0, 14.0
        ),
    },
    mistakes={
        "That is the standardised age. Turn it back into years.": lambda w, mean, sd: -w[0] / w[1],
        "Check the sign when you move the bias to the other side.": (
            lambda w, mean, sd: mean + sd * w[0] / w[1]
        ),
        "The bias is `w[0]`, and the weight on age is `w[1]`: yours are swapped.": (
            lambda w, mean, sd: mean - sd * w[1] / w[0]
        ),
    },
)
