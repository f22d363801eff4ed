"""The surroundings of the top genes in a network."""

import numpy as np
import pandas as pd

from oncoprior.knowledge.network import Network

COLUMNS = ["network", "gene", "degree", "neighbour", "neighbour_rank"]


def neighbourhoods(networks: dict[str, Network], ranking: pd.Index, genes: int = 6, shown: int = 6) -> pd.DataFrame:
    """For each of the top `genes`, its `shown` best-ranked neighbours in each network."""
    rows = []
    for name, network in networks.items():
        ranks = pd.Series(np.arange(1, len(ranking) + 1), ranking).reindex(network.genes)
        for position in ranks.index.get_indexer(ranking[:genes]):
            touching = network.edges[:, (network.edges == position).any(0)]
            around = ranks.iloc[np.setdiff1d(touching, position)].dropna()
            rows += [(name, network.genes[position], len(around), *near) for near in around.nsmallest(shown).items()]
    return pd.DataFrame(rows, columns=COLUMNS).astype({"degree": int, "neighbour_rank": int})
