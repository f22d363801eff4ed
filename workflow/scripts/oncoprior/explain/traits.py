"""What makes a unit likely to matter before any label is seen: its size, its neighbours, its table and its length."""

import numpy as np
import pandas as pd

from oncoprior.cohort.dataset import Dataset
from oncoprior.cohort.kinds import table_kind
from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.network import Network

_DRIVERS = 20


def unit_sizes(members: GeneSets | None, networks: dict[str, Network]) -> pd.Series | None:
    """Each complex's genes, or each gene's distinct neighbours in any of the networks."""
    if members is not None:
        return pd.Series({name: len(genes) for name, genes in members.items()})
    if not networks:
        return None
    genes = np.unique(np.concatenate([network.genes for network in networks.values()]))
    edges = [pd.Index(genes).get_indexer(network.genes)[network.edges] for network in networks.values()]
    return Network.from_positions(genes, *np.concatenate(edges, axis=1)).degrees()


def call_counts(data: Dataset) -> pd.Series | None:
    """In how many tumours each column of mutations is changed. This stands for the gene's length and its mutability."""
    tables = [name for name, kind in data.kinds.items() if table_kind(kind).has_burden]
    return data.table.sum()[data.features["table"].isin(tables)] if tables else None


def unit_traits(
    members: GeneSets, networks: dict[str, Network], table_of: dict[str, str], calls: pd.Series | None = None
) -> pd.DataFrame:
    """Units x traits. Networks count apart, since a fusion gives most to the genes of its smallest one."""
    columns = pd.Series(members).explode()
    traits = pd.get_dummies(columns.map(table_of), "table").groupby(level=0, sort=False).mean()
    traits["size"] = np.log1p(columns.groupby(level=0).size())
    if calls is not None:
        # The few most mutated genes are mostly drivers, which would otherwise set their own expectation.
        capped = calls.clip(upper=calls.nlargest(_DRIVERS).min() if len(calls) > 10 * _DRIVERS else None)
        traits["calls"] = np.log1p(columns.map(capped).astype(float).groupby(level=0).sum())
    for name, network in networks.items():
        degrees = network.degrees().reindex(traits.index)
        traits[f"in {name}"], traits[f"degree in {name}"] = degrees.notna(), np.log1p(degrees.fillna(0))
    return traits
