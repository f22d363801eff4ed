"""X2Graph's fast paths beside plain PyG (stock layers on a Batch of Data), on the same weights and graphs.

Both sides run on one thread. Copy number and networks are real; expression is random numbers on all of a network's
genes, since the work does not depend on the values. Our times include drawing the graphs, and the peer's do not.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional
from torch_geometric.data import Batch, Data
from torch_geometric.explain import Explainer, GNNExplainer
from torch_geometric.nn import global_add_pool, global_mean_pool

from benchmarks.timing import Result, best_seconds, in_new_process, timed
from oncoprior.knowledge.build import read_network
from oncoprior.models.training import adamw
from oncoprior.models.x2graph.classifier import Classifier
from oncoprior.models.x2graph.factorised import logits
from oncoprior.models.x2graph.model import X2Graph
from oncoprior.models.x2graph.sampling import Graphs
from oncoprior.sources.gene_names import GeneNames

BATCH, CLASSES = 64, 4
PEER = "plain PyG"
PAPER = {"readout": "mean", "dropout": 0, "sample_nodes": 6400, "sample_edges": 3200}
WHOLE_GRAPH = {"sample_nodes": None, "sample_edges": None}
NETWORK_FILES = {
    "MONDO": ("kb/mondo/gene_to_mondo.tsv.gz", "memberships"),
    "Reactome": ("kb/reactome/NCBI2Reactome.human.txt.gz", "reactome"),
    "BioGRID": ("kb/biogrid/biogrid_4.4.232_symbols.tsv.gz", "edges"),
}


class Row(NamedTuple):
    """A model of the paper's Table I."""

    prune: bool
    network: str
    architecture: str
    layers: int
    width: int
    activation: str
    norm: str | None
    peer_batch: int

    def settings(self) -> dict[str, Any]:
        return PAPER | {name: value for name, value in self._asdict().items() if name not in ("network", "peer_batch")}

    def __str__(self) -> str:
        table = "CNV" if self.prune else "RNA"
        return f"{self.architecture.upper()} {self.layers} x {self.width}, {table}, {self.network}"


SG = Row(True, "MONDO", "sg", 2, 128, "gelu", None, 64)
GEN = Row(True, "Reactome", "gen", 2, 128, "prelu", "layer", 64)
DEEP_GCN = Row(True, "BioGRID", "gcn", 4, 512, "gelu", "batch", 16)
GCN = Row(False, "MONDO", "gcn", 2, 512, "gelu", "instance", 32)
SAGE = Row(False, "Reactome", "sage", 2, 1024, "relu", "instance", 16)
GAT = Row(False, "BioGRID", "gat", 2, 256, "gelu", "instance", 32)


def run(data: Path) -> Iterator[Result]:
    copy_number = pd.read_csv(
        data / "brca/Gistic2_CopyNumber_Gistic2_all_thresholded.by_genes.gz", sep="\t", index_col=0, engine="pyarrow"
    )
    copy_number = pd.DataFrame(copy_number.to_numpy(np.float32).T, columns=copy_number.index)
    names = GeneNames.read(data / "kb/genes/hgnc_complete_set.2018-11.txt.gz")
    networks = {name: read_network([data / file], format, names)[0] for name, (file, format) in NETWORK_FILES.items()}
    networks = {name: network.restrict(copy_number.columns) for name, network in networks.items()}
    expression = pd.DataFrame(
        np.random.default_rng(0).normal(size=(BATCH, copy_number.shape[1])), columns=copy_number.columns
    )

    def inputs(row: Row, **changes: Any) -> tuple[X2Graph, pd.DataFrame]:
        return X2Graph(networks[row.network], **row.settings() | changes), copy_number[
            :BATCH
        ] if row.prune else expression

    for row in (SG, GEN, DEEP_GCN, GCN, SAGE, GAT):
        (seconds, scores), peak = in_new_process(_our_step, *inputs(row))
        (peer_seconds, expected), peer_peak = in_new_process(_peer_step, *inputs(row), row.peer_batch)
        if row.norm != "batch":  # whose statistics depend on the size of the batch
            np.testing.assert_allclose(scores, expected, atol=1e-4 * np.abs(expected).max())
        peer = PEER if row.peer_batch == BATCH else f"{PEER}, micro-batches of {row.peer_batch}"
        yield Result(f"X2Graph step of {BATCH}, {row}", seconds, peak, peer, peer_seconds, peer_peak)
    threads = torch.get_num_threads()
    # At 1,024 channels, plain PyG's messages on the whole of Reactome take 7 GB for one patient.
    for row in (GEN, SAGE._replace(width=256)):
        times = _evaluation(*inputs(row, **WHOLE_GRAPH), 4)
        yield Result(f"X2Graph evaluation of 4 on the whole graph, {row}", times[0], None, PEER, times[1])
    default = X2Graph(networks["BioGRID"], prune=True)
    for name, patients, steps, given in [
        (GCN, 8, 3, inputs(GCN)),
        ("defaults, CNV, BioGRID", BATCH, 10, (replace(default), copy_number[:BATCH])),
    ]:
        times = _explanation(*given, patients, steps)
        yield Result(f"GNNExplainer per patient, {steps} steps, {name}", times[0], None, "PyG's Explainer", times[1])
    torch.set_num_threads(threads)
    for patients, epochs in ((920, default.epochs), (10_000, 1)):
        seconds, peak = in_new_process(_fit, replace(default, epochs=epochs), copy_number, patients)
        yield Result(
            f"X2Graph fit of {patients:,} patients, {epochs} of {default.epochs} epochs, defaults, CNV, BioGRID",
            seconds,
            peak,
        )


class _Stock(torch.nn.Module):
    def __init__(self, model: Classifier) -> None:
        super().__init__()
        self.model = model

    def embed(self, graphs: Batch) -> Tensor:
        return torch.cat([self.model.gene_id(graphs.gene), self.model.gene_value(graphs.x)], 1)

    def forward(self, x: Tensor, edge_index: Tensor, graphs: Batch) -> Tensor:
        states, shares = (
            self.model.gnn(x, edge_index, batch=graphs.batch, batch_size=len(graphs)),
            self.model.gene_shares,
        )
        if shares is None:
            return self.model.head(global_mean_pool(states, graphs.batch, len(graphs)))
        weighted = (shares[graphs.gene, :, None] * states[:, None]).flatten(1)
        return self.model.head(global_add_pool(weighted, graphs.batch, len(graphs)) * graphs.scale[:, None])

    def on(self, data: list[Data]) -> Tensor:
        batch = Batch.from_data_list(data)
        return self(self.embed(batch), batch.edge_index, batch)


def _as_data(graphs: Graphs) -> list[Data]:
    data, owner = [], graphs.patient[graphs.edge_index[0]]
    for patient, (first, last) in enumerate(graphs.first_node.unfold(0, 2, 1).tolist()):
        nodes = {"x": graphs.value[first:last, None], "gene": graphs.gene[first:last].long()}
        scale = graphs.available[[patient]] / max(last - first, 1)
        data.append(Data(edge_index=graphs.edge_index[:, owner == patient] - first, scale=scale, **nodes))
    return data


def _labels(patients: int) -> Tensor:
    return torch.arange(patients) % CLASSES


def _prepare(model: X2Graph, table: pd.DataFrame) -> Tensor:
    """Give `model` its network and weights by a step on a few patients, and return the node values of `table`."""
    torch.set_num_threads(1)
    model.set_params(epochs=1).fit(table[: CLASSES + 1], _labels(CLASSES + 1), np.arange(CLASSES + 1) == CLASSES)
    return model._node_values(model._values(table))


def _our_step(model: X2Graph, table: pd.DataFrame) -> tuple[float, np.ndarray]:
    values = _prepare(model, table)
    optimiser = adamw(model.classifier_.train().requires_grad_().parameters(), model.learning_rate)

    def step() -> np.ndarray:
        torch.manual_seed(0)
        scores = logits(model.classifier_, model.sampler_.sample(values))
        functional.cross_entropy(scores, _labels(BATCH)).backward()
        optimiser.step()
        optimiser.zero_grad()
        return scores.detach().numpy()

    return timed(step)


def _peer_step(model: X2Graph, table: pd.DataFrame, size: int) -> tuple[float, np.ndarray]:
    values = _prepare(model, table)
    stock = _Stock(model.classifier_).train().requires_grad_()
    optimiser = adamw(stock.parameters(), model.learning_rate)
    torch.manual_seed(0)
    data = _as_data(model.sampler_.sample(values))
    with torch.no_grad():
        stock.on(data[:1])

    def step() -> np.ndarray:
        parts = []
        for start in range(0, BATCH, size):
            scores = stock.on(data[start : start + size])
            (functional.cross_entropy(scores, _labels(BATCH)[start : start + size]) * size / BATCH).backward()
            parts.append(scores.detach())
        optimiser.step()
        optimiser.zero_grad()
        return torch.cat(parts).numpy()

    return timed(step)


def _evaluation(model: X2Graph, table: pd.DataFrame, patients: int) -> tuple[float, float]:
    values = _prepare(model, table)[:patients]
    seconds, scores = timed(lambda: model._mean_logits(model._views(values, 1, model._shared), patients))
    stock, data = _Stock(model.classifier_), _as_data(model.sampler_.sample(values))
    peer_seconds, expected = timed(lambda: torch.cat([stock.on([graph]) for graph in data]))
    np.testing.assert_allclose(scores, expected, atol=1e-4 * expected.abs().max())
    return seconds, peer_seconds


def _explanation(model: X2Graph, table: pd.DataFrame, patients: int, steps: int) -> tuple[float, float]:
    values = _prepare(model.set_params(explain_steps=steps), table)[:patients]
    seconds = best_seconds(lambda: model.attribute(table[:patients], _labels(patients).numpy()), repeats=1)
    stock, algorithm = _Stock(model.classifier_), GNNExplainer(steps, model.explain_rate)
    task = {"mode": "multiclass_classification", "task_level": "graph", "return_type": "raw"}
    explainer = Explainer(stock, algorithm, "phenomenon", task, node_mask_type="object")
    views = [graph for _, graphs in model._views(values, 1, False) for graph in _as_data(graphs) if graph.num_nodes]

    def explain_each() -> None:
        for graph in views:
            batch = Batch.from_data_list([graph])
            explainer(stock.embed(batch), batch.edge_index, target=_labels(1), graphs=batch)

    return seconds / patients, timed(explain_each)[0] / patients


def _fit(model: X2Graph, table: pd.DataFrame, patients: int) -> float:
    """Rows repeat beyond the table's size. Every epoch runs, whatever the validation loss."""
    torch.set_num_threads(1)
    rows = table.iloc[np.arange(patients) % len(table)]
    model.set_params(patience=model.epochs)
    return timed(lambda: model.fit(rows, _labels(patients), np.arange(patients) // CLASSES % 8 == 0))[0]
