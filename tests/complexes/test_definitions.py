"""IPCA and COACH against their definitions: as properties of each complex, and spelled out with networkx."""

import networkx as nx
import pytest

from oncoprior.complexes.cluster import find_complexes


def links(graph, gene, genes):
    return len(graph[gene].keys() & genes)


def most_linked(graph, candidates, genes):
    return sorted(candidates, key=lambda gene: (-links(graph, gene, genes), gene))


def may_join(graph, gene, members, share):
    if links(graph, gene, members) < share * len(members):
        return False
    return len(nx.single_source_shortest_path_length(graph.subgraph({*members, gene}), gene, 2)) > len(members)


@pytest.mark.parametrize("share", [0.3, 0.5, 0.9])
def test_ipca_complexes_cover_the_genes_have_diameter_two_and_cannot_grow(graph, share):
    complexes = [set(members) for members in find_complexes(graph, "ipca", link_share=share).values()]
    assert set().union(*complexes) == set(graph)
    for members in complexes:
        inside = nx.Graph(graph.subgraph(members))
        assert nx.diameter(inside) <= 2
        assert nx.density(inside) >= share
        assert not any(may_join(graph, gene, members, share) for gene in nx.node_boundary(graph, members))


@pytest.mark.parametrize("share", [0.2, 0.5])
def test_ipca_follows_its_definition(graph, share):
    triangles, expected = nx.triangles(graph), []
    for seed in sorted(graph, key=lambda gene: (-triangles[gene], -graph.degree[gene], gene)):
        if any(seed in members for members in expected):
            continue
        members, gene = {seed}, most_linked(graph, graph[seed], set(graph[seed]))[0]
        while gene:
            members.add(gene)
            ranked = most_linked(graph, nx.node_boundary(graph, members), members)
            gene = next((other for other in ranked if may_join(graph, other, members, share)), None)
        expected.append(sorted(members))
    assert list(find_complexes(graph, "ipca", link_share=share).values()) == expected


def density_of(graph, genes):
    size = len(genes)
    return sum(links(graph, gene, genes) for gene in genes) / size / (size - 1) if size > 1 else 1


def of_mean_degree(graph, genes):
    degrees = {gene: links(graph, gene, genes) for gene in genes}
    return {gene for gene in genes if degrees[gene] * len(genes) >= sum(degrees.values())}


def dense_parts(graph, genes, density):
    if density_of(graph, genes) >= density:
        return [genes]
    heavy = of_mean_degree(graph, genes)
    components = sorted(nx.connected_components(graph.subgraph(genes - heavy)), key=min)
    return [part | heavy for component in components for part in dense_parts(graph, component, density)]


def candidate_cores(graph, gene, density):
    around = {gene, *graph[gene]}
    nearby = of_mean_degree(graph, {other for other in around if links(graph, other, around) > 1})
    for core in dense_parts(graph, nearby, density) if len(nearby) > 1 else []:
        while density_of(graph, core) < density:
            core = core - {min((links(graph, other, core), other) for other in core)[1]}
        while core != nearby:
            larger = core | {most_linked(graph, nearby - core, core)[0]}
            if density_of(graph, larger) < density:
                break
            core = larger
        yield core


def spelled_out_coach(graph, density, affinity, closeness):
    cores = []
    for core in (core for gene in sorted(graph) for core in candidate_cores(graph, gene, density)):
        overlaps = [len(core & kept) ** 2 / (len(core) * len(kept)) for kept in cores]
        if max(overlaps, default=0) < affinity:
            cores.append(core)
        else:
            rival = overlaps.index(max(overlaps))
            cores[rival] = max(cores[rival], core, key=lambda genes: density_of(graph, genes) * len(genes))
    close = [{gene for gene in graph if links(graph, gene, core) / len(core) > closeness} for core in cores]
    return sorted({tuple(sorted(core | attached)) for core, attached in zip(cores, close, strict=True)})


@pytest.mark.parametrize(("density", "affinity", "closeness"), [(0.7, 0.225, 0.5), (0.95, 0.8, 0.3)])
def test_coach_follows_its_definition(graph, density, affinity, closeness):
    found = find_complexes(graph, "coach", density=density, affinity=affinity, closeness=closeness)
    assert found
    assert sorted(map(tuple, found.values())) == spelled_out_coach(graph, density, affinity, closeness)


def test_coach_follows_its_definition_with_hundreds_of_cores():
    graph = nx.relabel_nodes(nx.powerlaw_cluster_graph(400, 4, 0.8, seed=0), str)
    found = find_complexes(graph, "coach", affinity=0.5)
    assert len(found) > 128
    assert sorted(map(tuple, found.values())) == spelled_out_coach(graph, 0.7, 0.5, 0.5)


def test_coach_complexes_are_a_dense_core_and_the_genes_close_to_it(graph):
    # No gene can link to more than all of a core, so a closeness of 1 leaves the cores bare.
    cores = [set(core) for core in find_complexes(graph, "coach", closeness=1).values()]
    for core in cores:
        assert nx.density(graph.subgraph(core)) >= 0.7
        assert any(core <= {gene, *graph[gene]} for gene in graph)
    attached = {
        frozenset(core | {gene for gene in graph if 2 * links(graph, gene, core) > len(core)}) for core in cores
    }
    assert set(map(frozenset, find_complexes(graph, "coach").values())) == attached
