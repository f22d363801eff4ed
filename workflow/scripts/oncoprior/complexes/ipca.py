"""IPCA (Li et al., 2008): from each gene in no complex yet, grow a well-linked complex of diameter two."""

import numpy as np

from oncoprior.complexes.graph import (
    NO_GENE,
    Gene,
    Graph,
    Position,
    edge_weights,
    first_highest,
    flip,
    gene_weights,
    holds,
    neighbours,
)
from oncoprior.complexes.progress import gene_batches
from oncoprior.jit import compiled


def cluster(graph: Graph, progress: bool, link_share: float) -> list[np.ndarray]:
    degrees = np.diff(graph.starts)
    seeds = np.lexsort((-degrees, -gene_weights(graph, progress)))
    covered = degrees == 0
    complexes = []
    for first, last in gene_batches(len(seeds), "Clustering", progress):
        for seed in seeds[first:last]:
            if not covered[seed]:
                around, shared = edge_weights(graph, seed)
                members = np.sort(_grow(graph, seed, int(around[shared.argmax()]), link_share))
                covered[members] = True
                complexes.append(members)
    return complexes


@compiled
def _grow(graph: Graph, seed: Gene, partner: Gene, link_share: float) -> np.ndarray:
    genes, words = graph.bits.shape
    links, eligible, row = np.zeros(genes, Position), np.ones(genes, np.bool_), np.zeros(words, np.int64)
    members, refused, out_of_reach = np.empty(genes, Position), np.empty(genes, Position), np.empty(genes, Position)
    gene, size, refusals = seed, 0, 0
    while True:
        members[size], eligible[gene] = gene, False
        flip(row, members[size])
        size += 1
        for other in neighbours(graph, gene):
            links[other] += 1
        # A refused gene is worth another look only once a new member joins it to the one that it could not reach.
        own = graph.bits[gene]
        for index in range(refusals - 1, -1, -1):
            if holds(own, out_of_reach[index]) and holds(own, refused[index]):
                eligible[refused[index]] = True
                refusals -= 1
                refused[index], out_of_reach[index] = refused[refusals], out_of_reach[refusals]
        while True:
            gene = first_highest(links, eligible) if size > 1 else partner
            if gene == NO_GENE or links[gene] < link_share * size:
                return members[:size]
            far = _far_member(graph.bits, gene, members[:size], row, links)
            if far == NO_GENE:
                break
            refused[refusals], out_of_reach[refusals], eligible[gene] = gene, far, False
            refusals += 1


@compiled
def _far_member(bits: np.ndarray, gene: Gene, members: np.ndarray, row: np.ndarray, links: np.ndarray) -> Gene:
    """A member that the gene reaches neither directly nor through one other member, or NO_GENE."""
    own, unlinked = bits[gene], len(members) - links[gene]
    for member in members:
        # A member with as many links as the gene has non-neighbours must touch one of its neighbours.
        if links[member] >= unlinked or holds(own, member):
            continue
        between = 0
        for word in range(len(row)):
            between |= own[word] & row[word] & bits[member, word]
        if not between:
            return np.int64(member)
    return NO_GENE
