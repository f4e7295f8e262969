"""Chapter 14: helpers that fit a model to a reader's table, and the example files."""

from pathlib import Path

from nnbook.own_data.boosting import BoostedClassifier
from nnbook.own_data.leakage import giveaway_scores
from nnbook.own_data.matching import SameColumns
from nnbook.own_data.predictions import row_losses, with_predictions
from nnbook.own_data.selection import inputs_and_target

# Synthetic data with deliberate formatting defects, from scripts/simulate_flats.py.
FLATS = Path(__file__).with_name("flats.csv")
NEW_FLATS = Path(__file__).with_name("flats_new.csv")

__all__ = [
    "FLATS",
    "NEW_FLATS",
    "BoostedClassifier",
    "SameColumns",
    "giveaway_scores",
    "inputs_and_target",
    "row_losses",
    "with_predictions",
]
