"""The book's two data sets and their fixed splits. NOTICE.md has the credits and licence."""

from __future__ import annotations  # autodoc would evaluate `pd` in the annotations

from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np

# The browser imports this package for `simulated`, and has no pandas.
if TYPE_CHECKING:
    import pandas as pd

__all__ = [
    "computers_folds",
    "computers_split",
    "insurance_split",
    "load_computers",
    "load_insurance",
]

COST_CLASSES = ("low", "medium", "high")
MEDIUM_CHARGES = (6_000, 12_000)  # dollars, both ends included


def load_computers() -> pd.DataFrame:
    """Load the advertised prices of 6,259 personal computers, 1993 to 1995.

    Returns
    -------
    pandas.DataFrame
        The numbers ``price`` (US dollars), ``speed`` (MHz), ``hd`` (MB), ``ram`` (MB),
        ``screen`` (inches), ``ads`` and ``trend`` (month), and the no/yes categories
        ``cd``, ``multi`` and ``premium``.
    """
    return _read_csv("computers.csv", categories=("cd", "multi", "premium"))


def load_insurance() -> pd.DataFrame:
    """Load the yearly medical charges of 1,338 simulated insurance customers.

    Returns
    -------
    pandas.DataFrame
        The numbers ``age`` (years), ``bmi`` (kg/m²), ``children`` and ``charges``
        (US dollars), and the categories ``sex``, ``smoker`` and ``region``.
    """
    return _read_csv("insurance.csv", categories=("sex", "smoker", "region"))


def computers_split() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the computers as the book does: a quarter to train on, the rest to test.

    Returns
    -------
    train, test : pandas.DataFrame
        1,564 and 4,695 rows, indexed by their row numbers in `load_computers`.
    """
    return _split_table(load_computers(), "computers_split.csv")


def computers_folds() -> list[tuple[np.ndarray, np.ndarray]]:
    """List the book's folds of the training computers: 10-fold cross-validation, twice.

    Returns
    -------
    list of (fit, validate)
        Twenty pairs of indices within the training rows, for ``.iloc`` or for
        scikit-learn's ``cv`` argument. The first ten are the first repeat.
    """
    repeats = _read_csv("computers_split.csv").drop(columns="row").to_numpy().T
    return [
        (np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold))
        for fold_of_row in repeats
        for fold in np.unique(fold_of_row)
    ]


def insurance_split() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the customers 70/30 as the book does, with a class ``cost`` in place of ``charges``.

    Cost is low under 6,000 dollars, high over 12,000, and medium between them, both ends
    included.

    Returns
    -------
    train, test : pandas.DataFrame
        938 and 400 rows, indexed by their row numbers in `load_insurance`. ``cost`` is an
        ordered category: low, medium, high.
    """
    import pandas as pd

    customers = load_insurance()
    charges = customers.pop("charges")
    lower, upper = MEDIUM_CHARGES
    codes = (charges >= lower).astype(int) + (charges > upper)
    customers["cost"] = pd.Categorical.from_codes(codes, COST_CLASSES, ordered=True)
    return _split_table(customers, "insurance_train_rows.csv")


def _read_csv(name: str, categories: tuple[str, ...] = ()) -> pd.DataFrame:
    import pandas as pd

    with files(__name__).joinpath(name).open(encoding="utf-8") as file:
        return pd.read_csv(file, dtype=dict.fromkeys(categories, "category"))


def _split_table(table: pd.DataFrame, training_rows_file: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = _read_csv(training_rows_file)["row"].to_numpy()
    return table.loc[rows], table.drop(index=rows)
