"""The interface that every model shares."""

from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from oncoprior.cohort.splits import hold_out
from oncoprior.cohort.targets import DEFAULT_TARGET
from oncoprior.errors import InputError, NoSharedGene, no_shared_gene
from oncoprior.models.archive import Archive, State
from oncoprior.models.coverage import Tables, least_filled, require_features, require_values
from oncoprior.models.inputs import (
    NUMBERS,
    Features,
    as_input_error,
    encode_labels,
    per_row,
    row_names,
    select,
    validation_mask,
)
from oncoprior.models.scaling import Scaler
from oncoprior.models.spec import ModelSpec
from oncoprior.models.specs import spec_of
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
    def monitored(self) -> np.ndarray:
        """The rows whose loss picks the best epoch: those held for validation or, without any, all."""
        return self.validation if self.validation.any() else ~self.validation


class Model(ClassifierMixin, BaseEstimator, ABC):
    """A scikit-learn classifier on samples x features, which matches a data frame's columns by name.

    A subclass takes its settings, `seed` among them, as constructor arguments (a dataclass does), and fills in the
    underscored methods. Settings are JSON values, but for `prior`, which the fitted state must make unnecessary.
    """

    seed: int
    target: ClassVar[str] = DEFAULT_TARGET  # finds its loss, and how a search scores it
    search_space: ClassVar[Any] = None  # a static method from an optuna trial to settings, if it is searched

    @classmethod
    def spec(cls) -> ModelSpec:
        return spec_of(cls)

    def check_settings(self) -> None:
        """Refuse settings that no table could make right, before any is read."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "min_filled_")

    def fit(
        self,
        X: Features,
        y: ArrayLike,
        validation: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        checkpoint: PathLike | None = None,
    ) -> Self:
        """`validation` marks rows for early stopping; by default a stratified fifth, with `groups` kept whole.

        A long fit saves its progress at `checkpoint`, and resumes from there.
        """
        self.__dict__.pop("min_filled_", None)
        try:
            self._fit_input(X, y, validation, groups, Path(checkpoint) if checkpoint else None)
        except NoSharedGene:
            if self.named_:
                raise
            raise InputError(
                f"{type(self).__name__} finds its prior's genes by name, and an array has no names; give a data "
                "frame, as a pipeline does after set_output(transform='pandas')."
            ) from None
        return self

    def _fit_input(
        self, X: Features, y: ArrayLike, validation: ArrayLike | None, groups: ArrayLike | None, checkpoint: Path | None
    ) -> None:
        values = self._learn_columns(X)
        labels = per_row(y, X, len(values), "labels")
        self.classes_, codes = encode_labels(labels)
        group_of = np.arange(len(values)) if groups is None else per_row(groups, X, len(values), "groups")
        if validation is None:
            with as_input_error():
                held = hold_out(codes, group_of, 0.2, self.seed)
        else:
            held = validation_mask(per_row(validation, X, len(values), "validation marks"), labels)
        self.scaler_ = self._fit_scaler(values)
        self.members_: dict[str, Model] = {}
        self._fit(Rows(values, codes, held, group_of, checkpoint))
        self.min_filled_ = least_filled(values, self._tables()) / 2

    def predict_proba(self, X: Features, *, check_coverage: bool = True) -> np.ndarray:
        """Samples x `classes_`. A row never affects another's result.

        Missing values count as the training mean. Too many are refused, unless `check_coverage` is False.
        """
        values = self._values(X, check_coverage)
        if check_coverage:
            require_values(values, self._tables(), self.min_filled_, row_names(X, len(values)))
        return self._predict_proba(values)

    def predict(self, X: Features) -> np.ndarray:
        calls = self.decide(self.predict_proba(X))
        return self.classes_[calls]

    def score(self, X: Features, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy."""
        calls = self.predict(X)
        weights = None if sample_weight is None else per_row(sample_weight, X, len(calls), "weights")
        return float(accuracy_score(per_row(y, X, len(calls), "labels"), calls, sample_weight=weights))

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """The position in `classes_` of each row's call."""
        return probabilities.argmax(1)

    def attribute(self, X: Features, classes: ArrayLike | None = None) -> pd.DataFrame:
        """Samples x `explained_units`: support for each sample's class, by default the one predicted."""
        values = self._values(X)
        if classes is None:
            targets = self.decide(self.predict_proba(X))
        else:
            targets = pd.Index(self.classes_).get_indexer(per_row(classes, X, len(values), "classes"))
        if (targets < 0).any():
            raise InputError(f"Can only explain the model's classes: {', '.join(map(str, self.classes_))}.")
        return pd.DataFrame(self._attribute(values, targets), row_names(X, len(values)), self.explained_units)

    @property
    def can_explain(self) -> bool:
        return self.spec().explains and all(member.can_explain for member in self.members_.values())

    @property
    def optional_tables(self) -> bool:
        """Whether it can call a patient who lacks some of its tables."""
        return False

    @property
    def explained_units(self) -> list[str]:
        """What `attribute` scores: features, or complexes."""
        return self.features_

    def unit_members(self) -> dict[str, list[str]] | None:
        """The features behind each of `explained_units`, or None if those are the features themselves."""
        return getattr(self, "complexes_", None)

    def save(self, path: PathLike, **details: Any) -> None:
        """Write one safetensors file, which `oncoprior.load_model` opens. `details` are JSON values kept with it."""
        if not self.storable:
            raise InputError(f"This {type(self).__name__} cannot be stored without pickle; save another type of model.")
        self.to_archive().write(path, details)

    @property
    def storable(self) -> bool:
        check_is_fitted(self)
        return self.spec().storable and all(member.storable for member in self.members_.values())

    def to_archive(self) -> Archive:
        check_is_fitted(self)
        settings = {name: value for name, value in self.get_params(deep=False).items() if name != "prior"}
        scaling = {f"scaler.{name}": array for name, array in asdict(self.scaler_).items()}
        columns = None if self.columns_ == self.features_ else self.columns_
        inputs = {"min_filled": self.min_filled_, "columns": columns, "named": self.named_}
        members = {name: member.to_archive() for name, member in self.members_.items()}
        state = self._state() | scaling | {f"inputs.{name}": value for name, value in inputs.items()}
        return Archive(self.spec().saved_as, settings, self.classes_.tolist(), self.features_, state, members)

    @classmethod
    def from_archive(cls, archive: Archive, members: dict[str, "Model"]) -> Self:
        model = cls(**archive.settings)
        state = dict(archive.state)
        model.scaler_ = Scaler(*(state.pop(f"scaler.{name}") for name in ("low", "high", "mean", "spread")))
        model.classes_, model.features_, model.members_ = np.array(archive.classes), archive.features, members
        model._set_columns(state.pop("inputs.columns") or archive.features, state.pop("inputs.named"))
        model.min_filled_ = state.pop("inputs.min_filled")
        model._restore(state)
        return model

    def _set_columns(self, columns: list[Any], named: bool) -> None:
        """`columns_` are all that the fit was given, and `features_` those of them that the model reads."""
        self.columns_, self.named_, self.n_features_in_ = columns, named, len(columns)
        self.__dict__.pop("feature_names_in_", None)
        if named and all(isinstance(name, str) for name in columns):
            self.feature_names_in_ = np.array(columns, object)

    def _learn_columns(self, X: Features) -> np.ndarray:
        if isinstance(X, pd.DataFrame):
            frame, named = X, True
        else:
            with as_input_error():
                values = validate_data(self, X, **NUMBERS)
            named = hasattr(self, "feature_names_in_")
            names = self.feature_names_in_ if named else [f"x{column}" for column in range(values.shape[1])]
            frame = pd.DataFrame(values, columns=names, copy=False)
        self._set_columns(frame.columns.tolist(), named)
        self.features_ = self._usable(self.columns_)
        if not self.features_:
            raise no_shared_gene("the prior") if self.columns_ else InputError("The table has no columns; give some.")
        return select(frame, self.features_)[0]

    def _values(self, X: Features, check_coverage: bool = True) -> np.ndarray:
        check_is_fitted(self)
        if not (self.named_ and isinstance(X, pd.DataFrame)):
            with as_input_error():
                X = pd.DataFrame(validate_data(self, X, reset=False, **NUMBERS), columns=self.columns_, copy=False)
        values, present = select(X, self.features_)
        if check_coverage:
            require_features(present, self._tables(), self.features_, X.index)
        return values

    def _fit_scaler(self, values: np.ndarray) -> Scaler:
        return Scaler.fit(values, flags=True)

    def _tables(self) -> Tables:
        """The positions in `features_` of each table that is enough for a call."""
        return [slice(None)]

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
