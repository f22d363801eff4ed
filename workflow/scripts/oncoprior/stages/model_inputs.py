"""A task's rows and a model's prior, read back for a job that fits or applies the model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from oncoprior.cohort.columns import columns_by_table, joined_name
from oncoprior.cohort.dataset import Dataset
from oncoprior.graphs import StoredGraphs
from oncoprior.knowledge.gene_sets import load_sets
from oncoprior.knowledge.network import Network
from oncoprior.sources.gene_names import GeneNames


def load_dataset(
    splits: str, tables: Sequence[str] = (), graphs: Sequence[str] = (), reads: Sequence[str] | None = None
) -> Dataset:
    """The task's tables, or those that a model `reads`. A table whose graphs are given comes from those."""
    given: dict[str, pd.DataFrame] = {}
    for stored in _stored(graphs):
        frame, before = stored.to_frame(), given.get(stored.table)
        given[stored.table] = frame if before is None else before.join(frame[frame.columns.difference(before.columns)])
    return Dataset.load(splits, tables, reads, given)


def load_prior(
    data: Dataset,
    graphs: Sequence[str] = (),
    networks: Sequence[str] = (),
    complexes: str | None = None,
    gene_names: str | None = None,
) -> dict[str, Any]:
    """A model's `prior` argument, if it has one."""
    if loaded := [stored.network for stored in _stored(graphs)] or [Network.load(path) for path in networks]:
        return {"prior": loaded if len(loaded) > 1 else loaded[0]}
    if complexes:
        return {"prior": next(iter(data.across_tables([load_sets(complexes)])))}
    return {"prior": GeneNames.load(gene_names).positions()} if gene_names else {}


def on_columns(networks: dict[str, Network], data: Dataset) -> dict[str, Network]:
    """With several tables, each network is named `table:network`, and its genes become that table's columns."""
    if len(data.kinds) == 1:
        return networks
    return {
        name: replace(
            networks[name], genes=np.array([joined_name(table, gene) for gene in networks[name].genes], object)
        )
        for table, names in columns_by_table(networks, data.kinds).items()
        for name in names
    }


def _stored(graphs: Sequence[str]) -> list[StoredGraphs]:
    """`graphs` holds the edges and the nodes of each network in turn."""
    return [StoredGraphs(edges, nodes) for edges, nodes in zip(graphs[::2], graphs[1::2], strict=True)]
