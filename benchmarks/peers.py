"""The same training job for nnbook, scikit-learn and PyTorch, behind fit and predict.

All three start from the same weights, so that their final losses can be compared.
"""

from dataclasses import dataclass
from itertools import cycle

import numpy as np
import torch
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import scale

from nnbook.core import Network
from nnbook.estimators import NetworkClassifier, NetworkRegressor


@dataclass(frozen=True)
class Job:
    row_count: int
    feature_count: int
    hidden: tuple[int, ...]
    optimizer: str
    epochs: int
    batch_size: int | None = None
    class_count: int = 0  # none: regression
    activation: str = "relu"
    learning_rate: float = 0.001
    dtype: type = np.float64
    dropout: float = 0.0
    early_stopping: bool = False

    def make_data(self, row_count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Standardised features, and a noisy, curved target."""
        rng = np.random.default_rng(0)
        mixing = rng.normal(size=(self.feature_count, 6)) / np.sqrt(self.feature_count)
        X = scale(rng.normal(size=(row_count or self.row_count, self.feature_count))).astype(
            self.dtype
        )
        y = np.sin(X @ mixing).sum(axis=1) + rng.normal(0, 0.3, len(X))
        if self.class_count:
            return X, np.digitize(
                y, np.quantile(y, np.arange(1, self.class_count) / self.class_count)
            )
        return X, ((y - y.mean()) / y.std()).astype(self.dtype)

    def make_initial_weights(self) -> list[np.ndarray]:
        """The weights that nnbook draws with ``random_state=0``, each layer's biases first."""
        sizes = [self.feature_count, *self.hidden, self.class_count or 1]
        return Network(sizes, self.activation, rng=0, dtype=self.dtype).weights


def make_nnbook_model(job: Job) -> NetworkClassifier | NetworkRegressor:
    return (NetworkClassifier if job.class_count else NetworkRegressor)(
        job.hidden,
        activation=job.activation,
        optimizer=job.optimizer,
        learning_rate=job.learning_rate,
        epochs=job.epochs,
        batch_size=job.batch_size,
        l2=0.0,
        dropout=job.dropout,
        early_stopping=job.early_stopping,
        patience=job.epochs,
        random_state=0,
    )


def make_scikit_learn_model(job: Job) -> MLPClassifier | MLPRegressor:
    model = (MLPClassifier if job.class_count else MLPRegressor)(
        hidden_layer_sizes=job.hidden,
        activation=job.activation,
        solver=job.optimizer,
        alpha=0,
        batch_size=job.batch_size or job.row_count,
        shuffle=job.batch_size is not None,
        learning_rate_init=job.learning_rate,
        momentum=0,
        nesterovs_momentum=False,
        max_iter=job.epochs,
        tol=0,
        n_iter_no_change=job.epochs,
        early_stopping=job.early_stopping,
        random_state=0,
    )
    layers = cycle(job.make_initial_weights())

    def get_next_layer(*_shape_and_type: object) -> tuple[np.ndarray, np.ndarray]:
        W = next(layers)
        return W[:, 1:].T.copy(), W[:, 0].copy()

    model._init_coef = get_next_layer  # scikit-learn has no public way to set the initial weights
    return model


class PyTorchModel:
    """An eager loop over tensors in memory: no DataLoader, and the fused optimisers."""

    ACTIVATIONS = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh, "logistic": torch.nn.Sigmoid}

    def __init__(self, job: Job) -> None:
        self.job = job

    def fit(self, X: np.ndarray, y: np.ndarray) -> PyTorchModel:
        job = self.job
        torch.manual_seed(0)
        features, target = (
            torch.from_numpy(X),
            torch.from_numpy(y if job.class_count else y[:, None]),
        )
        self.model = self._make_layers()
        if job.optimizer == "lbfgs":
            self._run_lbfgs(features, target)
        else:
            self._run_epochs(features, target)
        self.model.eval()
        return self

    def _make_layers(self) -> torch.nn.Sequential:
        job, layers = self.job, []
        for W in job.make_initial_weights():
            if layers:
                layers += [self.ACTIVATIONS[job.activation]()]
                layers += [torch.nn.Dropout(job.dropout)] if job.dropout else []
            linear = torch.nn.Linear(W.shape[1] - 1, len(W))
            linear.weight.data, linear.bias.data = torch.tensor(W[:, 1:]), torch.tensor(W[:, 0])
            layers.append(linear)
        return torch.nn.Sequential(*layers)

    def _compute_loss(self, X: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
        functions = torch.nn.functional
        return (functions.cross_entropy if self.job.class_count else functions.mse_loss)(
            self.model(X), y
        )

    def _run_epochs(self, X: torch.Tensor, y: torch.Tensor) -> None:
        job, parameters = self.job, self.model.parameters()
        if job.optimizer == "adam":
            optimizer = torch.optim.Adam(parameters, job.learning_rate, fused=True)
        else:  # mse_loss lacks the half, so half the rate takes the same step
            optimizer = torch.optim.SGD(parameters, job.learning_rate / 2, fused=True)
        validation_count = len(X) // 10 if job.early_stopping else 0
        validation, X, y, best_loss = (
            (X[:validation_count], y[:validation_count]),
            X[validation_count:],
            y[validation_count:],
            np.inf,
        )
        for _ in range(job.epochs):
            batches = [(X, y)]
            if job.batch_size:
                order = torch.randperm(len(X))
                parts = X[order].split(job.batch_size), y[order].split(job.batch_size)
                batches = zip(*parts, strict=True)
            for batch in batches:
                optimizer.zero_grad()
                self._compute_loss(*batch).backward()
                optimizer.step()
            if validation_count:
                with torch.inference_mode():
                    loss = float(self._compute_loss(*validation))
                if loss < best_loss:
                    best_loss, best_state = (
                        loss,
                        {k: v.clone() for k, v in self.model.state_dict().items()},
                    )
        if validation_count:
            self.model.load_state_dict(best_state)

    def _run_lbfgs(self, X: torch.Tensor, y: torch.Tensor) -> None:
        optimizer = torch.optim.LBFGS(
            self.model.parameters(),
            max_iter=self.job.epochs,
            max_eval=25 * self.job.epochs,
            tolerance_grad=0,
            tolerance_change=0,
            history_size=10,
            line_search_fn="strong_wolfe",
        )

        def closure() -> torch.Tensor:
            optimizer.zero_grad()
            loss = self._compute_loss(X, y)
            loss.backward()
            return loss

        optimizer.step(closure)
        self.n_iter_ = optimizer.state_dict()["state"][0]["n_iter"]

    def predict(self, X: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            outputs = self.model(torch.from_numpy(X)).numpy()
        return outputs.argmax(axis=1) if self.job.class_count else outputs[:, 0]

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        with torch.inference_mode():
            return self.model(torch.from_numpy(X)).softmax(dim=1).numpy()


def make_models(job: Job) -> dict:
    models = {"nnbook": make_nnbook_model(job), "PyTorch": PyTorchModel(job)}
    if not job.dropout:  # scikit-learn has none
        models["scikit-learn"] = make_scikit_learn_model(job)
    return models
