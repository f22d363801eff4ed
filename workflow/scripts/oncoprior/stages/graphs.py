"""Each patient's graph over one knowledge base."""

from oncoprior.graphs import write_graphs
from oncoprior.knowledge.network import Network
from oncoprior.storage import read_matrix


def store_graphs(table: str, network: str, prune: bool, edges: str, nodes: str, name: str) -> None:
    write_graphs(read_matrix(table), Network.load(network), prune, edges, nodes, name)
