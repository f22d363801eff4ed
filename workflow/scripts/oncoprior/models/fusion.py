"""X2Graph's late fusion over knowledge bases."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from oncoprior.errors import InputError
from oncoprior.models.archive import State
from oncoprior.models.base import Model, Rows
from oncoprior.models.pooling import Pool, fit_pool
from oncoprior.models.scaling import Scaler


@dataclass(eq=False)
class LateFusion(Model):
    """Fits each model of `prior`, then a model x class matrix that weighs their outputs, on the validation rows."""

    prior: dict[str, Model] | None = None
    shrinkage: float = 10.0
    seed: int = 0
    class_balance: float = 0.6

    def weigh(self, probabilities: np.ndarray, labels: np.ndarray) -> Pool:
        """The weights for members x validation rows x classes."""
        return fit_pool(probabilities, labels, per_class=True, shrinkage=self.shrinkage, balance=self.class_balance)

    def adopt(self, members: dict[str, Model], pool: Pool) -> Self:
        """Become the fusion of models that were fitted elsewhere."""
        self.members_, self.pool_ = members, pool
        self.classes_ = next(iter(members.values())).classes_
        self.features_ = sorted({feature for member in members.values() for feature in member.features_})
        self.scaler_ = Scaler.fit(np.zeros((1, len(self.features_))))
        return self

    def _fit(self, rows: Rows) -> None:
        if not self.prior:
            raise InputError("Late fusion needs models to fuse; give them as prior={name: model}.")
        table, labels = self._frame(rows.values), self.classes_[rows.labels]
        for name, member in self.prior.items():
            self.members_[name] = clone(member).fit(table, labels, rows.validation, rows.groups)
        self.pool_ = self.weigh(self._outputs(rows.values[rows.judged]), rows.labels[rows.judged])

    def _frame(self, values: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(values, columns=self.features_, copy=False)

    def _outputs(self, values: np.ndarray) -> np.ndarray:
        return np.stack([member.predict_proba(self._frame(values)) for member in self.members_.values()])

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.pool_.combine(self._outputs(values))

    @property
    def explained_units(self) -> list[str]:
        return list(dict.fromkeys(unit for member in self.members_.values() for unit in member.explained_units))

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        units = self.explained_units
        support = np.zeros((len(values), len(units)), np.float32)
        for member, weights in zip(self.members_.values(), self.pool_.weights, strict=True):
            part = member.attribute(self._frame(values), self.classes_[targets]).reindex(columns=units, fill_value=0)
            support += part.to_numpy() * weights[targets, None]
        return support

    def _state(self) -> State:
        return self.pool_._asdict()

    def _restore(self, state: State) -> None:
        self.pool_ = Pool(**state)
