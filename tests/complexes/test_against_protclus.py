import networkx as nx
import protclus
import pytest

from oncoprior.complexes.cluster import find_complexes


@pytest.fixture
def theirs(tmp_path):
    def cluster(method, graph, *parameters):
        # With each edge in both directions, sorted, protclus gives ties to the gene that sorts first.
        path = tmp_path / "edges.tsv"
        path.write_text("".join(sorted(f"{a}\t{b}\n" for a, b in graph.to_directed().edges)))
        peer = method(str(path), *parameters)
        peer.cluster()
        return [sorted(members) for members in peer.clusters]

    return cluster


@pytest.mark.parametrize("threshold", [0.05, 0.2, 0.6, 1])
def test_mcode_equals_protclus(graph, theirs, threshold):
    ours = find_complexes(graph, "mcode", weight_threshold=threshold)
    assert sorted(ours.values()) == sorted(theirs(protclus.MCODE, graph, threshold))


def test_mcode_equals_protclus_where_few_genes_are_peeled_from_long_rows(theirs):
    graph = nx.relabel_nodes(nx.random_geometric_graph(1200, 0.06, seed=0), str)
    expected = theirs(protclus.MCODE, graph)
    assert len(expected) > 20
    assert sorted(find_complexes(graph, "mcode").values()) == sorted(expected)


@pytest.mark.parametrize(("density", "cluster_property"), [(0.9, 0.5), (1, 0.5), (0.75, 0.5), (0.85, 0.3)])
def test_dpclus_equals_protclus(graph, theirs, density, cluster_property):
    ours = find_complexes(graph, "dpclus", density=density, cluster_property=cluster_property)
    assert list(ours.values()) == theirs(protclus.DPCLUS, graph, density, cluster_property)


@pytest.mark.parametrize("density", [0.2, 0.4, 0.6])
@pytest.mark.parametrize("seed", range(20))
def test_dpclus_ranks_single_links_as_protclus_does(theirs, density, seed):
    # After its first complex, protclus ranks genes that have a single link by hash order.
    graph = nx.relabel_nodes(nx.gnm_random_graph(25, 20 + 2 * seed, seed=seed), str)
    assert find_complexes(graph, density=density)["dpclus_1"] == theirs(protclus.DPCLUS, graph, density)[0]
