"""The scores of classes, as the training stages import them."""

from oncoprior.cohort.targets.classes.predictions import as_positions
from oncoprior.evaluate.classes.metrics import score

__all__ = ["as_positions", "score"]
