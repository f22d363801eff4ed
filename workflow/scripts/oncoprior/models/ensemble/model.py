"""Stacking of linear models and trees, over one or more tables."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from oncoprior.cohort.burden import BURDEN
from oncoprior.cohort.columns import columns_by_table, joined_name
from oncoprior.cohort.kinds import DEFAULT_KIND, table_kind
from oncoprior.cohort.splits import assign_folds
from oncoprior.errors import InputError
from oncoprior.models.archive import State
from oncoprior.models.base import Model, Rows
from oncoprior.models.boosting import XGBoost
from oncoprior.models.coverage import Tables
from oncoprior.models.ensemble import genome
from oncoprior.models.linear import Logistic
from oncoprior.models.mutations.linear import Drivers
from oncoprior.models.mutations.rates import Rates
from oncoprior.models.mutations.trees import DriverTrees
from oncoprior.models.stacking import Stacker, fit_stacker

# The power of the class shares that a call divides by. A power of 1 is Bayes-optimal for balanced accuracy.
_REBALANCE = {"balanced_accuracy": 1.0, "macro_f1": 0.5}
_MIN_LOCATED_GENES = 1000


@dataclass(eq=False, repr=False)
class Ensemble(Model):
    """Per table, a dense and a sparse logistic regression and boosted trees, pooled with calibrated weights.

    A table of mutations gets the three models of `models.mutations` instead, which allow for burden.

    The weights are fitted on inner out-of-fold predictions, once for each combination of tables that a patient may
    have. The members are then refitted on all rows, validation rows included.

    `tables` maps each table's name to its kind; several tables need columns named `table:feature`. `prior` holds the
    genes' positions, by which copy number is summarised. `metric` sets the rule that turns probabilities into calls.
    """

    prior: pd.DataFrame | None = None
    tables: dict[str, str] | None = None
    metric: str = "accuracy"
    inner_folds: int = 5
    seed: int = 0

    @property
    def optional_tables(self) -> bool:
        return True

    @property
    def _kinds(self) -> dict[str, str]:
        return self.tables or {"table": DEFAULT_KIND}

    def _tables(self) -> Tables:
        features = pd.Index(self.features_)
        return [features.get_indexer(list(own)) for own in columns_by_table(features, self._kinds).values()]

    def _families(self, table: str) -> dict[str, Model]:
        if table_kind(self._kinds[table]).has_burden:
            return {"drivers": Drivers(self.seed), "rates": Rates(self.seed), "trees": DriverTrees(self.seed)}
        return {
            "dense": Logistic(freedom=1, seed=self.seed),
            "sparse": Logistic(freedom=10, focus=3, seed=self.seed),
            "trees": XGBoost(rounds=180, feature_share=0.12, max_features=600, seed=self.seed),
        }

    def _fit(self, rows: Rows) -> None:
        self.shares_ = np.bincount(rows.labels) / len(rows.labels)
        self.bands_: dict[str, list[str | None]] = {}
        for table, columns in columns_by_table(self.features_, self._kinds).items():
            if table_kind(self._kinds[table]).along_genome and self.prior is not None:
                bands = genome.locate(list(columns.values()), self.prior)
                if sum(band is not None for band in bands) >= max(_MIN_LOCATED_GENES, len(bands) / 2):
                    self.bands_[table] = bands
        held_out, has = {}, {}
        for table, view, has[table] in self._views(rows.values):
            labels, groups = rows.labels[has[table]], rows.groups[has[table]]
            if len(set(labels)) < len(self.classes_):
                raise InputError(f"Table {table!r} has no training sample of some class; merge or drop that class.")
            fold_of = assign_folds(labels, groups, self.inner_folds, self.seed)
            members = {f"{table}/{family}": member for family, member in self._families(table).items()}
            for name, outputs in self._out_of_fold(members, view, labels, fold_of).items():
                held_out[name] = self._blank(len(rows.labels))
                held_out[name][has[table]] = outputs
                self.members_[name] = members[name].fit(view, labels, np.zeros(len(labels), bool))
        self.stackers_: dict[str, Stacker] = {}
        for tables, names in self._combinations():
            complete = np.all([has[table] for table in tables], axis=0)
            outputs = np.stack([held_out[name][complete] for name in names])
            self.stackers_["+".join(tables)] = fit_stacker(outputs, rows.labels[complete])

    def _out_of_fold(
        self, members: dict[str, Model], view: pd.DataFrame, labels: np.ndarray, fold_of: np.ndarray
    ) -> dict[str, np.ndarray]:
        outputs = {name: self._blank(len(labels)) for name in members}
        for fold in np.unique(fold_of):
            inside = fold_of != fold
            # A fold that holds a whole class stays undecided.
            if len(set(labels[inside])) == len(self.classes_):
                training, held = view[inside], view[~inside]
                for name, member in members.items():
                    member.fit(training, labels[inside], np.zeros(inside.sum(), bool))
                    outputs[name][~inside] = member.predict_proba(held, check_coverage=False)
        return outputs

    def _blank(self, samples: int) -> np.ndarray:
        return np.full((samples, len(self.classes_)), 1 / len(self.classes_))

    def _views(self, values: np.ndarray) -> Iterator[tuple[str, pd.DataFrame, np.ndarray]]:
        """Each table's name, what its members read, and which samples have it."""
        joined = pd.DataFrame(values, columns=self.features_, copy=False)
        for table, columns in columns_by_table(self.features_, self._kinds).items():
            view = joined if len(self._kinds) == 1 else joined[list(columns)]
            has = view.notna().any(axis=1).to_numpy()
            view = view if has.all() else view[has]
            if table in self.bands_ and has.any():
                view = genome.summarise(view.to_numpy(), self.bands_[table])
            yield table, view, has

    def _combinations(self) -> Iterator[tuple[tuple[str, ...], list[str]]]:
        for size in range(1, len(self._kinds) + 1):
            for tables in combinations(self._kinds, size):
                yield tables, [name for name in self.members_ if name.rpartition("/")[0] in tables]

    def _stackers_in_use(self, has: dict[str, np.ndarray]) -> Iterator[tuple[np.ndarray, list[str], Stacker]]:
        """The samples that have exactly some combination of tables, with its members and weights."""
        for tables, names in self._combinations():
            samples = np.all([present == (table in tables) for table, present in has.items()], axis=0)
            yield samples, names, self.stackers_["+".join(tables)]

    def _members_of(self, table: str) -> dict[str, Model]:
        return {name: member for name, member in self.members_.items() if name.rpartition("/")[0] == table}

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        outputs, has = {name: self._blank(len(values)) for name in self.members_}, {}
        for table, view, has[table] in self._views(values):
            for name, member in self._members_of(table).items() if len(view) else ():
                outputs[name][has[table]] = member.predict_proba(view, check_coverage=False)
        probabilities = np.tile(self.shares_, (len(values), 1))
        for samples, names, stacker in self._stackers_in_use(has):
            probabilities[samples] = stacker.combine(np.stack([outputs[name][samples] for name in names]))
        return probabilities

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        return (probabilities / self.shares_ ** _REBALANCE.get(self.metric, 0)).argmax(1)

    def _units(self, table: str) -> list[str]:
        """What each feature of a table's view is credited to: itself, or its region of the genome."""
        features = next(iter(self._members_of(table).values())).explained_units
        if table not in self.bands_:
            return [self._prefix(table) + BURDEN if feature == BURDEN else feature for feature in features]
        return [self._prefix(table) + genome.region_of(feature) for feature in features]

    def _prefix(self, table: str) -> str:
        return joined_name(table, "") if len(self._kinds) > 1 else ""

    @property
    def explained_units(self) -> list[str]:
        return list(dict.fromkeys(unit for table in self._kinds for unit in self._units(table)))

    def unit_members(self) -> dict[str, list[str]] | None:
        if not self.bands_:
            return None
        members = {unit: [unit] for unit in self.explained_units}
        for table, bands in self.bands_.items():
            columns = list(columns_by_table(self.features_, self._kinds)[table])
            members |= {self._prefix(table) + region: genes for region, genes in genome.regions(columns, bands).items()}
        return members

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        views = list(self._views(values))
        weight_of = {name: np.zeros((len(values), 1), np.float32) for name in self.members_}
        for samples, names, stacker in self._stackers_in_use({table: has for table, _, has in views}):
            for name, weight in zip(names, stacker.weights, strict=True):
                weight_of[name][samples] = weight
        parts = []
        for table, view, has in views:
            units = self._units(table)
            support = np.zeros((len(values), len(units)), np.float32)
            for name, member in self._members_of(table).items() if len(view) else ():
                support[has] += member.attribute(view, targets[has]).to_numpy() * weight_of[name][has]
            if table in self.bands_:
                support = pd.DataFrame(support.T).groupby(np.array(units), sort=False).sum().to_numpy().T
            parts.append(support)
        return np.concatenate(parts, axis=1)

    def _state(self) -> State:
        stackers = {tables: [part.tolist() for part in stacker] for tables, stacker in self.stackers_.items()}
        return {"shares": self.shares_, "bands": self.bands_, "pools": stackers}

    def _restore(self, state: State) -> None:
        self.shares_, self.bands_ = state["shares"], state["bands"]
        self.stackers_ = {tables: Stacker(*map(np.array, stacker)) for tables, stacker in state["pools"].items()}
