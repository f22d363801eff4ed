"""COACH (Wu et al., 2009): find dense cores in each gene's neighbourhood, then attach the genes close to them."""

from collections.abc import Iterator

import numpy as np

from oncoprior.complexes.graph import Graph, Position, edge_weights, first_highest, holds, neighbours, popcount
from oncoprior.complexes.progress import gene_batches
from oncoprior.jit import compiled


def cluster(graph: Graph, progress: bool, density: float, affinity: float, closeness: float) -> list[np.ndarray]:
    genes = len(graph.bits)
    kept = _DistinctCores(genes, affinity)
    for first, last in gene_batches(genes, "Finding cores", progress):
        for gene in range(first, last):
            nearby = _well_linked(graph, gene)
            if len(nearby) < 2:
                continue
            adjacent = _adjacency(graph.bits, nearby)
            for inside in _dense_parts(adjacent, density):
                score = _fit(adjacent, inside, density)
                kept.offer(nearby[inside], score)
    complexes = (np.flatnonzero(_attach(graph, core, closeness)) for core in kept.cores)
    return list({members.tobytes(): members for members in complexes}.values())


class _DistinctCores:
    """Of two cores that overlap by the affinity or more, keeps the one with the higher score."""

    def __init__(self, genes: int, affinity: float) -> None:
        self.affinity = affinity
        self.cores: list[np.ndarray] = []
        self.scores: list[float] = []
        self.sizes = np.zeros(64, np.int64)
        self.holders = np.zeros((genes, 1), np.int64)  # per gene, a bit for each core that holds it

    def offer(self, core: np.ndarray, score: float) -> None:
        place = _closest(self.holders, self.sizes[: len(self.cores)], core, self.affinity)
        if place < 0:
            place = len(self.cores)
            self.cores.append(core[:0])
            self.scores.append(-1)
            if place == len(self.sizes):
                self.sizes = np.pad(self.sizes, (0, place))
                self.holders = np.pad(self.holders, ((0, 0), (0, place // 64)))
        if score > self.scores[place]:
            for genes in self.cores[place], core:
                self.holders[genes, place // 64] ^= np.int64(1) << (place % 64)
            self.cores[place], self.scores[place], self.sizes[place] = core, score, len(core)


@compiled
def _closest(holders: np.ndarray, sizes: np.ndarray, core: np.ndarray, affinity: float) -> int:
    """The first of the kept cores that overlap this one most, or -1 if none reaches the affinity."""
    shared = np.zeros(len(sizes), np.int64)
    for gene in core:
        for word in range((len(sizes) + 63) // 64):
            held = holders[gene, word]
            while held:
                shared[64 * word + popcount(~held & (held - 1))] += 1
                held &= held - 1
    best, best_overlap = -1, 0.0
    for place in range(len(sizes)):
        overlap = shared[place] * shared[place] / (sizes[place] * len(core))
        if overlap > best_overlap:
            best, best_overlap = place, overlap
    return best if best_overlap >= affinity else -1


def _well_linked(graph: Graph, gene: int) -> np.ndarray:
    """The gene and its neighbours of at least mean degree among them, once those linked only to it are left out."""
    around, shared = edge_weights(graph, gene)
    linked = np.count_nonzero(shared)
    mean_degree = (shared.sum() + 2 * linked) / (linked + 1)
    return np.sort(np.append(around[(shared > 0) & (shared + 1 >= mean_degree)], Position(gene)))


@compiled
def _adjacency(bits: np.ndarray, genes: np.ndarray) -> np.ndarray:
    adjacent = np.empty((len(genes), len(genes)), np.uint8)
    for row in range(len(genes)):
        own = bits[genes[row]]
        for column in range(len(genes)):
            adjacent[row, column] = holds(own, genes[column])
    return adjacent


@compiled
def _count(adjacent: np.ndarray, inside: np.ndarray) -> tuple[np.ndarray, int, int]:
    """Every gene's links into the set, and the set's genes and arcs (two to an edge)."""
    links = np.zeros(len(inside), Position)
    size = arcs = 0
    for gene in range(len(inside)):
        if inside[gene]:
            size, arcs = size + 1, arcs + 2 * links[gene]
            for other in range(len(inside)):
                links[other] += adjacent[gene, other]
    return links, size, arcs


@compiled
def _density(size: int, arcs: int) -> float:
    return arcs / size / (size - 1) if size > 1 else 1.0


def _dense_parts(adjacent: np.ndarray, density: float) -> Iterator[np.ndarray]:
    """Set aside the genes of at least mean degree until each connected part is dense. Each part gets them back."""
    waiting = [(np.ones(len(adjacent), bool), np.zeros(len(adjacent), bool))]
    while waiting:
        part, aside = waiting.pop()
        links, size, arcs = _count(adjacent, part)
        if _density(size, arcs) >= density:
            yield part | aside
            continue
        heavy = part & (links >= arcs / size)
        labels, count = _components(adjacent, part & ~heavy)
        aside = aside | heavy
        waiting += [(labels == label, aside) for label in range(count, 0, -1)]


@compiled
def _components(adjacent: np.ndarray, unseen: np.ndarray) -> tuple[np.ndarray, int]:
    labels, stack = np.zeros(len(unseen), Position), np.empty(len(unseen), Position)
    count = 0
    for start in range(len(unseen)):
        if not unseen[start]:
            continue
        count += 1
        stack[0], unseen[start], waiting = start, False, 1
        while waiting:
            waiting -= 1
            gene = stack[waiting]
            labels[gene] = count
            for other in range(len(unseen)):
                if adjacent[gene, other] & unseen[other]:
                    stack[waiting], unseen[other] = other, False
                    waiting += 1
    return labels, count


@compiled
def _fit(adjacent: np.ndarray, inside: np.ndarray, density: float) -> float:
    """Drop the least linked genes until the set is dense, then add the most linked while it stays so.

    Changes `inside`, and returns density x size.
    """
    links, size, arcs = _count(adjacent, inside)
    lacking, outside = np.empty(len(inside), Position), np.empty(len(inside), np.bool_)
    while _density(size, arcs) < density:
        for other in range(len(inside)):
            lacking[other] = 0xFFFF - links[other]
        gene = first_highest(lacking, inside)
        inside[gene], size, arcs = False, size - 1, arcs - 2 * links[gene]
        for other in range(len(inside)):
            links[other] -= adjacent[gene, other]
    for other in range(len(inside)):
        outside[other] = not inside[other]
    while size < len(inside):
        gene = first_highest(links, outside)
        if _density(size + 1, arcs + 2 * links[gene]) < density:
            break
        inside[gene], outside[gene], size, arcs = True, False, size + 1, arcs + 2 * links[gene]
        for other in range(len(inside)):
            links[other] += adjacent[gene, other]
    return _density(size, arcs) * size


@compiled
def _attach(graph: Graph, core: np.ndarray, closeness: float) -> np.ndarray:
    links, inside = np.zeros(len(graph.bits), Position), np.empty(len(graph.bits), np.bool_)
    for gene in core:
        for other in neighbours(graph, np.int64(gene)):
            links[other] += 1
    for gene in range(len(links)):
        inside[gene] = links[gene] / len(core) > closeness
    for gene in core:
        inside[gene] = True
    return inside
