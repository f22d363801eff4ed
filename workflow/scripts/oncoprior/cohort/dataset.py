"""A task's tables side by side, with its target, groups and folds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from oncoprior.cohort.columns import columns_by_table, join_tables
from oncoprior.cohort.kinds import table_kind
from oncoprior.cohort.splits import TEST, VALIDATION
from oncoprior.cohort.targets import stored_target
from oncoprior.cohort.targets.outcome import Labels, Outcome
from oncoprior.errors import InputError
from oncoprior.storage import PathLike, read_by_sample, read_details, read_matrix

Sets = dict[str, list[str]]


@dataclass(frozen=True)
class Dataset:
    table: pd.DataFrame  # samples x features; with several tables, a column is named `table:feature`
    plan: pd.DataFrame  # for each sample its label, its group, and its role in each fold
    kinds: dict[str, str]  # by table
    measured: pd.DataFrame  # samples x tables: whether the table has the sample
    target: str  # what kind of thing the labels are

    @classmethod
    def load(
        cls,
        splits: PathLike,
        tables: Sequence[PathLike] = (),
        reads: Sequence[str] | None = None,
        given: Mapping[str, pd.DataFrame] | None = None,
    ) -> Self:
        """`tables` are the files of all the task's tables, and `reads` picks some. Those `given` need no file."""
        details, plan, given = read_details(splits), read_by_sample(splits), given or {}
        files, excluded = dict(zip(details["kinds"], tables, strict=False)), details["excluded"]
        kinds = {name: kind for name, kind in details["kinds"].items() if reads is None or name in reads}
        frames = {name: given[name] if name in given else read_matrix(files[name]) for name in kinds}
        if excluded:
            frames = {name: frame.drop(columns=excluded, errors="ignore") for name, frame in frames.items()}
        measured = pd.DataFrame({name: plan.index.isin(frame.index) for name, frame in frames.items()}, plan.index)
        return cls(join_tables(frames, plan.index), plan, kinds, measured, stored_target(details))

    @cached_property
    def features(self) -> pd.DataFrame:
        """For each column its `table`, its `name` there, and the `gene` by which priors know it, if they do."""
        parts = []
        for table, columns in columns_by_table(self.table.columns, self.kinds).items():
            names = pd.Series(columns, dtype=object)
            # A lone table of other features may have a network of its own.
            known = table_kind(self.kinds[table]).has_genes or len(self.kinds) == 1
            parts.append(pd.DataFrame({"table": table, "name": names, "gene": names if known else None}))
        return pd.concat(parts)

    @property
    def outcome(self) -> Outcome:
        return Outcome.of(self.target)

    @property
    def labels(self) -> Labels:
        return self.outcome.labels_in(self.plan)

    @property
    def groups(self) -> pd.Series:
        return self.plan["group"]

    def only(self, tables: Iterable[str]) -> Self:
        """What a model of those tables reads. A lone table has its plain column names."""
        wanted = set(tables)
        kinds = {name: kind for name, kind in self.kinds.items() if name in wanted}
        if kinds == self.kinds:
            return self
        own = self.features[self.features["table"].isin(wanted)]
        table = self.table[own.index].set_axis(own.index if len(kinds) > 1 else own["name"].tolist(), axis=1)
        return replace(self, table=table, kinds=kinds, measured=self.measured[list(kinds)])

    def subset(self, samples: pd.Index, columns: pd.Index) -> Self:
        table = self.table.loc[samples, columns]
        return replace(self, table=table, plan=self.plan.loc[samples], measured=self.measured.loc[samples])

    @property
    def unmeasured(self) -> pd.Index:
        """The samples that none of the tables has. The task's first table has them all."""
        return self.plan.index[~self.measured.any(axis=1)]

    def fitting_rows(self, fold: str) -> tuple[pd.DataFrame, Labels, np.ndarray, np.ndarray]:
        """Table, labels, validation marks and groups: the arguments of `Model.fit`, without the test rows."""
        offered = self.plan[self.plan[fold] != TEST]
        seen = offered.drop(self.unmeasured, errors="ignore")
        strata, noun = self.outcome.strata(self.labels), self.outcome.stratum.noun
        if lost := set(strata.loc[offered.index]) - set(strata.loc[seen.index]):
            raise InputError(
                f"Table {next(iter(self.kinds))!r} has no training sample of {noun} {min(lost)!r}; "
                f"{self.outcome.stratum.remedy}, or give the model another table."
            )
        table = self.table if len(seen) == len(self.plan) else self.table.loc[seen.index]
        return table, self.outcome.labels_in(seen), (seen[fold] == VALIDATION).to_numpy(), seen["group"].to_numpy()

    def test_rows(self, fold: str) -> tuple[pd.DataFrame, Labels]:
        tested = self.plan[fold] == TEST
        return self.table[tested], self.labels[tested]

    def gene_columns(self) -> Sets:
        """Each gene's columns, one for every gene table that measures it."""
        found: Sets = {}
        for column, gene in self.features["gene"].dropna().to_dict().items():
            found.setdefault(gene, []).append(column)
        return found

    def across_tables(self, priors: Iterable[Sets]) -> Iterable[Sets]:
        """With several tables, a complex reads its genes in all of them, and any other feature is a unit of its own."""
        if len(self.kinds) == 1:
            return priors
        columns_of = self.gene_columns()
        others = {column: [column] for column in self.features.index[self.features["gene"].isna()]}
        return (
            {name: [column for gene in genes for column in columns_of.get(gene, [])] for name, genes in sets.items()}
            | others
            for sets in priors
        )
