from collections import Counter
from itertools import chain

import networkx as nx
import numpy as np
import pytest

from oncoprior.errors import InputError
from oncoprior.knowledge import nulls
from oncoprior.knowledge.network import Network

GENES = [f"G{number:02}" for number in range(30)]
SETS = {"one": GENES[:6], "two": GENES[4:9], "three": [GENES[20], "absent"]}


def network_of(pairs, directed=False):
    return Network.from_pairs([str(a) for a, _ in pairs], [str(b) for _, b in pairs], directed)


def edge_set(network):
    return set(map(tuple, network.edges.T.tolist()))


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_rewiring_keeps_degrees_and_loses_edges(seed, directed):
    network = network_of(nx.gnm_random_graph(101, 400, seed, directed).edges, directed)
    rewired = nulls.rewire(network, seed)
    for before, after in zip(network.arcs(), rewired.arcs(), strict=True):
        assert Counter(before) == Counter(after)
    assert len(edge_set(network) & edge_set(rewired)) < 60
    assert edge_set(rewired) == edge_set(nulls.rewire(network, seed)) != edge_set(nulls.rewire(network, seed + 1))


def test_rewiring_reaches_every_wiring_equally():
    network = network_of([(0, 1), (2, 3)])
    counts = Counter(frozenset(edge_set(nulls.rewire(network, seed))) for seed in range(600))
    assert len(counts) == 3
    assert min(counts.values()) > 160


@pytest.mark.parametrize("pairs", [[], [(0, 1)], list(nx.complete_graph(5).edges), list(nx.star_graph(5).edges)])
def test_a_network_with_one_wiring_stays(pairs):
    assert edge_set(nulls.rewire(network_of(pairs), 0)) == edge_set(network_of(pairs))


def test_no_edges_keeps_the_genes():
    empty = nulls.without_edges(network_of([(0, 1)]))
    assert (empty.genes.tolist(), empty.edge_count) == (["0", "1"], 0)
    assert nulls.singleton_sets({"a": ["Y", "X"], "b": ["X"]}) == {"X": ["X"], "Y": ["Y"]}


def test_matched_sets_keep_sizes_and_overlaps_and_draw_on_all_genes():
    draws = [nulls.matched_sets(SETS, GENES, seed) for seed in range(50)]
    for sets in draws:
        assert [len(set(genes)) for genes in sets.values()] == [6, 5, 1]
        assert len(set(sets["one"]) & set(sets["two"])) == 2
    assert {gene for sets in draws for gene in sets["one"]} == set(GENES)
    assert nulls.matched_sets(SETS, GENES[::-1], 0) == draws[0]


def test_rc_mlp_m_keeps_only_the_totals():
    draws = [nulls.rc_mlp_m(SETS, GENES, seed) for seed in range(20)]
    assert {sum(len(set(genes)) for genes in sets.values()) for sets in draws} == {12}
    assert max(map(len, draws)) == 3
    assert len({len(sets["random_1"]) for sets in draws}) > 2
    with pytest.raises(InputError, match="share no gene"):
        nulls.rc_mlp_m(SETS, ["other"], 0)


def test_rc_mlp_r_runs_from_sparse_to_dense(monkeypatch):
    monkeypatch.setattr(nulls, "RANDOM_COMPLEX_COUNTS", (3, 9))
    draws = [nulls.rc_mlp_r(GENES, seed) for seed in range(100)]
    assert {len(draw.names) for draw in draws} == set(range(3, 10))
    assert all(draw.matrix.has_canonical_format for draw in draws)
    assert np.quantile([draw.matrix.mean() for draw in draws], [0, 0.5, 1]) == pytest.approx([0, 0.5, 1], abs=0.12)
    assert set(chain.from_iterable(draws[0].to_sets().values())) <= set(GENES)
