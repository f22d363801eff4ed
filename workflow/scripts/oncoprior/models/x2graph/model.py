"""X2Graph as an estimator."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import torch
from torch import Tensor

from oncoprior.errors import InputError
from oncoprior.knowledge.network import Network
from oncoprior.models import CLASS_BALANCE
from oncoprior.models.archive import State
from oncoprior.models.base import Model, Rows
from oncoprior.models.limits import SWITCH, Limit, below, check_limits, one_of, whole
from oncoprior.models.loss import Loss
from oncoprior.models.training import Schedule, pick_device, train
from oncoprior.models.x2graph.classifier import ARCHITECTURES, Classifier
from oncoprior.models.x2graph.explainer import explain, support
from oncoprior.models.x2graph.factorised import floats_per_graph, logits, takes_shared_graph
from oncoprior.models.x2graph.merging import merge
from oncoprior.models.x2graph.sampling import Graphs, Sampler, SharedGraph

if TYPE_CHECKING:
    import optuna

_ACTIVATIONS, _NORMS = ("gelu", "relu", "prelu"), (None, "layer", "batch", "instance")
_LIMITS: dict[str, Limit] = {
    "architecture": one_of(*ARCHITECTURES),
    "activation": one_of(*_ACTIVATIONS),
    "norm": one_of(*_NORMS),
    "readout": one_of("gene", "sum", "mean"),
    "sampling": one_of("patient", "batch"),
    "sample_nodes": whole(1, None, "auto"),
    "sample_edges": whole(0, None, "auto"),
    "dropout": below(1),
    "weight_decay": below(100),
    **dict.fromkeys(["learning_rate", "explain_rate"], below(10)),
    **dict.fromkeys(["layers", "heads", "views", "epochs", "patience", "explain_steps"], whole(1)),
    **dict.fromkeys(["width", "batch_size"], whole(2)),
    **dict.fromkeys(["prune", "gene_ids", "oversample"], SWITCH),
}
# Outside training, patients go through in groups that take about this many floats.
_GROUP_FLOATS = 2**27
_GROUP_PATIENTS = 256

Quota = int | Literal["auto"] | None
# The patients' rows and their graphs, for each view of each group.
Views = Iterable[tuple[Tensor, Graphs | SharedGraph]]


@dataclass(eq=False, repr=False)
class X2Graph(Model):
    """A graph neural network on one graph per patient. docs/x2graph.md explains the settings."""

    prior: Network | list[Network] | None = None
    seed: int = 0
    prune: bool = False
    gene_ids: bool = True
    architecture: str = "gcn"
    layers: int = 2
    width: int = 16
    activation: str = "gelu"
    norm: str | None = None
    readout: str = "gene"
    heads: int = 4
    dropout: float = 0.4
    sample_nodes: Quota = "auto"
    sample_edges: Quota = "auto"
    sampling: str = "patient"
    views: int = 8
    epochs: int = 60
    batch_size: int = 64
    learning_rate: float = 0.007
    weight_decay: float = 0.0
    patience: int = 30
    oversample: bool = False
    class_balance: float = CLASS_BALANCE
    explain_steps: int = 10
    explain_rate: float = 0.1

    @staticmethod
    def search_space(trial: "optuna.Trial") -> dict[str, Any]:
        return {
            "architecture": trial.suggest_categorical("architecture", ["sg", "gcn", "sage", "gat"]),
            "width": trial.suggest_categorical("width", [16, 32, 64]),
            "activation": trial.suggest_categorical("activation", _ACTIVATIONS),
            "norm": trial.suggest_categorical("norm", _NORMS),
            "heads": trial.suggest_categorical("heads", [2, 4, 8]),
            "dropout": trial.suggest_float("dropout", 0, 0.6),
            "learning_rate": trial.suggest_float("learning_rate", 1e-3, 3e-2, log=True),
        }

    def _usable(self, columns: list[str]) -> list[str]:
        check_limits(self, _LIMITS)
        known = set().union(*(network.genes for network in self._networks()))
        return sorted(known.intersection(columns))

    def _networks(self) -> list[Network]:
        networks = self.prior if isinstance(self.prior, list) else [self.prior]
        if not networks or not all(isinstance(network, Network) for network in networks):
            raise InputError("X2Graph needs a knowledge base; give a Network, or a list of them, as its prior.")
        return networks  # type: ignore[return-value]

    def _fit(self, rows: Rows) -> None:
        self.network_, self.membership_ = merge(self._networks(), self.features_)
        self.quotas_ = self._quotas(rows.values[~rows.validation])
        torch.manual_seed(self.seed)
        self._build()
        values = self._node_values(rows.values)
        training, held = (torch.from_numpy(np.flatnonzero(part)) for part in (~rows.validation, rows.monitored))
        training_labels = rows.labels[~rows.validation]
        balance = None if self.oversample else self.class_balance
        loss = Loss.of(self.target).mean(rows.labels, ~rows.validation, balance, self.device_)

        def batch_loss(batch: Tensor) -> Tensor:
            scores = logits(self.classifier_, self.sampler_.sample(values[training[batch]], self._shared))
            return loss(scores, training[batch])

        # Early stopping sees the same views at every epoch, so they are kept unless they are large.
        held_values = values[held]
        arcs = len(held) * len(self.features_) / self.sampler_.node_quota * self.sampler_.most_arcs
        kept = list(self._views(held_values, 1, self._shared)) if 4 * arcs < _GROUP_FLOATS else None

        def validation_loss() -> Tensor:
            scores = self._mean_logits(kept or self._views(held_values, 1, self._shared), len(held))
            return loss(scores, held)

        schedule = Schedule(
            self.epochs,
            self.batch_size,
            self.learning_rate,
            self.patience,
            self.weight_decay,
            cosine=True,
            oversample=self.oversample,
        )
        train(self.classifier_, batch_loss, validation_loss, training_labels, schedule, self.seed, rows.checkpoint)
        self.classifier_.requires_grad_(False)

    def _quotas(self, values: np.ndarray) -> list[int | None]:
        """Nodes and edges in a draw. Small draws are the main guard against overfitting."""
        size = np.count_nonzero(values) / len(values) if self.prune else values.shape[1]
        nodes = (
            math.ceil(min(6 * math.sqrt(size), max(size / 2, 32))) if self.sample_nodes == "auto" else self.sample_nodes
        )
        edges = 2 * (nodes or math.ceil(size)) if self.sample_edges == "auto" else self.sample_edges
        return [None if nodes is None else max(int(nodes), 1), None if edges is None else int(edges)]

    def _build(self) -> None:
        self.device_, genes = pick_device(), len(self.features_)
        edges = torch.tensor(self.network_.edges, dtype=torch.int32, device=self.device_)
        self.sampler_ = Sampler(
            genes, edges, self.network_.directed, self.quotas_[0], self.quotas_[1], self.sampling == "patient"
        )
        degrees = self.sampler_.degree_histogram()
        membership = torch.tensor(self.membership_).float() if self.membership_.shape[1] > 1 else None
        self.classifier_ = Classifier(self, genes, len(self.classes_), membership, degrees).to(self.device_)

    def _node_values(self, values: np.ndarray) -> Tensor:
        """Scaled values on the device, with NaN where the patient has no node."""
        if not self.prune:
            return torch.from_numpy(self.scaler_.transform(values)).to(self.device_)
        # Zero is the reference state here, so values keep their sign, and all genes share one unit.
        unit = np.sqrt(np.mean(self.scaler_.mean**2 + self.scaler_.spread**2))
        scaled = np.clip(values, self.scaler_.low.min(), self.scaler_.high.max(), order="C")
        scaled /= unit
        scaled[values == 0] = np.nan
        return torch.from_numpy(scaled).to(self.device_)

    @property
    def _shared(self) -> bool:
        return not self.prune and takes_shared_graph(self.classifier_)

    def _views(self, values: Tensor, least: int, shared: bool) -> Views:
        size = min(max(_GROUP_FLOATS // floats_per_graph(self.classifier_, self.sampler_, shared), 1), _GROUP_PATIENTS)
        for start in range(0, len(values), size):
            for rows, graphs in self.sampler_.views(values[start : start + size], least, shared):
                yield start + rows, graphs

    @torch.no_grad()
    def _mean_logits(self, views: Views, patients: int) -> Tensor:
        sums = torch.zeros(patients, len(self.classes_), device=self.device_)
        counts = sums.new_zeros(patients, 1)
        for rows, graphs in views:
            sums[rows] += logits(self.classifier_, graphs)
            counts[rows] += 1
        return sums / counts

    def _predict_proba(self, values: np.ndarray) -> np.ndarray:
        views = self._views(self._node_values(values), self.views, self._shared)
        return self._mean_logits(views, len(values)).double().softmax(1).cpu().numpy()

    def _attribute(self, values: np.ndarray, targets: np.ndarray) -> np.ndarray:
        classes = torch.tensor(targets, device=self.device_)
        sums, counts = torch.zeros(2, *values.shape, device=self.device_)
        for rows, graphs in self._views(self._node_values(values), 1, shared=False):
            assert isinstance(graphs, Graphs)
            cells = rows[graphs.patient], graphs.gene
            masks = explain(self.classifier_, graphs, classes[rows], self.explain_steps, self.explain_rate)
            sums[cells] += support(self.classifier_, graphs, classes[rows], masks)
            counts[cells] += 1
        return (sums / counts.clamp(min=1)).cpu().numpy()

    def _state(self) -> State:
        weights = {f"weights.{name}": tensor.cpu().numpy() for name, tensor in self.classifier_.state_dict().items()}
        network = {"edges": self.network_.edges, "directed": self.network_.directed, "membership": self.membership_}
        return weights | network | {"quotas": self.quotas_}

    def _restore(self, state: State) -> None:
        self.network_ = Network(np.array(self.features_, object), state.pop("edges"), state.pop("directed"))
        self.membership_, self.quotas_ = state.pop("membership"), state.pop("quotas")
        self._build()
        self.classifier_.load_state_dict({name.removeprefix("weights."): torch.tensor(v) for name, v in state.items()})
        self.classifier_.eval().requires_grad_(False)
