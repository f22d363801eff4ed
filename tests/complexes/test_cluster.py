import random
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from oncoprior.complexes.cluster import MAX_GENES, METHODS, find_complexes
from oncoprior.errors import InputError
from oncoprior.knowledge.network import Network

TRIANGLE = [("A", "B"), ("B", "C"), ("C", "A")]
each_method = pytest.mark.parametrize("method", METHODS)


@each_method
def test_planted_complexes_are_named_and_sorted(method):
    pairs = [*combinations("EDCBA", 2), *combinations("ZYXW", 2)]
    assert find_complexes(pairs, method) == {f"{method}_1": list("ABCDE"), f"{method}_2": list("WXYZ")}


@each_method
def test_order_direction_loops_repeats_and_lone_genes_change_nothing(method, graph):
    pairs = [*graph.edges, *((b, a) for a, b in list(graph.edges)[::2]), *((gene, gene) for gene in ["0", *graph])]
    random.Random(0).shuffle(pairs)
    expected = find_complexes(graph, method)
    directed = Network.from_pairs(*zip(*pairs, strict=True), directed=True)
    for same in iter(pairs), np.array(pairs), nx.MultiDiGraph(pairs), directed:
        assert find_complexes(same, method) == expected


def test_nodes_that_are_not_text_are_named_by_their_text():
    assert find_complexes(nx.complete_graph([9, 10, 11])) == {"dpclus_1": ["10", "11", "9"]}


@pytest.mark.parametrize(("method", "expected"), [("mcode", []), ("coach", []), ("dpclus", "AB"), ("ipca", "AB")])
def test_a_single_edge(method, expected):
    assert list(find_complexes([("B", "A")], method).values()) == ([list(expected)] if expected else [])


@each_method
def test_the_last_genes_of_the_largest_network_are_clustered(method):
    genes = np.array([f"G{number:05}" for number in range(MAX_GENES)], object)
    group = [0, 32_767, 32_768, MAX_GENES - 1]
    network = Network.from_positions(genes, *zip(*combinations(group, 2), strict=True))
    assert list(find_complexes(network, method).values()) == [genes[group].tolist()]


def test_too_many_genes_are_refused():
    with pytest.raises(InputError, match="at most 50,000"):
        find_complexes((f"G{number}", "hub") for number in range(MAX_GENES))


@each_method
def test_progress_is_shown_only_on_request(method, capsys):
    find_complexes(TRIANGLE, method)
    assert capsys.readouterr() == ("", "")
    find_complexes(TRIANGLE, method, progress=True)
    assert "3/3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("network", "settings", "message"),
    [
        ([], {}, "no edge"),
        ([("A", "A")], {}, "no edge"),
        (nx.empty_graph(3), {}, "no edge"),
        (["AB", "BC"], {}, "'AB' is not a pair"),
        ([("A", "B", 0.9)], {}, "not a pair"),
        ([1, 2], {}, "not a pair"),
        ([("A", "B"), ("A", None)], {}, "Pair 2 lacks a gene"),
        ([(np.nan, "B")], {}, "Pair 1 lacks a gene"),
        ([("A", pd.NA)], {}, "Pair 1 lacks a gene"),
        (TRIANGLE, {"method": "louvain"}, "mcode, dpclus, ipca, coach"),
        (TRIANGLE, {"affinity": 0.2}, "no parameter 'affinity'.*density.*cluster_property"),
        (TRIANGLE, {"cluster_property": 0.6}, "at most 0.5"),
        *[(TRIANGLE, {"density": value}, "density cannot be") for value in (0, 1.1, np.nan, "0.9", True, None)],
    ],
)
def test_bad_input_gets_one_line(network, settings, message):
    with pytest.raises(InputError, match=message) as error:
        find_complexes(network, **settings)
    assert "\n" not in str(error.value)
