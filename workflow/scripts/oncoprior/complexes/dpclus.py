"""DPClus (Altaf-Ul-Amin et al., 2006): grow a dense complex, let it overlap others, take it out, and repeat."""

from typing import NamedTuple

import numpy as np

from oncoprior.complexes.graph import Gene, Graph, Position, count_links, flip, gene_weights, holds, neighbours
from oncoprior.complexes.progress import gene_bar
from oncoprior.jit import compiled


class _Remaining(NamedTuple):
    """The network of the genes that are in no complex yet."""

    row: np.ndarray
    weights: np.ndarray
    degrees: np.ndarray


class _Growth(NamedTuple):
    """The complex in hand, as seen from every gene."""

    inside: np.ndarray
    links: np.ndarray
    link_weights: np.ndarray
    anchor: np.ndarray  # the member that the gene was last linked to


def cluster(graph: Graph, progress: bool, density: float, cluster_property: float) -> list[np.ndarray]:
    size, words = graph.bits.shape
    remaining = _Remaining(np.full(words, -1), gene_weights(graph, progress), np.diff(graph.starts))
    complexes = []
    with gene_bar(size, "Clustering", progress) as bar:
        while remaining.degrees.any():
            seed = int((remaining.weights if remaining.weights.any() else remaining.degrees).argmax())
            growth = _Growth(np.zeros(size, bool), *np.zeros((3, size), np.int64))
            frontier, members, edges = _grow(graph, remaining, growth, seed, density, cluster_property)
            bonus = np.zeros(len(frontier), np.int64)
            links = growth.links[frontier]
            if len(frontier) and links.max() == 1:
                bonus = _promise(graph, growth, frontier)
                order = np.lexsort((frontier, -bonus))
            else:
                order = np.lexsort((frontier, -growth.link_weights[frontier], -links))
            floors = np.where(bonus[order] > 0, cluster_property / 2, cluster_property)
            _overlap(graph, remaining, growth, frontier[order], floors, members, edges, density)
            complexes.append(np.flatnonzero(growth.inside))
            bar.update(_take_out(graph, remaining, complexes[-1]))
        bar.update(size - bar.n)
    return complexes


@compiled
def _admits(members: int, edges: int, links: int, min_density: float, min_property: float) -> bool:
    density = 2.0 * (edges + links) / (members * (members + 1))
    return density >= min_density and links / density / (members + 1) >= min_property


@compiled
def _shared(graph: Graph, remaining: _Remaining, gene: Gene) -> tuple[np.ndarray, np.ndarray]:
    """The gene's remaining neighbours, and how many remaining neighbours it shares with each."""
    around, count = np.empty(remaining.degrees[gene], Position), 0
    row = np.empty(len(remaining.row), np.int64)
    for word in range(len(row)):
        row[word] = graph.bits[gene, word] & remaining.row[word]
    for other in neighbours(graph, gene):
        if holds(row, other):
            around[count] = other
            count += 1
    shared = np.empty(count, np.int64)
    count_links(graph.bits, around, row, shared)
    return around, shared


@compiled
def _promise(graph: Graph, growth: _Growth, candidates: np.ndarray) -> np.ndarray:
    """Tells apart candidates with one link each: their links to one another, less their member's in the complex."""
    row, promise = np.empty(graph.bits.shape[1], np.int64), np.empty(len(candidates), np.int64)
    row[:] = 0
    for gene in candidates:
        flip(row, gene)
    count_links(graph.bits, candidates, row, promise)
    for index in range(len(candidates)):
        promise[index] -= growth.links[growth.anchor[candidates[index]]]
    return promise


@compiled
def _grow(
    graph: Graph, remaining: _Remaining, growth: _Growth, seed: Gene, density: float, cluster_property: float
) -> tuple[np.ndarray, int, int]:
    """Grow through remaining genes. Returns all outside neighbours, and the counts of members and edges."""
    inside, links, link_weights, anchor = growth
    # Candidates fill the buffer from the front, and neighbours that are already in a complex from the back.
    frontier = np.empty(len(inside), Position)
    candidates, taken = 0, len(frontier)
    gene, members, edges = seed, 0, 0
    while True:
        inside[gene], members, edges = True, members + 1, edges + links[gene]
        for other in neighbours(graph, gene):
            if not links[other] and not inside[other]:
                if holds(remaining.row, other):
                    frontier[candidates] = other
                    candidates += 1
                else:
                    taken -= 1
                    frontier[taken] = other
            links[other] += 1
            anchor[other] = gene
        around, shared = _shared(graph, remaining, gene)
        for index in range(len(around)):
            link_weights[around[index]] += shared[index]
        if not candidates:
            break
        best, floor = _best(frontier[:candidates], links, link_weights), cluster_property
        if members > 1 and links[frontier[best]] == 1:
            promise = _promise(graph, growth, frontier[:candidates])
            for index in range(candidates):
                lead = promise[index] - promise[best]
                if lead > 0 or (lead == 0 and frontier[index] < frontier[best]):
                    best = index
            floor = cluster_property / 2 if promise[best] > 0 else cluster_property
        gene = np.int64(frontier[best])
        if not _admits(members, edges, links[gene], density, floor):
            break
        candidates -= 1
        frontier[best] = frontier[candidates]
    for index in range(taken, len(frontier)):
        frontier[candidates] = frontier[index]
        candidates += 1
    return frontier[:candidates], members, edges


@compiled
def _best(candidates: np.ndarray, links: np.ndarray, link_weights: np.ndarray) -> int:
    """The place of the candidate with most links, then most weight on them, then the first name."""
    best, best_key = 0, -1
    for index in range(len(candidates)):
        gene = candidates[index]
        # Within the limit on genes, the weights stay under 2^32.
        key = (links[gene] << 32) | link_weights[gene]
        if key > best_key or (key == best_key and gene < candidates[best]):
            best, best_key = index, key
    return best


@compiled
def _overlap(
    graph: Graph,
    remaining: _Remaining,
    growth: _Growth,
    ranked: np.ndarray,
    floors: np.ndarray,
    members: int,
    edges: int,
    density: float,
) -> None:
    """Offer a place once to each neighbour, whether or not it is already in a complex."""
    inside, links, _, _ = growth
    for index in range(len(ranked)):
        gene = ranked[index]
        if _admits(members, edges, links[gene], density, floors[index]):
            inside[gene], members, edges = True, members + 1, edges + links[gene]
            # As in the GINCCo authors' library, new links count here only between two remaining genes.
            if holds(remaining.row, gene):
                for other in neighbours(graph, np.int64(gene)):
                    links[other] += holds(remaining.row, other)


@compiled
def _take_out(graph: Graph, remaining: _Remaining, genes: np.ndarray) -> int:
    """Remove the genes that still remain, and return how many they were."""
    row, weights, degrees = remaining
    count = 0
    for gene in genes:
        if holds(row, Position(gene)):
            around, shared = _shared(graph, remaining, gene)
            for index in range(len(around)):
                # A lost triangle weighed on two of the neighbour's edges.
                weights[around[index]] -= 2 * shared[index]
                degrees[around[index]] -= 1
            flip(row, Position(gene))
            weights[gene] = degrees[gene] = 0
            count += 1
    return count
