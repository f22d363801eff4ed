"""The prediction table of classes, as the training stages import it."""

import numpy as np
import pandas as pd

from oncoprior.cohort.targets.classes.outcome import Classes
from oncoprior.cohort.targets.classes.predictions import call_columns, classes_and_probabilities, probability_columns

__all__ = ["classes_and_probabilities", "prediction_table", "probability_columns"]


def prediction_table(
    labels: pd.Series, roles: pd.Series, classes: np.ndarray, probabilities: np.ndarray, calls: np.ndarray
) -> pd.DataFrame:
    return Classes().prediction_table(labels, roles, call_columns(classes, probabilities, calls))
