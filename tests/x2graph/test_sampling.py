from dataclasses import asdict

import numpy as np
import pytest
import torch

from oncoprior.models.x2graph.sampling import Sampler

GENES = 30


def make(directed, nodes, edges, per_patient=True, patients=7):
    torch.manual_seed(0)
    pairs = (torch.rand(GENES, GENES) < 0.3).fill_diagonal_(False)
    pairs = (pairs if directed else pairs.triu()).nonzero().T.int()
    values = torch.randn(patients, GENES).masked_fill(torch.rand(patients, GENES) < 0.4, torch.nan)
    values[2] = torch.nan
    return Sampler(GENES, pairs, directed, nodes, edges, per_patient), pairs, values


def by_patient(graphs):
    arcs = graphs.gene[graphs.edge_index].T
    owner = graphs.patient[graphs.edge_index[0]]
    return [
        (graphs.gene[graphs.patient == patient].tolist(), sorted(map(tuple, arcs[owner == patient].tolist())))
        for patient in range(graphs.patients)
    ]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("nodes", "edges"), [(None, None), (12, None), (None, 9), (12, 9), (5, 0), (500, 500)])
def test_a_draw_fills_its_quotas_from_the_pruned_graph(directed, nodes, edges):
    sampler, pairs, values = make(directed, nodes, edges)
    graphs = sampler.sample(values)
    assert torch.equal(graphs.value, values[graphs.patient, graphs.gene])
    for row, (genes, arcs) in zip(values, by_patient(graphs), strict=True):
        assert len(set(genes)) == len(genes) == min(int(row.isfinite().sum()), nodes or GENES)
        induced = {(a, b) for a, b in pairs.T.tolist() if a in genes and b in genes}
        taken = induced.intersection(arcs)
        assert len(taken) == (len(induced) if edges is None else min(edges, len(induced)))
        assert arcs == sorted(taken if directed else taken | {(b, a) for a, b in taken})


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("per_patient", [False, True])
@pytest.mark.parametrize(("nodes", "edges"), [(None, None), (12, 9), (9, 5), (20, 9), (5, 0)])
def test_torch_builds_the_same_graphs_as_numba(directed, per_patient, nodes, edges):
    sampler, _, values = make(directed, nodes, edges, per_patient)
    built = []
    for sampler.fused in (True, False):
        _, graphs = list(sampler.views(values, 3))[-1]
        arcs = sorted(zip(graphs.target.tolist(), graphs.edge.tolist(), graphs.source.tolist(), strict=True))
        assert graphs.is_loop[graphs.first_arc[:-1]].all()
        built.append({name: part.tolist() for name, part in asdict(graphs).items()} | {"source": arcs, "edge": None})
    assert built[0] == built[1]


def test_batch_sampling_prunes_one_draw():
    sampler, _, values = make(False, 20, 15, per_patient=False)
    values[0] = 1
    (genes, arcs), *others = by_patient(sampler.sample(values))
    assert (len(genes), len(arcs)) == (20, 30)
    for row, graph in zip(values[1:].isfinite(), others, strict=True):
        assert graph == ([gene for gene in genes if row[gene]], [(a, b) for a, b in arcs if row[a] and row[b]])


@pytest.mark.parametrize("per_patient", [False, True])
@pytest.mark.parametrize("nodes", [1, 4, 7, 29])
def test_views_hold_every_node(per_patient, nodes):
    sampler, _, values = make(False, nodes, 3, per_patient)
    seen, views = torch.zeros_like(values, dtype=torch.bool), torch.zeros(len(values))
    for rows, graphs in sampler.views(values, 2):
        seen[rows[graphs.patient], graphs.gene] = True
        views[rows] += 1
    assert torch.equal(seen, values.isfinite())
    assert views.min() >= 2


def test_nodes_and_edges_are_drawn_evenly():
    sampler, pairs, _ = make(False, 15, 10)
    draws = [sampler.sample(torch.ones(20, GENES)) for _ in range(300)]
    np.testing.assert_allclose(torch.cat([draw.gene for draw in draws]).bincount() / 6000, 0.5, atol=0.04)
    edges = torch.cat([draw.edge[~draw.is_loop] for draw in draws]).bincount() / 12000
    np.testing.assert_allclose(edges, 10 / pairs.shape[1], rtol=0.35)
