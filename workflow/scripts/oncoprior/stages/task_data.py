"""A task's rows and priors, read back for a job that fits or applies a model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from oncoprior.cohort.columns import columns_by_table, join_tables
from oncoprior.cohort.splits import TEST, VALIDATION
from oncoprior.graphs import StoredGraphs
from oncoprior.knowledge.gene_sets import GeneSets, load_sets
from oncoprior.knowledge.network import Network
from oncoprior.sources.gene_names import GeneNames
from oncoprior.storage import read_by_sample, read_details, read_matrix


@dataclass
class TaskData:
    table: pd.DataFrame
    plan: pd.DataFrame
    kinds: dict[str, str]

    @classmethod
    def load(cls, splits: str, tables: Sequence[str] = (), graphs: Sequence[str] = ()) -> Self:
        """From the task's tables, or from the stored graphs of its first table."""
        details, plan = read_details(splits), read_by_sample(splits)
        frames = [StoredGraphs(*graphs).to_frame()] if graphs else map(read_matrix, tables)
        kept = {
            name: frame.drop(columns=details["excluded"], errors="ignore") if details["excluded"] else frame
            for name, frame in zip(details["kinds"], frames, strict=False)
        }
        return cls(join_tables(kept, plan.index), plan, {name: details["kinds"][name] for name in kept})

    def first_table(self) -> "TaskData":
        """The first table alone, under its plain column names: what a model over a network reads."""
        name, columns = next(iter(columns_by_table(self.table.columns, self.kinds).items()))
        table = self.table if len(self.kinds) == 1 else self.table[list(columns)].rename(columns=columns)
        return TaskData(table, self.plan, {name: self.kinds[name]})

    def fitting_rows(self, fold: str) -> tuple[pd.DataFrame, pd.Series, np.ndarray, np.ndarray]:
        """Table, labels, validation marks and groups: the arguments of `Model.fit`, without the test rows."""
        seen = self.plan[self.plan[fold] != TEST]
        table = self.table if len(seen) == len(self.plan) else self.table.loc[seen.index]
        return table, seen["label"], (seen[fold] == VALIDATION).to_numpy(), seen["group"].to_numpy()

    def test_rows(self, fold: str) -> tuple[pd.DataFrame, pd.Series]:
        tested = self.plan[fold] == TEST
        return self.table[tested], self.plan["label"][tested]

    def gene_columns(self) -> dict[str, list[str]]:
        """Each gene's columns, one for every gene table that measures it."""
        found: dict[str, list[str]] = {}
        for table, columns in columns_by_table(self.table.columns, self.kinds).items():
            for column, gene in columns.items() if self.kinds[table] != "features" or len(self.kinds) == 1 else ():
                found.setdefault(gene, []).append(column)
        return found

    def across_tables(self, priors: Iterable[GeneSets]) -> Iterable[GeneSets]:
        """With several tables, a complex reads its genes in all of them, and any other feature is a unit of its own."""
        if len(self.kinds) == 1:
            return priors
        columns_of = self.gene_columns()
        measured = {column for columns in columns_of.values() for column in columns}
        others = {column: [column] for column in self.table if column not in measured}
        return (
            {name: [column for gene in genes for column in columns_of.get(gene, [])] for name, genes in sets.items()}
            | others
            for sets in priors
        )


def with_prior(
    data: TaskData,
    networks: Sequence[str] = (),
    complexes: str | None = None,
    gene_names: str | None = None,
) -> tuple[TaskData, dict[str, Any]]:
    """What a model reads, and its `prior` argument, if it has one."""
    if networks:
        loaded = [Network.load(path) for path in networks]
        return data.first_table(), {"prior": loaded if len(loaded) > 1 else loaded[0]}
    if complexes:
        return data, {"prior": next(iter(data.across_tables([load_sets(complexes)])))}
    return data, {"prior": GeneNames.load(gene_names).positions()} if gene_names else {}
