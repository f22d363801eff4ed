"""What the training stages ask of a task's target."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
import pandas as pd

from oncoprior.cohort.targets import Part
from oncoprior.cohort.targets.outcome import Labels
from oncoprior.models.base import Model


class Modelling(Part, ABC):
    slot = "modelling"
    search_metric: ClassVar[str]

    @abstractmethod
    def predict(self, model: Model, table: pd.DataFrame) -> pd.DataFrame:
        """The model's columns of the prediction table, for every row, however few values it has."""

    @abstractmethod
    def from_outputs(self, outputs: np.ndarray, labels: Labels) -> pd.DataFrame:
        """The same columns, from the outputs of a network that was trained on `labels`."""

    @abstractmethod
    def search_score(self, model: Model, table: pd.DataFrame, labels: Labels) -> float:
        """What a search maximises. It is worked out apart from `evaluate`, so that a new metric retrains nothing."""
