"""What late fusion asks of a task's target. Calibration is the fusion of one model."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oncoprior.cohort.targets import Part
from oncoprior.cohort.targets.outcome import Labels
from oncoprior.models.base import Model


class Fused(NamedTuple):
    predicted: pd.DataFrame
    weights: pd.DataFrame  # with the columns member and weight
    details: dict[str, Any]  # JSON values that `adopt` needs too


class Fusing(Part, ABC):
    slot = "fusing"

    @abstractmethod
    def fuse(
        self, members: dict[str, pd.DataFrame], validation: np.ndarray, present: np.ndarray, settings: dict[str, Any]
    ) -> Fused:
        """Weigh the members' prediction tables on their `validation` rows. `present` is members x rows."""

    @abstractmethod
    def adopt(self, members: dict[str, Model], weights: pd.DataFrame, details: dict[str, Any]) -> Model:
        """The model that predicts what `fuse` did."""

    @abstractmethod
    def calibrate(self, model: Model, table: pd.DataFrame, labels: Labels) -> Any:
        """From validation rows, the JSON value by which `predict` corrects a saved model."""
