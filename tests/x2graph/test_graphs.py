import numpy as np
import pandas as pd
import pytest

from oncoprior.errors import InputError
from oncoprior.graphs import StoredGraphs, write_graphs
from oncoprior.knowledge.network import Network


def algorithm_1(table, features, relation, prune):
    shared = sorted(set(table.columns) & set(features))
    graphs = {}
    for sample in table.index:
        names, nodes, edges = [], [], []
        for name in shared:
            value = table.loc[sample, name]
            if value != 0 or not prune:
                names.append(name)
                nodes.append([shared.index(name), value])
        for first in names:
            for second in names:
                if second != first and relation[features.index(first), features.index(second)] != 0:
                    edges.append((names.index(first), names.index(second)))
        graphs[sample] = nodes, edges
    return graphs


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("prune", [False, True])
def test_stored_graphs_equal_the_papers_algorithm(tmp_path, monkeypatch, directed, prune):
    monkeypatch.setattr("oncoprior.graphs._PATIENTS_PER_BLOCK", 4)
    random = np.random.default_rng(0)
    features = [f"g{number:02}" for number in range(20)]
    relation = random.random((20, 20)) < 0.2
    relation = relation if directed else relation | relation.T
    columns = random.permutation([*features[5:], "not in the network"])
    table = pd.DataFrame(random.integers(-1, 2, (9, 16)) * 1.5, [f"p{number}" for number in range(9)], columns)
    table.loc["p4"] = 0.0
    table.loc["p2", "g07"] = np.nan
    network = Network.from_positions(np.array(features, object), *relation.nonzero(), directed)
    write_graphs(table, network, prune, tmp_path / "edges", tmp_path / "nodes")
    stored = StoredGraphs(tmp_path / "edges", tmp_path / "nodes")

    for sample, (nodes, edges) in algorithm_1(table, features, relation, prune).items():
        graph = stored.graph(sample)
        np.testing.assert_array_equal(graph.x, np.reshape(nodes, (-1, 2)))
        assert sorted(map(tuple, graph.edge_index.T.tolist())) == edges
    expected = table[features[5:]].astype(np.float32)
    pd.testing.assert_frame_equal(stored.to_frame(), expected, check_names=False)
    with pytest.raises(InputError, match="nobody"):
        stored.graph("nobody")


def test_no_shared_gene_is_refused_and_leaves_no_file(tmp_path):
    with pytest.raises(InputError, match="share no gene"):
        write_graphs(pd.DataFrame({"x": [1.0]}), Network.from_pairs(["a"], ["b"]), True, tmp_path / "e", tmp_path / "n")
    assert not list(tmp_path.iterdir())
