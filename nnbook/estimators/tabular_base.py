"""The parameters and the handling of tables that the two tabular estimators share."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_array, check_random_state
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)
from tqdm.auto import tqdm

from nnbook.estimators.columns import describe_features, encode_feature
from nnbook.estimators.dataset import merge_duplicates, normalize_weights
from nnbook.estimators.features import convert_arrow_table
from nnbook.estimators.threads import limit_threads
from nnbook.notices import format_quoted_list
from nnbook.sample_weights import validate_sample_weight
from nnbook.tabular.ensemble import Task, predict_ensemble

PROGRESS_DELAY_SECONDS = 2


class TabularEstimator(BaseEstimator):
    """The parameters and attributes that ``TabularRegressor`` and ``TabularClassifier`` share.

    Each is an ensemble of six networks that needs no tuning and no preprocessing. X is an array,
    or a pandas, polars or pyarrow table. It may hold numbers, text, categories, booleans, dates,
    durations, missing values and infinities. At prediction, columns are matched by name, others
    are ignored, and a level may be new.

    ``fit`` takes ``sample_weight``. A weight of 2 equals a repeated row, and a weight of 0 removes
    the row. Only the ratios of the weights matter.

    Parameters
    ----------
    random_state : int, optional
        Makes the fit repeatable.
    n_jobs : int, optional
        How many threads train the members; -1 for one on each core. The result is the same.
    progress : bool, default True
        Whether a fit that takes over two seconds shows its progress. Setting the environment
        variable ``TQDM_DISABLE`` hides it too.

    Attributes
    ----------
    features_ : list of dict
        How each feature is computed from its column.
    ensemble_ : dict
        The members' weights (``thetas``), their hyperparameters (``config``), and the pooled
        validation loss after each epoch (``validation_curve``).
    """

    def __init__(
        self, *, random_state: int | None = None, n_jobs: int | None = None, progress: bool = True
    ) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train a new ensemble on the table X and the target y."""
        self.__dict__.pop("ensemble_", None)  # a failed fit must leave the estimator unfitted
        table = _to_table(X)
        validate_data(self, table, y, skip_check_array=True)
        y = column_or_1d(y, warn=True)
        check_consistent_length(table, y)
        weight = validate_sample_weight(1 if sample_weight is None else sample_weight, len(y))
        y, weight = self._encode_target(y, weight)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        with self._open_workers() as (map_members, report_progress):
            rows, weight = _select_rows(table, y, weight)
            self.column_names_, self.features_ = table.columns.tolist(), []
            for index, (_, column) in enumerate(table.items()):
                self.features_ += describe_features(column.iloc[rows], index)
                report_progress()
            matrix = self._encode_features(table, rows, report_progress)
            level_counts = [len(feature.get("levels", ())) for feature in self.features_] or [0]
            task = Task(matrix, y[rows], normalize_weights(weight).astype(np.float32), level_counts)
            self._fit_ensemble(task, rng, map_members)
        return self

    def _encode_target(self, y: np.ndarray, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Validate y. Return it as numbers, and the weights with any change that y implies."""
        raise NotImplementedError

    def _fit_ensemble(self, task: Task, rng: np.random.Generator, map_members: Callable) -> None:
        raise NotImplementedError

    @contextmanager
    def _open_workers(self) -> Iterator[tuple[Callable, Callable]]:
        """Yield a ``map`` that counts member epochs, and a function that refreshes the bar."""
        thread_count = effective_n_jobs(self.n_jobs)
        options: dict[str, Any] = {} if self.progress else {"disable": True}
        with (
            limit_threads(),
            ThreadPoolExecutor(thread_count) as pool,
            tqdm(
                desc="Training",
                unit=" member epochs",
                delay=PROGRESS_DELAY_SECONDS,
                leave=False,
                miniters=0,
                **options,
            ) as bar,
        ):

            def map_members(function: Callable, members: list) -> Iterator:
                for result in (pool.map if thread_count > 1 else map)(function, members):
                    bar.update()
                    yield result

            yield map_members, lambda: bar.update(0)

    def _encode_features(
        self, table: pd.DataFrame, rows: Any, report_progress: Callable = lambda: None
    ) -> np.ndarray:
        # With no feature, one column of zeros gives a constant model.
        matrix = np.zeros((len(table.index[rows]), len(self.features_) or 1), np.float32)
        for index, feature in enumerate(self.features_):
            matrix[:, index] = encode_feature(table.iloc[rows, feature["column"]], feature)
            report_progress()
        return matrix

    def _compute_outputs(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return the encoded features of the caller's table, and the ensemble's outputs."""
        check_is_fitted(self)
        table = _to_table(X)
        if hasattr(X, "columns") and self.column_names_ != list(range(self.n_features_in_)):
            if missing := [name for name in self.column_names_ if name not in table.columns]:
                raise ValueError(f"X lacks the training columns {format_quoted_list(missing)}.")
            table = table[self.column_names_]
        elif hasattr(X, "columns") and set(table.columns) == set(self.column_names_):
            table = table[self.column_names_]
        validate_data(self, table, reset=False, skip_check_array=True)
        matrix = self._encode_features(table, slice(None))
        with limit_threads():
            return matrix, predict_ensemble(self.ensemble_, matrix)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "ensemble_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _to_table(X: Any) -> pd.DataFrame:
    X = convert_arrow_table(X)
    if not isinstance(X, pd.DataFrame):
        dtype = object if isinstance(X, list) else None  # NumPy would turn mixed rows into text
        array = check_array(X, dtype=dtype, ensure_all_finite=False, input_name="X")
        return pd.DataFrame(array, copy=False)
    if X.empty:
        raise ValueError(f"X has {len(X)} rows and {X.shape[1]} columns: it needs both.")
    if duplicates := X.columns[X.columns.duplicated()].tolist():
        raise ValueError(f"X has more than one column named {format_quoted_list(duplicates)}.")
    for name, column in X.items():
        if column.dtype == object and column.head(100).map(pd.api.types.is_list_like).any():
            raise ValueError(f"Column {name!r} holds lists: each cell must hold a single value.")
    return X


def _select_rows(
    table: pd.DataFrame, y: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct rows of positive weight, sorted by target, and their weights."""
    rows = np.flatnonzero(weight)
    hashes = pd.util.hash_pandas_object(table, index=False, categorize=False).to_numpy()
    distinct, weight = merge_duplicates(y[rows], hashes[rows], weight[rows])
    if len(distinct) < 2:
        raise ValueError("Training needs at least 2 distinct rows, but X has 1 sample.")
    return rows[distinct], weight
