"""X2Graph's late fusion, over knowledge bases or tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from oncoprior.cohort.columns import columns_by_table, joined_name
from oncoprior.cohort.splits import hold_out
from oncoprior.errors import InputError
from oncoprior.models import CLASS_BALANCE
from oncoprior.models.archive import State
from oncoprior.models.base import Model, Rows
from oncoprior.models.coverage import Tables
from oncoprior.models.scaling import Scaler
from oncoprior.models.stacking import Stacker, fit_stacker

# For patients who lack some tables: which members still have something to read, and their weights then.
Partial = list[tuple[list[bool], list[list[float]]]]


@dataclass(eq=False, repr=False)
class LateFusion(Model):
    """Fits each model of `prior`, then a model x class matrix that weighs their outputs, on the validation rows.

    `tables` gives the tables that each member reads, where they differ. Columns are then named `table:feature`, and
    there is a matrix for each combination of tables that a patient may have.
    """

    prior: dict[str, Model] | None = None
    shrinkage: float = 10.0
    seed: int = 0
    class_balance: float = CLASS_BALANCE
    tables: dict[str, list[str]] | None = None

    def weigh(self, names: Iterable[str], outputs: np.ndarray, labels: np.ndarray, present: np.ndarray) -> None:
        """Fit the weights to members x validation rows x classes. `present` is members x rows."""

        def weights(voting: np.ndarray) -> np.ndarray:
            rows, found = present[voting].all(0), np.zeros(outputs.shape[::2])
            found[voting] = 1 / voting.sum()
            if rows.any():
                own = outputs[voting][:, rows]
                found[voting] = fit_stacker(own, labels[rows], True, self.shrinkage, self.class_balance).weights
            return found

        self.weights_ = weights(np.ones(len(outputs), bool))
        self.partial_: Partial = [(some, weights(np.array(some)).tolist()) for some in self._subsets(list(names))]

    def combine(self, outputs: np.ndarray, present: np.ndarray) -> np.ndarray:
        """Members x samples x classes, to samples x classes."""
        fused = np.empty(outputs.shape[1:])
        for rows, weights in self._weights_in_use(present):
            fused[rows] = Stacker(weights, np.zeros(weights.shape[1])).combine(outputs[:, rows])
        return fused

    def adopt(self, members: dict[str, Model], weights: np.ndarray, partial: Partial) -> Self:
        """Become the fusion of models that were fitted elsewhere."""
        self.members_, self.weights_, self.partial_ = members, weights, partial
        self.classes_ = next(iter(members.values())).classes_
        read = {column for name, member in members.items() for column in self._joined(name, member.features_)}
        self.features_ = sorted(read)
        self._set_columns(self.features_, named=True)
        self.scaler_ = Scaler.fit(np.zeros((1, len(self.features_))))
        least = min(member.min_filled_.min(initial=0.5) for member in members.values())
        self.min_filled_ = np.full(len(self._tables()), least)
        return self

    @property
    def optional_tables(self) -> bool:
        """A member that reads several tables has not learnt to do without one."""
        return bool(self.tables and all(len(own) == 1 for own in self.tables.values()))

    @property
    def _table_names(self) -> list[str]:
        return list(dict.fromkeys(table for own in (self.tables or {}).values() for table in own))

    def _tables(self) -> Tables:
        if not self.tables:
            return super()._tables()
        features = pd.Index(self.features_)
        return [features.get_indexer(list(own)) for own in columns_by_table(features, self._table_names).values()]

    def _subsets(self, names: list[str]) -> list[list[bool]]:
        """Each set of members, short of all, that some of the tables leave with something to read."""
        tables, reads = self._table_names, self.tables or {}
        kept = (set(some) for size in range(1, len(tables)) for some in combinations(tables, size))
        found = dict.fromkeys(tuple(bool(some.intersection(reads[name])) for name in names) for some in kept)
        return [list(some) for some in found if not all(some)]

    def _weights_in_use(self, present: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        used = [(np.equal(some, present.T).all(1), np.array(weights)) for some, weights in self.partial_]
        others = ~np.any([np.zeros(present.shape[1], bool), *(rows for rows, _ in used)], axis=0)
        return [(others, self.weights_), *used]

    def _present(self, values: np.ndarray, names: Iterable[str]) -> np.ndarray:
        """Members x samples: whether the sample has a table that the member reads."""
        if not self.tables:
            return np.ones((len(list(names)), len(values)), bool)
        measured = ~np.isnan(values)
        has = {table: measured[:, own].any(1) for table, own in zip(self._table_names, self._tables(), strict=True)}
        return np.array([np.any([has[table] for table in self.tables[name]], axis=0) for name in names])

    def _lone_table(self, member: str) -> str | None:
        """The member's table, if it reads one of several, and so knows its columns by their plain names."""
        own = self.tables[member] if self.tables else []
        return own[0] if len(own) == 1 < len(self._table_names) else None

    def _joined(self, member: str, features: list[str]) -> list[str]:
        table = self._lone_table(member)
        return [joined_name(table, feature) for feature in features] if table else features

    def _view(self, member: str, values: np.ndarray, columns: list[str]) -> pd.DataFrame:
        frame = pd.DataFrame(values, columns=columns, copy=False)
        if not self.tables or len(self.tables[member]) == len(self._table_names):
            return frame
        by_table = columns_by_table(columns, self._table_names)
        own = {column: name for table in self.tables[member] for column, name in by_table[table].items()}
        return frame[list(own)].set_axis(list(own.values() if self._lone_table(member) else own), axis=1)

    def _fit(self, rows: Rows) -> None:
        assert self.prior
        # Weights that are fitted on a member's own training rows favour the member that memorises best.
        held = rows.validation if rows.validation.any() else hold_out(rows.labels, rows.groups, 0.2, self.seed)
        self.members_ = {name: self._fit_member(name, member, rows, held) for name, member in self.prior.items()}
        values = rows.values[held]
        self.weigh(self.prior, self._outputs(values), rows.labels[held], self._present(values, self.prior))
        if not rows.validation.any():
            self.members_ = {name: self._fit_member(name, m, rows, rows.validation) for name, m in self.prior.items()}

    def _usable(self, columns: list[str]) -> list[str]:
        """Only what some member reads counts towards the coverage."""
        if not self.prior:
            raise InputError("Late fusion needs models to fuse; give them as prior={name: model}.")
        if self.tables and self.tables.keys() != self.prior.keys():
            raise InputError(f"Late fusion's tables must have an entry for each of {', '.join(self.prior)}; give them.")
        if absent := [table for table, own in columns_by_table(columns, self._table_names).items() if not own]:
            raise InputError(f"The table has no column named {joined_name(absent[0], 'FEATURE')}; name its own so.")
        read: set[str] = set()
        for name, member in self.prior.items():
            offered = self._view(name, np.empty((0, len(columns))), columns).columns.tolist()
            read.update(self._joined(name, clone(member)._usable(offered)))
        return [column for column in columns if column in read]

    def _fit_member(self, name: str, member: Model, rows: Rows, held: np.ndarray) -> Model:
        """A copy of `member` that has not been trained on the `held` rows."""
        seen = self._present(rows.values, [name])[0]
        if member.spec().fits_validation_rows or not rows.validation.any():
            seen &= ~held
        if len(set(rows.labels[seen])) < len(self.classes_):
            raise InputError(f"Member {name!r} has no training sample of some class; merge or drop that class.")
        table, labels = self._view(name, rows.values[seen], self.features_), self.classes_[rows.labels[seen]]
        return clone(member).fit(table, labels, held[seen], rows.groups[seen])

    def _outputs(self, values: np.ndarray) -> np.ndarray:
        return np.stack(
            [
                member.predict_proba(self._view(name, values, self.features_), check_coverage=False)
                for name, member in self.members_.items()
            ]
        )

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        return self.combine(self._outputs(values), self._present(values, self.members_))

    @property
    def explained_units(self) -> list[str]:
        units = (unit for name, member in self.members_.items() for unit in self._joined(name, member.explained_units))
        return list(dict.fromkeys(units))

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        units, present = pd.Index(self.explained_units), self._present(values, self.members_)
        weight_of = np.zeros(present.shape)
        for rows, weights in self._weights_in_use(present):
            weight_of[:, rows] = weights[:, targets[rows]]
        support = np.zeros((len(values), len(units)), np.float32)
        for (name, member), has, weight in zip(self.members_.items(), present, weight_of, strict=True):
            if has.any():
                part = member.attribute(self._view(name, values[has], self.features_), self.classes_[targets[has]])
                cells = np.ix_(has, units.get_indexer(self._joined(name, member.explained_units)))
                support[cells] += part.to_numpy() * weight[has, None]
        return support

    def _state(self) -> State:
        return {"weights": self.weights_, "partial": self.partial_}

    def _restore(self, state: State) -> None:
        self.weights_, self.partial_ = state["weights"], state.get("partial", [])
