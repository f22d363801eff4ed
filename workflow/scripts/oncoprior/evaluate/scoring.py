"""What scoring asks of a task's target. Intervals, paired tests and verdicts are then the same for all targets."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oncoprior.cohort.targets import Part
from oncoprior.evaluate.design import Design

# One model's labels and predictions, each with a row for every tested sample.
Arrays = tuple[np.ndarray, ...]


class Influence(NamedTuple):
    pooled: float  # the metric over all rows at once
    rows: np.ndarray  # its derivative by each row's weight; their squares add up to its variance
    fall: float = 0  # the most that one more patient would lower it
    rise: float = 0


class PooledError(NamedTuple):
    error: float
    noise_floor: float  # the mean error of a faultless model that makes these predictions
    p_value: float  # how often that model's error is as large


class Scoring(Part, ABC):
    slot = "scoring"

    @abstractmethod
    def arrays(self, predictions: pd.DataFrame) -> Arrays:
        """From rows of a prediction table."""

    @abstractmethod
    def score(self, arrays: Arrays) -> dict[str, float]:
        """Every metric that is averaged over folds."""

    @abstractmethod
    def influences(self, design: Design, arrays: Arrays) -> dict[str, Influence]:
        """For each metric of `score`."""

    def score_folds(self, arrays: Arrays, folds: dict[Any, np.ndarray]) -> dict[Any, dict[str, float]]:
        """`folds` has each one's rows."""
        return {fold: self.score(take(arrays, rows)) for fold, rows in folds.items()}

    def pooled_errors(self, design: Design, arrays: Arrays) -> dict[str, PooledError]:
        """The metrics that need all folds at once."""
        return {}

    def paired_steps(self, design: Design) -> dict[str, float]:
        """For metrics that move in steps, the most that one patient adds to the difference of two models."""
        return {}


def take(arrays: Iterable[np.ndarray], rows: np.ndarray) -> Arrays:
    return tuple(array[rows] for array in arrays)
