"""The floor that every model should clear."""

from dataclasses import dataclass

import numpy as np
from sklearn.utils import Tags

from oncoprior.models.archive import State
from oncoprior.models.base import Model, Rows
from oncoprior.models.coverage import Tables


@dataclass(eq=False, repr=False)
class Majority(Model):
    """Gives every sample the class shares of the training rows."""

    seed: int = 0

    def _usable(self, columns: list[str]) -> list[str]:
        return columns[:1]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags

    def _tables(self) -> Tables:
        return []

    def _fit(self, rows: Rows) -> None:
        labels = rows.labels[~rows.validation]
        self.shares_ = np.bincount(labels, minlength=len(self.classes_)) / len(labels)

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return np.tile(self.shares_, (len(values), 1))

    def _state(self) -> State:
        return {"shares": self.shares_}

    def _restore(self, state: State) -> None:
        self.shares_ = state["shares"]
