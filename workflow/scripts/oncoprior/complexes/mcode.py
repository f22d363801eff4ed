"""MCODE (Bader and Hogue, 2003): flood outwards from the genes with the densest neighbourhoods."""

import numpy as np

from oncoprior.complexes.graph import Graph, Position, count_links, flip, holds, neighbours
from oncoprior.complexes.progress import gene_batches
from oncoprior.jit import compiled


def cluster(graph: Graph, progress: bool, weight_threshold: float) -> list[np.ndarray]:
    weights = np.ones(len(graph.bits))
    for first, last in gene_batches(len(weights), "Weighing", progress):
        _weigh(graph, first, last, weights)
    floods = _flood(graph, weights, np.argsort(-weights, kind="stable"), 1 - weight_threshold)
    _keep_two_cores(graph, floods)
    kept = np.flatnonzero(floods)
    kept = kept[np.argsort(floods[kept], kind="stable")]
    return np.split(kept, np.flatnonzero(np.diff(floods[kept])) + 1) if len(kept) else []


@compiled
def _weigh(graph: Graph, first: int, last: int, weights: np.ndarray) -> None:
    """k x edges / genes^2 of the highest k-core of each closed neighbourhood.

    The gene itself links to all the others, so the search leaves it out and adds it back at the end.
    """
    bits = graph.bits
    core, trial = np.empty(len(bits), Position), np.empty(len(bits), Position)
    degrees, trial_degrees = np.empty(len(bits), np.int64), np.empty(len(bits), np.int64)
    dropped, row = np.empty(len(bits), Position), np.empty(bits.shape[1], np.int64)
    for gene in range(first, last):
        around = neighbours(graph, gene)
        size = len(around)
        if size < 2:
            continue
        count_links(bits, around, bits[gene], degrees)
        for index in range(size):
            core[index] = around[index]
        # Bisect on k. A k-core that exists holds all higher ones, so the search goes on inside it.
        low, high = 0, size - 1
        while low < high:
            k = (low + high + 1) // 2
            for index in range(size):
                trial[index], trial_degrees[index] = core[index], degrees[index]
            left = _peel(bits, trial[:size], trial_degrees, k, dropped, row)
            if left:
                core, trial, degrees, trial_degrees = trial, core, trial_degrees, degrees
                size, low, high = left, left, min(high, left - 1)
                for index in range(size):
                    low = min(low, degrees[index])
            else:
                high = k - 1
        arcs = 2 * size
        for index in range(size):
            arcs += degrees[index]
        weights[gene] = (low + 1) * (arcs / (2.0 * (size + 1) ** 2))


@compiled
def _peel(
    bits: np.ndarray, genes: np.ndarray, degrees: np.ndarray, k: int, dropped: np.ndarray, row: np.ndarray
) -> int:
    """Move the k-core of `genes` and its degrees to the front, and return its size. The rest is scratch space."""
    size = len(genes)
    while True:
        kept = lost = 0
        for index in range(size):
            gene, degree = genes[index], degrees[index]
            genes[kept], degrees[kept], dropped[lost] = gene, degree, gene
            kept += degree >= k
            lost += degree < k
        size = kept
        if size <= k:
            return 0
        if not lost:
            return size
        # Counting afresh costs about as much as taking away one gene per eight words of a row.
        if 8 * lost > len(row):
            for word in range(len(row)):
                row[word] = 0
            for index in range(size):
                flip(row, genes[index])
            count_links(bits, genes[:size], row, degrees)
        else:
            for gene in dropped[:lost]:
                gone = bits[gene]
                for index in range(size):
                    degrees[index] -= holds(gone, genes[index])


@compiled
def _flood(graph: Graph, weights: np.ndarray, seeds: np.ndarray, share: float) -> np.ndarray:
    """Number each gene, from 1, by the first seed that reaches it through genes above `share` of its weight."""
    floods, queue = np.empty(len(weights), np.int64), np.empty(len(weights), np.int64)
    floods[:] = 0
    for rank in range(len(seeds)):
        seed = seeds[rank]
        if floods[seed]:
            continue
        floods[seed], queue[0], waiting = rank + 1, seed, 1
        while waiting:
            waiting -= 1
            for other in neighbours(graph, queue[waiting]):
                if not floods[other] and weights[other] > weights[seed] * share:
                    floods[other], queue[waiting] = rank + 1, other
                    waiting += 1
    return floods


@compiled
def _keep_two_cores(graph: Graph, floods: np.ndarray) -> None:
    """Set to 0 the genes outside the 2-core of their flood."""
    for start in range(len(floods)):
        gene = np.int64(start)
        # A gene that goes has at most one partner, which is the only one that may have to follow.
        while floods[gene]:
            partners, partner = 0, gene
            for other in neighbours(graph, gene):
                if floods[other] == floods[gene]:
                    partners, partner = partners + 1, np.int64(other)
                    if partners == 2:
                        break
            if partners == 2:
                break
            floods[gene] = 0
            gene = partner
