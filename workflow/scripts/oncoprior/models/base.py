"""The interface that every model shares."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from oncoprior.cohort.splits import hold_out
from oncoprior.errors import InputError, no_shared_gene
from oncoprior.models.archive import Archive, State
from oncoprior.models.scaling import Scaler
from oncoprior.storage import PathLike


@dataclass(frozen=True)
class Rows:
    """All that a fit may see. Test rows never get here."""

    values: np.ndarray  # float32, samples x features, unscaled, NaN where missing
    labels: np.ndarray  # positions in `classes_`
    validation: np.ndarray  # True on the rows held for early stopping and tuning
    groups: np.ndarray  # rows of one group stay together in any inner split
    checkpoint: Path | None = None

    @property
    def judged(self) -> np.ndarray:
        """The rows whose loss picks the best epoch: those held for validation or, without any, all."""
        return self.validation if self.validation.any() else ~self.validation


class Model(ClassifierMixin, BaseEstimator, ABC):
    """A scikit-learn classifier on data frames of samples x named features.

    A subclass takes its settings, `seed` among them, as constructor arguments (a dataclass does), and fills in the
    underscored methods. Settings are JSON values, but for `prior`, which the fitted state must make unnecessary.
    """

    seed: int
    search_space: ClassVar[Any] = None  # a static method from an optuna trial to settings, where there is one

    def fit(
        self,
        table: pd.DataFrame,
        labels: ArrayLike,
        validation: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        checkpoint: PathLike | None = None,
    ) -> Self:
        """Fit on `table`. `validation` marks rows for early stopping; by default a stratified fifth.

        A long fit saves its progress at `checkpoint`, and resumes from there.
        """
        self.classes_, codes = np.unique(np.asarray(labels), return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("The labels hold one class only; give samples of two or more classes.")
        self.features_ = self._usable(list(table.columns))
        if not self.features_:
            raise no_shared_gene("the prior")
        values = self._values(table)
        self.scaler_ = Scaler.fit(values, flags=True)
        self.members_: dict[str, Model] = {}
        group_of = np.arange(len(table)) if groups is None else np.asarray(groups)
        held = hold_out(codes, group_of, 0.2, self.seed) if validation is None else np.asarray(validation, bool)
        self._fit(Rows(values, codes, held, group_of, Path(checkpoint) if checkpoint else None))
        return self

    def predict_proba(self, table: pd.DataFrame) -> np.ndarray:
        """Samples x `classes_`. Absent features count as missing values; a row never affects another's result."""
        return self._predict_proba(self._values(table))

    def predict(self, table: pd.DataFrame) -> np.ndarray:
        return self.classes_[self.decide(self.predict_proba(table))]

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """The position in `classes_` of each row's call."""
        return probabilities.argmax(1)

    def attribute(self, table: pd.DataFrame, classes: ArrayLike | None = None) -> pd.DataFrame:
        """Samples x `explained_units`: support for each sample's class, by default the one predicted."""
        targets = pd.Index(self.classes_).get_indexer(self.predict(table) if classes is None else classes)
        if (targets < 0).any():
            raise InputError(f"Can only explain the model's classes: {', '.join(map(str, self.classes_))}.")
        return pd.DataFrame(self._attribute(self._values(table), targets), table.index, self.explained_units)

    @property
    def can_explain(self) -> bool:
        own = type(self)._attribute is not Model._attribute
        return own and all(member.can_explain for member in self.members_.values())

    @property
    def explained_units(self) -> list[str]:
        """What `attribute` scores: features, or complexes."""
        return self.features_

    def unit_members(self) -> dict[str, list[str]] | None:
        """The features behind each of `explained_units`, or None if those are the features themselves."""
        return getattr(self, "complexes_", None)

    def save(self, path: PathLike, **details: Any) -> None:
        """Write one safetensors file, which `oncoprior.load_model` opens. `details` are JSON values kept with it."""
        self.to_archive().write(path, details)

    def to_archive(self) -> Archive:
        settings = {name: value for name, value in self.get_params(deep=False).items() if name != "prior"}
        scaling = {f"scaler.{name}": array for name, array in asdict(self.scaler_).items()}
        members = {name: member.to_archive() for name, member in self.members_.items()}
        state = self._state() | scaling
        return Archive(type(self).__name__, settings, self.classes_.tolist(), self.features_, state, members)

    @classmethod
    def from_archive(cls, archive: Archive, members: dict[str, "Model"]) -> Self:
        model = cls(**archive.settings)
        state = dict(archive.state)
        model.scaler_ = Scaler(*(state.pop(f"scaler.{name}") for name in ("low", "high", "mean", "spread")))
        model.classes_, model.features_, model.members_ = np.array(archive.classes), archive.features, members
        model._restore(state)
        return model

    def _values(self, table: pd.DataFrame) -> np.ndarray:
        return table.reindex(columns=self.features_).to_numpy(np.float32)

    def _usable(self, columns: list[str]) -> list[str]:
        """The columns that the model reads, in the order that it wants them."""
        return columns

    @abstractmethod
    def _fit(self, rows: Rows) -> None: ...

    @abstractmethod
    def _predict_proba(self, values: np.ndarray) -> np.ndarray: ...

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        raise InputError(f"{type(self).__name__} models have no explanation; explain another model.")

    @abstractmethod
    def _state(self) -> State:
        """What was fitted, beyond classes, features, scaler and members: arrays and JSON values by name."""

    @abstractmethod
    def _restore(self, state: State) -> None: ...
