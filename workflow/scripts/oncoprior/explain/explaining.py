"""What explaining a model asks of its task's target."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from oncoprior.cohort.targets import Part
from oncoprior.models.base import Model


class Explained(NamedTuple):
    attributions: pd.DataFrame  # samples x units
    predicted: pd.Series  # what they speak for, named as in the prediction table
    subgroups: np.ndarray | None  # each sample's, if subgroups get rankings of their own
    fall: Callable[[pd.DataFrame], float]  # the mean loss of support, when the model is given another table instead


class Explaining(Part, ABC):
    slot = "explaining"

    @abstractmethod
    def explain(self, model: Model, table: pd.DataFrame) -> Explained: ...
