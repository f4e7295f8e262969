"""A neural network and its training, on NumPy alone.

Read the files in this order: ``activations``, ``losses``, ``network``, ``objective``,
``optimizers``, ``training``, ``gradient_check``.
"""

from nnbook.core.activations import ACTIVATIONS
from nnbook.core.gradient_check import gradient_error, numerical_gradient
from nnbook.core.losses import cross_entropy, cross_entropy_last_fixed, softmax, squared_error
from nnbook.core.network import Batch, Network
from nnbook.core.objective import Objective
from nnbook.core.optimizers import SCHEDULES, Adam, GradientDescent
from nnbook.core.training import Diverged, EarlyStopping, train

__all__ = [
    "ACTIVATIONS",
    "SCHEDULES",
    "Adam",
    "Batch",
    "Diverged",
    "EarlyStopping",
    "GradientDescent",
    "Network",
    "Objective",
    "cross_entropy",
    "cross_entropy_last_fixed",
    "gradient_error",
    "numerical_gradient",
    "softmax",
    "squared_error",
    "train",
]
