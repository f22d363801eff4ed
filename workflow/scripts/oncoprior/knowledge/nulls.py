"""Priors with the shape of a real one and none of its biology."""

from collections.abc import Iterable
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from oncoprior.errors import no_shared_gene
from oncoprior.jit import compiled
from oncoprior.knowledge.gene_sets import GeneSets, restrict_sets
from oncoprior.knowledge.membership import Membership
from oncoprior.knowledge.network import Network

SWAPS_PER_EDGE = 10
RANDOM_COMPLEX_COUNTS = (30, 6000)


def rewire(network: Network, seed: int) -> Network:
    """Swap the ends of random pairs of edges. Every gene keeps its degree; if directed, its in- and out-degree."""
    edges, count = network.edges.T.copy(), network.edge_count
    # A bit per ordered pair of genes: 50 MB for 20,000 genes, and quicker to probe than a hash table.
    linked = np.zeros((len(network.genes), len(network.genes) // 8 + 1), np.uint8)
    source, target = network.edges
    np.bitwise_or.at(linked, (source, target >> 3), (1 << (target & 7)).astype(np.uint8))
    random = np.random.default_rng(seed)
    for _ in range(SWAPS_PER_EDGE if count > 1 else 0):
        partners, turned = random.integers(count, size=count), random.integers(2, size=count, dtype=bool)
        _swap_ends(edges, linked, partners, turned, network.directed)
    return Network.from_positions(network.genes, edges[:, 0], edges[:, 1], network.directed)


@compiled
def _swap_ends(edges: np.ndarray, linked: np.ndarray, partners: np.ndarray, turned: np.ndarray, directed: bool) -> None:
    """Offer each edge a-b and its partner c-d the swap to a-d and c-b, unless that makes a loop or a repeat."""
    for edge, partner in enumerate(partners):
        a, b, c, d = edges[edge, 0], edges[edge, 1], edges[partner, 0], edges[partner, 1]
        if directed:
            p, q, r, s = a, d, c, b
        else:
            near, far = (d, c) if turned[edge] else (c, d)
            p, q, r, s = min(a, far), max(a, far), min(near, b), max(near, b)
        if p == q or r == s or linked[p, q >> 3] >> (q & 7) & 1 or linked[r, s >> 3] >> (s & 7) & 1:
            continue
        for source, target in ((a, b), (c, d), (p, q), (r, s)):
            linked[source, target >> 3] ^= 1 << (target & 7)
        edges[edge, 0], edges[edge, 1], edges[partner, 0], edges[partner, 1] = p, q, r, s


def without_edges(network: Network) -> Network:
    return Network(network.genes, np.empty((2, 0), np.int32), network.directed)


def matched_sets(sets: GeneSets, genes: Iterable[str], seed: int) -> GeneSets:
    """The sets, restricted to `genes`, after a random relabelling of `genes`.

    Sizes, overlaps and the number of genes covered all stay. Sets drawn one by one would cover fewer genes than
    disjoint real ones do, and would lose to them for that reason alone.
    """
    pool = sorted(set(genes))
    stand_in = dict(zip(pool, np.random.default_rng(seed).permutation(np.array(pool, object)), strict=True))
    return {name: sorted(stand_in[gene] for gene in members) for name, members in restrict_sets(sets, pool).items()}


def singleton_sets(sets: GeneSets) -> GeneSets:
    """Each gene of the sets as a set of its own."""
    return {gene: [gene] for gene in sorted(set(chain.from_iterable(sets.values())))}


def rc_mlp_m(sets: GeneSets, genes: Iterable[str], seed: int) -> GeneSets:
    """GINCCo's control RC MLP-M: as many complexes and memberships as `sets` has within `genes`, placed at random."""
    pool = sorted(set(genes))
    sizes = [len(members) for members in restrict_sets(sets, pool).values()]
    if not sizes:
        raise no_shared_gene("the complexes")
    return _scatter(len(sizes), sum(sizes), pool, np.random.default_rng(seed)).to_sets()


def rc_mlp_r(genes: Iterable[str], seed: int) -> Membership:
    """GINCCo's control RC MLP-R: 30 to 6,000 complexes, with anything from one membership to all possible ones."""
    pool, random = sorted(set(genes)), np.random.default_rng(seed)
    complexes = int(random.integers(*RANDOM_COMPLEX_COUNTS, endpoint=True))
    return _scatter(complexes, int(random.integers(1, complexes * len(pool), endpoint=True)), pool, random)


def _scatter(complexes: int, memberships: int, genes: list[str], random: np.random.Generator) -> Membership:
    """Choose cells of the complexes x genes matrix uniformly, a row at a time so that the matrix is never dense."""
    sizes = random.multivariate_hypergeometric(np.full(complexes, len(genes)), memberships)
    starts = np.concatenate([[0], sizes.cumsum()]).astype(np.int32)
    members = np.empty(memberships, np.int32)
    for start, stop in pairwise(starts):
        members[start:stop] = np.sort(random.choice(len(genes), stop - start, replace=False, shuffle=False))
    matrix = sparse.csr_array((np.ones(memberships, bool), members, starts), shape=(complexes, len(genes)))
    return Membership([f"random_{number + 1}" for number in range(complexes)], genes, matrix)
