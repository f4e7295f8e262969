"""The ensemble's hyperparameters. benchmarks/tabular.py ablates each ingredient."""

from typing import NamedTuple

REFERENCE_ROWS, MIN_EPOCH_LIMIT = 3000, 5


class Config(NamedTuple):
    """The defaults are those for regression."""

    member_count: int = 6  # each member validates on a different fold
    hidden: tuple[int, ...] = (64, 64)
    bin_count: int = 16  # piecewise-linear components of a numeric feature; 0 for none
    component_range: float = 0.25  # how far a component rises across its bin
    max_one_hot_levels: int = 12  # a feature with more levels gets an entity embedding
    embedding_size: int = 6
    scale_rate: float = 6.0  # the feature scales' learning rate, as a multiple of the others'
    scale_l1: float = 1e-3
    linear_gain: float = 3.0  # the factor on the linear path; 0 for none
    learning_rate: float = 0.01
    weight_decay: float = 0.15
    averaging_fraction: float = 0.15  # the weights are averaged over about this part of the steps
    max_epochs: int = 70
    patience: int = 8

    def scale_to_rows(self, row_count: int) -> Config:
        """Adapt to a large table, which needs fewer epochs and less regularisation."""
        ratio = min(1.0, REFERENCE_ROWS / row_count)
        return self._replace(
            scale_l1=self.scale_l1 * ratio**0.5,
            weight_decay=self.weight_decay * ratio,  # about the same decay in each epoch
            max_epochs=max(round(self.max_epochs * ratio**0.5), MIN_EPOCH_LIMIT),
        )


REGRESSION = Config()
CLASSIFICATION = Config(linear_gain=1.0, learning_rate=0.015, weight_decay=0.5)
# For the model of the absolute residuals, which sets the width of a prediction interval.
RESIDUALS = Config(member_count=3, hidden=(16,), bin_count=4, max_epochs=20, patience=3)
