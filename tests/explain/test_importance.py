import networkx
import numpy as np
import pandas as pd
import pytest

from oncoprior import Network, make_model
from oncoprior.explain.classes import ClassExplaining
from oncoprior.explain.deletion import deletion_test
from oncoprior.explain.importance import fold_importance, gene_scores, rank_units, stability
from oncoprior.explain.neighbourhood import neighbourhood_graph, neighbourhoods
from tests.planted import planted_cohort


def test_correction_finds_the_small_unit_that_size_hides():
    random = np.random.default_rng(0)
    sizes = pd.Series(np.arange(2, 202)).add_prefix("unit ")
    weights = sizes * np.where(sizes == 10, 5, 1)
    calls = np.resize(["A", "B"], 200)
    folds = [
        fold_importance(pd.DataFrame(random.normal(size=(200, 200)), columns=sizes.index) * weights, calls)
        for _ in range(3)
    ]
    overall = rank_units(folds, sizes).query("`class` == '(all)'").set_index("unit")
    assert overall["size"].iloc[0] > 150
    assert overall["corrected"].idxmax() == "unit 8"
    assert stability(folds)["rank_correlation"] > 0.95
    assert stability([folds[0], 1 - folds[0]]) == pytest.approx({"rank_correlation": -1, "top_overlap": 0})


def test_a_complex_shares_its_importance_among_its_genes():
    scores = gene_scores(pd.Series({"x": 6.0, "y": 1.0}), {"x": ["a", "b", "c"], "y": ["c"]})
    assert list(scores.items()) == [("c", 3), ("a", 2), ("b", 2)]


def test_deleting_the_top_genes_costs_more_than_deleting_others():
    table, labels = planted_cohort(genes=240)
    model = make_model("logistic").fit(table, labels)
    falls = deletion_test(ClassExplaining().explain(model, table).fall, table, table.columns, seed=0)
    assert falls["deleted_genes"] == 12
    assert falls["fall_top"] > 3 * falls["fall_random"]


def test_neighbours_come_in_the_order_of_their_rank():
    network = Network.from_pairs(["a", "a", "b"], ["b", "c", "d"])
    found = neighbourhoods({"net": network}, pd.Index(["a", "absent", "c", "d", "b"]), genes=2)
    assert found.to_numpy().tolist() == [["net", "a", 2, "c", 3], ["net", "a", 2, "b", 5]]


def test_the_neighbourhood_survives_graphml_with_any_name(tmp_path):
    odd = '<a & "b">'
    networks = {"one": Network.from_pairs([odd, odd, "c"], ["b", "c", "d"]), "two": Network.from_pairs(["b"], [odd])}
    importance = pd.Series([0.4, 0.3, 0.2, 0.1, 0], [odd, "alone", "c", "d", "b"])
    networkx.write_graphml(neighbourhood_graph(networks, importance, genes=2), tmp_path / "graph")
    graph = networkx.read_graphml(tmp_path / "graph")
    assert dict(graph.nodes(data="rank")) == {odd: 1, "alone": 2, "c": 3, "b": 5}
    assert {other: edge["networks"] for other, edge in graph[odd].items()} == {"b": "one two", "c": "one"}
    assert graph.number_of_edges() == 2


@pytest.mark.parametrize("directed", [False, True])
def test_a_network_goes_to_networkx_and_back(directed):
    graph = networkx.relabel_nodes(networkx.gnp_random_graph(30, 0.05, seed=0, directed=directed), str)
    network = Network.from_networkx(graph)
    assert network.degrees().to_dict() == dict(graph.degree)
    assert networkx.utils.graphs_equal(network.to_networkx(), graph)


@pytest.mark.parametrize(("units", "used"), [(2000, 3), (30, 30)])
def test_unrelated_rankings_are_not_stable(units, used):
    random = np.random.default_rng(0)
    shares = (random.permutation(np.r_[random.random(used), np.zeros(units - used)]) for _ in range(5))
    assert stability([pd.DataFrame({"(all)": own}) for own in shares])["top_overlap"] < 0.35
