"""X2Graph's late fusion over knowledge bases."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from oncoprior.cohort.splits import hold_out
from oncoprior.errors import InputError
from oncoprior.models.archive import State
from oncoprior.models.base import Model, Rows
from oncoprior.models.scaling import Scaler
from oncoprior.models.stacking import Stacker, fit_stacker


@dataclass(eq=False, repr=False)
class LateFusion(Model):
    """Fits each model of `prior`, then a model x class matrix that weighs their outputs, on the validation rows."""

    prior: dict[str, Model] | None = None
    shrinkage: float = 10.0
    seed: int = 0
    class_balance: float = 0.6
    fits_validation_rows: ClassVar[bool] = True

    def weigh(self, probabilities: np.ndarray, labels: np.ndarray) -> Stacker:
        """The weights for members x validation rows x classes."""
        return fit_stacker(probabilities, labels, per_class=True, shrinkage=self.shrinkage, balance=self.class_balance)

    def adopt(self, members: dict[str, Model], stacker: Stacker) -> Self:
        """Become the fusion of models that were fitted elsewhere."""
        self.members_, self.stacker_ = members, stacker
        self.classes_ = next(iter(members.values())).classes_
        self.features_ = sorted({feature for member in members.values() for feature in member.features_})
        self._set_columns(self.features_, named=True)
        self.scaler_ = Scaler.fit(np.zeros((1, len(self.features_))))
        self.min_filled_ = np.array([min(member.min_filled_.min(initial=0.5) for member in members.values())])
        return self

    def _fit(self, rows: Rows) -> None:
        assert self.prior
        # Weights that are fitted on a member's own training rows favour the member that memorises best.
        held = rows.validation if rows.validation.any() else hold_out(rows.labels, rows.groups, 0.2, self.seed)
        self.members_ = {name: self._fit_member(member, rows, held) for name, member in self.prior.items()}
        self.stacker_ = self.weigh(self._outputs(rows.values[held]), rows.labels[held])
        if not rows.validation.any():
            self.members_ = {name: self._fit_member(each, rows, rows.validation) for name, each in self.prior.items()}

    def _usable(self, columns: list[str]) -> list[str]:
        """Only what some member reads counts towards the coverage."""
        if not self.prior:
            raise InputError("Late fusion needs models to fuse; give them as prior={name: model}.")
        read = {feature for member in self.prior.values() for feature in clone(member)._usable(columns)}
        return [column for column in columns if column in read]

    def _fit_member(self, member: Model, rows: Rows, held: np.ndarray) -> Model:
        """A copy of `member` that has not been trained on the `held` rows."""
        seen = ~held if member.fits_validation_rows or not rows.validation.any() else slice(None)
        table, labels = self._frame(rows.values[seen]), self.classes_[rows.labels[seen]]
        return clone(member).fit(table, labels, held[seen], rows.groups[seen])

    def _frame(self, values: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(values, columns=self.features_, copy=False)

    def _outputs(self, values: np.ndarray) -> np.ndarray:
        table = self._frame(values)
        return np.stack([member.predict_proba(table, check_coverage=False) for member in self.members_.values()])

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.stacker_.combine(self._outputs(values))

    @property
    def explained_units(self) -> list[str]:
        return list(dict.fromkeys(unit for member in self.members_.values() for unit in member.explained_units))

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        units = self.explained_units
        support = np.zeros((len(values), len(units)), np.float32)
        for member, weights in zip(self.members_.values(), self.stacker_.weights, strict=True):
            part = member.attribute(self._frame(values), self.classes_[targets]).reindex(columns=units, fill_value=0)
            support += part.to_numpy() * weights[targets, None]
        return support

    def _state(self) -> State:
        return self.stacker_._asdict()

    def _restore(self, state: State) -> None:
        self.stacker_ = Stacker(**state)
