"""A network on the columns of a table."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from oncoprior.errors import InputError
from oncoprior.knowledge.network import Network
from oncoprior.sources.cells import few
from oncoprior.sources.gene_names import tidy


def expand_to_columns(network: Network, columns: Iterable[str]) -> Network:
    """The network on a table's columns, matched whatever their case. `name=level` columns take their field's edges."""
    columns = np.array(sorted(set(columns)), object)
    exact = {gene: position for position, gene in enumerate(network.genes)}
    folded = defaultdict(list)
    for gene, position in exact.items():
        folded[tidy(gene)].append(position)
    nodes, owners = [], []
    for number, column in enumerate(columns):
        fields = [column, *(column[:cut] for cut in range(len(column) - 1, 0, -1) if column[cut] == "=")]
        for field in fields:
            matches = [exact[field]] if field in exact else folded.get(tidy(field), [])
            nodes += matches
            owners += [number] * len(matches)
    if not nodes:
        raise InputError(
            f"The network ({few(network.genes)}) shares no name with the table ({few(columns)}); "
            "use the same kind of names in both, or give a gene table that links them."
        )
    shared, positions = np.unique(owners, return_inverse=True)
    shape = (len(network.genes), len(shared))
    spread = sparse.csr_array((np.ones(len(nodes), bool), (nodes, positions)), shape=shape)
    edges = sparse.csr_array((np.ones(network.edge_count, bool), tuple(network.edges)), shape=(shape[0],) * 2)
    first, second = (spread.T @ edges @ spread).tocoo().coords
    return Network.from_positions(columns[shared], first, second, network.directed)
