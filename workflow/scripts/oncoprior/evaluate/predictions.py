"""The probability columns, as `predict` imports them."""

from oncoprior.cohort.targets.classes.predictions import probability_columns

__all__ = ["probability_columns"]
