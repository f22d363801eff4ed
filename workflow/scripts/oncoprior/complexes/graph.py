"""An undirected network as the clustering kernels read it, and the counting that they share.

A set of genes is a row of bits, so the neighbours that two genes share are an AND and a popcount.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from oncoprior.complexes.progress import gene_batches
from oncoprior.jit import compiled
from oncoprior.knowledge.network import Network

# Unsigned positions spare numba its check for negative indices, and 16 bits halve the memory traffic.
Position = np.uint16
Gene = int | np.integer
NO_GENE = 0xFFFF


class Graph(NamedTuple):
    bits: np.ndarray  # int64, a row of bits per gene
    starts: np.ndarray  # where each gene's neighbours begin in `targets`
    targets: np.ndarray


def pack(network: Network) -> Graph:
    size = len(network.genes)
    starts = np.zeros(size + 1, np.int64)
    np.cumsum(network.degrees().to_numpy(), out=starts[1:])
    graph = Graph(np.zeros((size, -(-size // 64)), np.int64), starts, np.empty(starts[-1], Position))
    _fill(graph, network.edges.astype(Position, order="C"), starts.copy())
    return graph


@compiled
def _fill(graph: Graph, edges: np.ndarray, ends: np.ndarray) -> None:
    bits, _, targets = graph
    # Edges come sorted with the smaller end first, so each gene's neighbours end up sorted too.
    for edge in range(edges.shape[1]):
        for side in range(2):
            gene, other = edges[side, edge], edges[1 - side, edge]
            bits[gene, other >> 6] |= 1 << (other & 63)
            targets[ends[gene]] = other
            ends[gene] += 1


@intrinsic
def popcount(typing_context: Any, word: Any = None) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@compiled
def neighbours(graph: Graph, gene: Gene) -> np.ndarray:
    return graph.targets[graph.starts[gene] : graph.starts[gene + 1]]


@compiled
def holds(row: np.ndarray, gene: Gene) -> int:
    return (row[gene >> 6] >> (gene & 63)) & 1


@compiled
def flip(row: np.ndarray, gene: Gene) -> None:
    row[gene >> 6] ^= 1 << (gene & 63)


@compiled
def count_links(bits: np.ndarray, genes: np.ndarray, into: np.ndarray, counts: np.ndarray) -> None:
    """Fill the start of `counts` with the number of neighbours that each of `genes` has in the bit row `into`."""
    for index in range(len(genes)):
        gene, count = genes[index], 0
        for word in range(len(into)):
            count += popcount(bits[gene, word] & into[word])
        counts[index] = count


def edge_weights(graph: Graph, gene: Gene) -> tuple[np.ndarray, np.ndarray]:
    """The gene's neighbours, and how many neighbours it shares with each."""
    around = neighbours(graph, gene)
    shared = np.empty(len(around), np.int64)
    count_links(graph.bits, around, graph.bits[gene], shared)
    return around, shared


def gene_weights(graph: Graph, progress: bool) -> np.ndarray:
    """The sum of each gene's edge weights."""
    weights = np.zeros(len(graph.bits), np.int64)
    for first, last in gene_batches(len(weights), "Weighing", progress):
        _weigh_edges(graph, first, last, weights)
    return weights


@compiled
def _weigh_edges(graph: Graph, first: int, last: int, weights: np.ndarray) -> None:
    shared = np.empty(len(weights), np.int64)
    for gene in range(first, last):
        around = neighbours(graph, gene)
        earlier = 0
        while earlier < len(around) and around[earlier] < gene:
            earlier += 1
        count_links(graph.bits, around[:earlier], graph.bits[gene], shared)
        for index in range(earlier):
            weights[gene] += shared[index]
            weights[around[index]] += shared[index]


@compiled
def first_highest(values: np.ndarray, eligible: np.ndarray) -> Gene:
    """The first position of the highest eligible 16-bit value, or NO_GENE if none is eligible."""
    # With value and position in one key this is a plain maximum, which compiles to vector instructions.
    best = np.uint32(0)
    for index in range(len(values)):
        key = (np.uint32(values[index]) << 16) | np.uint32(0xFFFF - index)
        best = max(best, np.uint32(key * eligible[index]))
    return 0xFFFF - (best & 0xFFFF)
