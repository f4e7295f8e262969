"""A network that predicts a class."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin

from nnbook.core import cross_entropy, cross_entropy_last_fixed, softmax
from nnbook.core.losses import append_zero_logit
from nnbook.estimators.base import NetworkEstimator
from nnbook.estimators.targets import encode_labels

SHARED_PARAMETERS = set(NetworkEstimator().get_params())


class NetworkClassifier(ClassifierMixin, NetworkEstimator):
    """A network with softmax outputs, trained on the mean cross-entropy.

    It has the parameters and fitted attributes of
    :class:`~nnbook.estimators.base.NetworkEstimator`, and these besides.

    Parameters
    ----------
    outputs : {"all", "all_but_one"}, default "all"
        An output for each of the C classes, or C - 1 with the last class's logit fixed at zero.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted. The columns of ``predict_proba`` follow them.
    """

    # scikit-learn reads an estimator's parameters from this signature, so it must list them all.
    def __init__(
        self,
        hidden: tuple[int, ...] = (32,),
        *,
        outputs: str = "all",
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
        shared = {name: value for name, value in locals().items() if name in SHARED_PARAMETERS}
        super().__init__(**shared)
        self.outputs = outputs

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Train a new network on the table X and the labels y."""
        data = self._validate_training_data(X, y, sample_weight)
        self.classes_, codes = encode_labels(data.y)
        data, class_count = data._replace(y=codes), len(self.classes_)
        if self.outputs == "all":
            self._fit_network(data, class_count, cross_entropy)
        else:
            self._fit_network(data, class_count - 1, cross_entropy_last_fixed)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Each row's probabilities, with a column for each of ``classes_``."""
        return softmax(self._compute_logits(X)).T

    def predict(self, X: Any) -> np.ndarray:
        """Each row's most probable label."""
        most_probable = self._compute_logits(X).argmax(axis=0)
        return self.classes_[most_probable]

    def _compute_logits(self, X: Any) -> np.ndarray:
        logits = self._compute_outputs(X).T
        return logits if len(logits) == len(self.classes_) else append_zero_logit(logits)
