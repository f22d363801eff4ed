"""One network from one or more knowledge bases."""

import numpy as np
import pandas as pd
from scipy import sparse

from oncoprior.knowledge.network import Network


def merge(networks: list[Network], genes: list[str]) -> tuple[Network, np.ndarray]:
    """The union of `networks` on the sorted `genes`, and which of them hold each edge (edges x networks).

    The union is directed if any of them is.
    """
    directed = any(network.directed for network in networks)
    index, shape = pd.Index(genes), (len(genes), len(genes))
    flags = sparse.csr_array(shape, dtype=np.int64)
    for bit, network in enumerate(networks):
        ends = index.get_indexer(network.genes)[network.arcs() if directed else network.edges]
        ends = ends[:, (ends >= 0).all(0)]
        flags = flags + sparse.csr_array((np.full(ends.shape[1], 1 << bit), tuple(ends)), shape=shape)
    union = flags.tocoo()
    membership = (union.data[:, None] >> np.arange(len(networks)) & 1).astype(bool)
    return Network(np.array(genes, object), np.array(union.coords, np.int32), directed), membership
