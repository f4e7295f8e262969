"""The hyperparameters and the fitting procedure that the regressor and the classifier share."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_consistent_length, column_or_1d, validate_data

from nnbook.core import Adam, EarlyStopping, GradientDescent, Network, Objective, train
from nnbook.core.losses import Loss
from nnbook.core.network import PREDICTION_BLOCK_ROWS
from nnbook.estimators import features, solvers
from nnbook.estimators.dataset import Dataset, draw_validation_mask, normalize_weights
from nnbook.estimators.hyperparameters import validate_hyperparameters
from nnbook.estimators.penalty import select_l2
from nnbook.estimators.threads import limit_threads
from nnbook.sample_weights import validate_sample_weight

SCALING_BLOCK_ROWS = 8192  # prediction never holds a scaled copy of a large table
BLAS_THREADING_THRESHOLD = 2**18  # multiply-adds: OpenBLAS keeps smaller products on one thread


class NetworkEstimator(BaseEstimator):
    """The parameters and attributes that ``NetworkRegressor`` and ``NetworkClassifier`` share.

    X is an array, or a pandas, polars or pyarrow table, with no missing values. Categorical
    columns are one-hot encoded; other text is refused, and so is a column of over 500 levels whose
    encoding would exceed 20 million cells. Features that are all float32 train in
    float32.

    ``fit`` takes ``sample_weight``. A weight of 2 gives the objective of a repeated row, and so the
    same fit when a step uses all the rows; a weight of 0 removes the row. Only the ratios of the
    weights matter.

    Parameters
    ----------
    hidden : tuple of int, default (32,)
        The number of units in each hidden layer. ``()`` gives a linear model.
    activation : {"relu", "tanh", "logistic", "identity"}, default "relu"
        ReLU networks use He initialisation, the others Xavier initialisation.
    optimizer : {"adam", "sgd", "lbfgs"}, default "adam"
        "sgd" is gradient descent. L-BFGS suits small, smooth networks, and computes in float64.
    learning_rate : float, default 0.003
        rho. L-BFGS has none.
    epochs : int, default 200
        Passes through the rows; for L-BFGS, the most iterations.
    batch_size : int, None or "auto", default "auto"
        Rows in each step. None is all rows. "auto" is a sixteenth of them, at least 32 and at most
        256, or all of them for L-BFGS.
    momentum : float, default 0
        For "sgd".
    schedule : {"constant", "cosine"}, default "constant"
        "cosine" lowers the learning rate smoothly towards zero.
    l1 : float, default 0
        The objective is the mean loss + l1 * sum(abs(w)) + (l2 / 2) * sum(w ** 2).
    l2 : float or "auto", default "auto"
        "auto" chooses the penalty from pilot fits on at most 5,000 of the training rows: more
        noise, more features and fewer rows give a larger one. It is 0 if ``l1``, ``weight_decay``,
        ``dropout`` or ``early_stopping`` is set. Pass 0 for no penalty.
    weight_decay : float, default 0
        Each step multiplies the weights by 1 - rho * weight_decay.
    dropout : float, default 0
        The probability that a hidden unit is dropped in training.
    early_stopping : bool, default False
        Hold out validation rows, stop when their loss stalls, and keep the best epoch's weights.
    validation_fraction : float, default 0.1
        The fraction of rows that early stopping holds out; for a classifier, of each class.
    patience : int, default 20
        Epochs without improvement before stopping early.
    n_starts : int, default 1
        Train from this many random initialisations, and keep the one with the lowest final
        objective (with early stopping, the lowest validation loss).
    standardize : bool, default True
        Standardise the features and a numeric target with the training set's statistics.
    random_state : int, optional
        Makes the fit repeatable.

    Attributes
    ----------
    network_ : nnbook.core.Network
        The fitted network. It works on the standardised scale.
    l2_ : float
        The ridge penalty that was used.
    loss_curve_ : list of float
        The objective in each epoch, on that scale.
    validation_curve_ : list of float
        The validation loss after each epoch; empty without early stopping.
    start_losses_ : list of float
        The loss by which each initialisation was compared.
    stop_reason_ : str
        Why training ended, and whether the loss was still falling.
    """

    def __init__(
        self,
        hidden: tuple[int, ...] = (32,),
        *,
        activation: str = "relu",
        optimizer: str = "adam",
        learning_rate: float = 0.003,
        epochs: int = 200,
        batch_size: int | str | None = "auto",
        momentum: float = 0.0,
        schedule: str = "constant",
        l1: float = 0.0,
        l2: float | str = "auto",
        weight_decay: float = 0.0,
        dropout: float = 0.0,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        patience: int = 20,
        n_starts: int = 1,
        standardize: bool = True,
        random_state: int | None = None,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.batch_size = batch_size
        self.momentum = momentum
        self.schedule = schedule
        self.l1 = l1
        self.l2 = l2
        self.weight_decay = weight_decay
        self.dropout = dropout
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.n_starts = n_starts
        self.standardize = standardize
        self.random_state = random_state

    def _validate_training_data(self, X: Any, y: Any, sample_weight: Any) -> Dataset:
        """Validate the data and the hyperparameters, and return the data with X scaled."""
        # A failed fit must not leave old weights with new scales.
        self.__dict__.pop("network_", None)
        X = features.convert_arrow_table(X)
        self.levels_ = features.find_levels(X)
        features.check_one_hot_size(X, self.levels_)
        matrix = features.to_matrix(X, self.levels_)
        validate_data(
            self, X if self.levels_ or hasattr(X, "columns") else matrix, y, skip_check_array=True
        )
        y = column_or_1d(y, warn=True)
        check_consistent_length(matrix, y)
        if sample_weight is not None:
            sample_weight = validate_sample_weight(sample_weight, len(y))
            if not sample_weight.all():  # a row of weight 0 supplies no level and no class either
                rows = np.flatnonzero(sample_weight)
                X = X.iloc[rows] if hasattr(X, "iloc") else matrix[rows]
                return self._validate_training_data(X, y[rows], sample_weight[rows])
            sample_weight = normalize_weights(sample_weight)
        validate_hyperparameters(self.get_params(), type(self).__name__, len(y))
        if self.standardize:
            matrix, self.input_mean_, self.input_sd_ = features.standardize(matrix, sample_weight)
        else:
            matrix = matrix.copy()
            self.input_mean_ = np.zeros(matrix.shape[1], matrix.dtype)
            self.input_sd_ = np.ones(matrix.shape[1], matrix.dtype)
        return Dataset(matrix, y, sample_weight)

    def _fit_network(self, data: Dataset, output_count: int, loss: Loss) -> None:
        sizes = [data.X.shape[1], *self.hidden, output_count]
        class_count = len(getattr(self, "classes_", [None]))
        run_solver = partial(self._run_solver, sizes, loss)

        def run_pilot(training: Dataset, validation: Dataset, l2: float) -> float:
            rng = np.random.default_rng(self.random_state)
            return run_solver(training, validation, l2, rng).selection_loss

        rng = np.random.default_rng(self.random_state)
        training, validation = data, None
        if self.early_stopping:
            strata = data.y if class_count > 1 else np.zeros(len(data.y))
            mask = draw_validation_mask(strata, self.validation_fraction, rng)
            training, validation = data.split_in_place(mask)
        if not isinstance(self.l2, str):
            self.l2_ = float(self.l2)
        elif self.l1 or self.weight_decay or self.dropout or self.early_stopping:
            self.l2_ = 0.0
        else:
            self.l2_ = select_l2(data, class_count, run_pilot)
        results = [run_solver(training, validation, self.l2_, rng) for _ in range(self.n_starts)]
        best = min(results, key=lambda result: result.selection_loss)
        self.start_losses_ = [result.selection_loss for result in results]
        self.loss_curve_, self.stop_reason_ = best.losses, best.stop_reason
        self.validation_curve_ = best.early_stopping.losses if best.early_stopping else []
        weights = [W.astype(data.X.dtype) for W in best.network.weights]
        self.network_ = Network.from_weights(weights, self.activation)

    def _run_solver(
        self,
        sizes: list[int],
        loss: Loss,
        training: Dataset,
        validation: Dataset | None,
        l2: float,
        rng: np.random.Generator,
    ) -> solvers.TrainingResult:
        X, y, sample_weight = training
        dtype = np.float64 if self.optimizer == "lbfgs" else X.dtype
        network = Network(sizes, self.activation, rng, dtype=dtype)
        objective = Objective(network, loss, self.l1, l2, self.dropout, rng)
        early_stopping = None
        if validation:
            early_stopping = EarlyStopping(
                objective, validation.X, validation.y, self.patience, validation.sample_weight
            )
        if self.optimizer == "lbfgs":
            objective.load(X, y, sample_weight)
            with limit_threads(len(X), network.theta.size):
                return solvers.run_lbfgs(objective, self.epochs, early_stopping)

        rho = self.learning_rate
        optimizer = Adam(rho) if self.optimizer == "adam" else GradientDescent(rho, self.momentum)
        batch_size = self.batch_size or len(X)
        if isinstance(batch_size, str):
            batch_size = min(max(len(X) // 16, 32), 256)
        options = self.epochs, batch_size, self.schedule, self.weight_decay, rng, sample_weight
        epochs = train(objective, X, y, optimizer, *options)
        with limit_threads(min(batch_size, len(X)), network.theta.size):
            return solvers.run_epochs(network, epochs, early_stopping)

    def _compute_outputs(self, X: Any) -> np.ndarray:
        """Return the network's outputs for the caller's table, of shape (N, outputs)."""
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet: call fit first.")
        X = features.convert_arrow_table(X)
        if hasattr(X, "columns") or hasattr(self, "feature_names_in_") or self.levels_:
            self._check_columns(X)
        matrix = features.to_matrix(X, self.levels_)
        if matrix.shape[1] != len(self.input_mean_):
            self._check_columns(matrix)
        if len(matrix) * self.network_.theta.size < BLAS_THREADING_THRESHOLD:
            return self._scale_and_predict(matrix)
        blocks = np.split(matrix, range(SCALING_BLOCK_ROWS, len(matrix), SCALING_BLOCK_ROWS))
        with limit_threads(PREDICTION_BLOCK_ROWS, self.network_.theta.size):
            return np.concatenate([self._scale_and_predict(block) for block in blocks])

    def _scale_and_predict(self, X: np.ndarray) -> np.ndarray:
        scaled = X - self.input_mean_
        scaled /= self.input_sd_
        return self.network_.predict(scaled)

    def _check_columns(self, X: Any) -> None:
        expected = list(getattr(self, "feature_names_in_", []))
        actual = list(getattr(X, "columns", []))
        if expected != actual and set(expected) == set(actual):
            raise ValueError(
                f"The columns {actual} are out of order. Feature names must be in the same order "
                f"as they were in fit: {expected}."
            )
        validate_data(self, X, reset=False, skip_check_array=True)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "network_")
