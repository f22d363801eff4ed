"""The surroundings of the top genes in a network."""

import networkx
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


def neighbourhood_graph(
    networks: dict[str, Network], importance: pd.Series, genes: int = 20, shown: int = 10
) -> networkx.Graph:
    """The top `genes` and their best-ranked neighbours, with all edges among them. `importance` runs from the top."""
    top = importance.index[importance > 0][:genes]
    near = neighbourhoods(networks, importance.index, len(top), shown)["neighbour"]
    graph = networkx.DiGraph() if networks and all(own.directed for own in networks.values()) else networkx.Graph()
    for gene in dict.fromkeys([*top, *near]):
        rank = importance.index.get_loc(gene) + 1
        graph.add_node(gene, name=gene, rank=rank, importance=float(importance[gene]), top=rank <= len(top))
    for name, network in networks.items():
        for ends in network.restrict(graph).to_networkx().edges:
            before = [graph.edges[ends]["networks"]] if graph.has_edge(*ends) else []
            graph.add_edge(*ends, networks=" ".join(dict.fromkeys([*before, name])))
    return graph
