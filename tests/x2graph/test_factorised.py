"""Every fast path against PyG's stock layers on a Batch of Data."""

import copy

import pytest
import torch
from torch_geometric.data import Batch, Data
from torch_geometric.explain import Explainer, GNNExplainer
from torch_geometric.nn import global_add_pool, global_mean_pool

from oncoprior.models.x2graph.classifier import Classifier
from oncoprior.models.x2graph.explainer import explain
from oncoprior.models.x2graph.factorised import logits, takes_shared_graph
from oncoprior.models.x2graph.model import X2Graph
from oncoprior.models.x2graph.sampling import Sampler

GENES, PATIENTS = 25, 12
TABLE_I = [
    ("sg", 2, "gelu", None),
    ("gen", 2, "prelu", "layer"),
    ("gcn", 4, "gelu", "batch"),
    ("gcn", 2, "gelu", "instance"),
    ("sage", 2, "relu", "instance"),
    ("gat", 2, "gelu", "instance"),
    ("pna", 3, "relu", "batch"),
]
OTHERS = [
    ("sage", 3, "prelu", "layer"),
    ("gat", 3, "relu", "batch"),
    ("gen", 3, "gelu", "instance"),
    *((architecture, 1, "gelu", None) for architecture in ("gcn", "sage", "gat", "gen")),
]
DEVICES = ["numba", "torch", pytest.param("cuda", marks=pytest.mark.gpu)]


@pytest.fixture(params=DEVICES)
def device(request, monkeypatch):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("no CUDA device")
    if request.param == "torch":
        monkeypatch.setattr("oncoprior.models.x2graph.hidden.is_fused", lambda tensor: False)
    return "cuda" if request.param == "cuda" else "cpu"


def make(shape, device="cpu", prune=True, directed=False, bases=1, shared=False, **settings):
    torch.manual_seed(1)
    pairs = (torch.rand(GENES, GENES) < 0.15).fill_diagonal_(False)
    pairs = (pairs if directed else pairs.triu()).nonzero().T.int()
    values = torch.randn(PATIENTS, GENES)
    if prune:
        values[torch.rand(PATIENTS, GENES) < 0.4] = torch.nan
        values[3] = torch.nan
    settings = dict(zip(("architecture", "layers", "activation", "norm"), shape, strict=True)) | settings
    membership = (torch.rand(pairs.shape[1], bases) < 0.6).float() if bases > 1 else None
    model = Classifier(X2Graph(**{"width": 20, "dropout": 0} | settings), GENES, 3, membership, torch.tensor([1, 4, 2]))
    for parameter in model.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    sampler = Sampler(GENES, pairs.to(device), directed, None, None, per_patient=True)
    arcs = pairs if directed else torch.cat([pairs, pairs.flip(0)], 1)
    attributes = None if membership is None else membership.repeat(1 if directed else 2, 1)
    whole = [
        Data(gene=torch.arange(GENES), x=row[:, None], edge_index=arcs.long(), edge_attr=attributes) for row in values
    ]
    data = [graph.subgraph(graph.x[:, 0].isfinite()).to(device) for graph in whole]
    return model.to(device), sampler.sample(values.to(device), shared and takes_shared_graph(model)), data


class Stock(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def embed(self, batch):
        return torch.cat([self.model.gene_id(batch.gene), self.model.gene_value(batch.x)], 1)

    def forward(self, x, edge_index, graphs):
        model, edges = self.model, {"edge_attr": graphs.edge_attr}
        if hasattr(model, "log_trust"):
            edges = {"edge_weight": graphs.edge_attr @ model.log_trust.exp()}
        states = model.gnn(x, edge_index, batch=graphs.batch, batch_size=len(graphs), **edges)
        if model.gene_shares is None:
            pool = global_add_pool if model.sums else global_mean_pool
            return model.head(pool(states, graphs.batch, len(graphs)))
        weighted = torch.einsum("nh,nc->nhc", model.gene_shares[graphs.gene], states)
        return model.head(global_add_pool(weighted.flatten(1), graphs.batch, len(graphs)))


def assert_equal_to_stock(model, graphs, data):
    stock, batch = Stock(copy.deepcopy(model)), Batch.from_data_list(data)
    for training in (True, False):
        results = []
        for module, run in [
            (model, lambda: logits(model, graphs)),
            (stock, lambda: stock(stock.embed(batch), batch.edge_index, batch)),
        ]:
            module.train(training).zero_grad()
            scores = run()
            torch.nn.functional.cross_entropy(scores, torch.arange(PATIENTS, device=scores.device) % 3).backward()
            results.append((scores, [torch.zeros_like(p) if p.grad is None else p.grad for p in module.parameters()]))
        (scores, gradients), (expected, expected_gradients) = results
        assert (scores - expected).norm() <= 1e-4 * expected.norm()
        # A bias before a norm has no true gradient, only rounding noise on the scale of the whole gradient.
        floor = 2e-5 * torch.cat([gradient.flatten() for gradient in expected_gradients]).norm()
        for gradient, wanted in zip(gradients, expected_gradients, strict=True):
            assert (gradient - wanted).norm() <= 1e-4 * wanted.norm() + floor


@pytest.mark.parametrize("shape", TABLE_I + OTHERS, ids=str)
@pytest.mark.parametrize(
    "options",
    [
        {"readout": "mean"},
        {"readout": "mean", "prune": False, "shared": True, "width": 32},
        {"readout": "gene", "prune": False, "shared": True, "directed": True},
        {"readout": "gene", "directed": True},
        {"gene_ids": False},
        {"gene_ids": False, "readout": "sum"},
    ],
    ids=["pruned", "shared", "shared, directed", "directed", "no ids", "no ids, sum"],
)
def test_logits_and_gradients_equal_pygs(device, shape, options):
    assert_equal_to_stock(*make(shape, device, **options))


@pytest.mark.parametrize("architecture", ["gcn", "sg", "sage", "gat", "gen", "pna"])
@pytest.mark.parametrize("prune", [False, True])
def test_multi_edge_logits_and_gradients_equal_pygs(device, architecture, prune):
    assert_equal_to_stock(*make((architecture, 2, "gelu", "layer"), device, prune, bases=3))


class EvenStart(GNNExplainer):
    def _initialize_masks(self, x, edge_index):
        super()._initialize_masks(x, edge_index)
        self.node_mask.data.zero_()


@pytest.mark.parametrize("shape", TABLE_I, ids=str)
@pytest.mark.parametrize("prune", [False, True])
def test_masks_equal_pygs_explainer(shape, prune):
    model, graphs, data = make(shape, prune=prune, readout="mean" if prune else "gene")
    stock, targets = Stock(model.eval().requires_grad_(False)), torch.arange(PATIENTS) % 3
    masks = explain(model, graphs, targets, steps=10, learning_rate=0.05)
    task = {"mode": "multiclass_classification", "task_level": "graph", "return_type": "raw"}
    explainer = Explainer(stock, EvenStart(epochs=10, lr=0.05), "phenomenon", task, node_mask_type="object")
    for patient in (1, 5):
        batch = Batch.from_data_list([data[patient]])
        found = explainer(stock.embed(batch), batch.edge_index, target=targets[[patient]], graphs=batch)
        torch.testing.assert_close(masks[graphs.patient == patient], found.node_mask[:, 0], atol=1e-4, rtol=0)
