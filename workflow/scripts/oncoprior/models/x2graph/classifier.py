"""The network that classifies graphs. PyG's stock layers own the weights and define what it computes."""

from typing import Any, Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.nn import GAT, GCN, PNA, GENConv, GraphConv, GraphSAGE, MessagePassing, SGConv, global_add_pool
from torch_geometric.nn.models.basic_gnn import BasicGNN

from oncoprior.models.x2graph.sampling import Graphs

_SMALL = 0.03


class Design(Protocol):
    """The settings of X2Graph that shape its network."""

    architecture: str
    layers: int
    width: int
    activation: str
    norm: str | None
    gene_ids: bool
    readout: str
    heads: int
    dropout: float


class _SG(BasicGNN):
    supports_edge_weight, supports_edge_attr = True, False

    def init_conv(self, in_channels: int, out_channels: int, **options: Any) -> MessagePassing:
        return SGConv(in_channels, out_channels, **options)


class _GEN(BasicGNN):
    supports_edge_weight, supports_edge_attr = False, True

    def init_conv(self, in_channels: int, out_channels: int, **options: Any) -> MessagePassing:
        return GENConv(in_channels, out_channels, **options)


class _WeightedSAGE(BasicGNN):
    """SAGEConv takes no edge weights. GraphConv with mean aggregation is the same layer, and does."""

    supports_edge_weight, supports_edge_attr = True, False

    def init_conv(self, in_channels: int, out_channels: int, **options: Any) -> MessagePassing:
        return GraphConv(in_channels, out_channels, "mean", **options)


ARCHITECTURES = {"sg": _SG, "gen": _GEN, "gcn": GCN, "sage": GraphSAGE, "gat": GAT, "pna": PNA}


class Classifier(nn.Module):
    """Embedding, message passing, readout and head.

    `membership` is edges x knowledge bases for the multi-edge variant. `degrees` is a histogram, for PNA.
    """

    def __init__(self, settings: Design, genes: int, classes: int, membership: Tensor | None, degrees: Tensor):
        super().__init__()
        width, self.architecture = settings.width, settings.architecture
        self.genes = genes
        self.gene_id = nn.Embedding(genes, width // 2 if settings.gene_ids else 0)
        self.gene_value = nn.Linear(1, width - self.gene_id.embedding_dim)
        stack = ARCHITECTURES[self.architecture]
        if stack is GraphSAGE and membership is not None:
            stack = _WeightedSAGE
        options: dict[str, Any] = {}
        if stack is PNA:
            scalers = ["identity", "amplification", "attenuation"]
            options = {"aggregators": ["mean", "min", "max", "std"], "scalers": scalers, "deg": degrees}
        self.membership: Tensor | None
        self.register_buffer("membership", membership, persistent=False)
        if membership is not None and stack.supports_edge_attr:
            options["edge_dim"] = membership.shape[1]
        elif membership is not None:
            self.log_trust = nn.Parameter(torch.zeros(membership.shape[1]))
        self.gnn = stack(width, width, settings.layers, act=settings.activation, norm=settings.norm, **options)
        self.gene_shares: nn.Parameter | None = None
        if settings.readout == "gene" and settings.gene_ids:
            self.gene_shares = nn.Parameter(torch.randn(genes, settings.heads) * _SMALL)
            # One head starts as the plain sum over nodes, and gene ids start too small to drown the values.
            nn.init.constant_(self.gene_shares[:, 0], 0.5)
            nn.init.normal_(self.gene_id.weight, std=_SMALL)
            width *= settings.heads
        self.sums = settings.readout == "sum" or self.gene_shares is not None
        head = [nn.BatchNorm1d(width)] if self.sums else []
        self.head = nn.Sequential(*head, nn.Dropout(settings.dropout), nn.Linear(width, classes))

    def embed(self, graphs: Graphs) -> Tensor:
        return torch.cat([self.gene_id(graphs.gene), self.gene_value(graphs.value[:, None])], 1)

    def edge_weights(self, membership: Tensor) -> Tensor:
        """Layers that take no edge vectors get a learned weight for each knowledge base that holds the edge."""
        return membership @ self.log_trust.exp()

    def forward(self, graphs: Graphs, embedded: Tensor) -> Tensor:
        """Logits by plain message passing."""
        edges = {}
        if self.membership is not None:
            held_by = self.membership[graphs.edge[~graphs.is_loop]]
            edges = (
                {"edge_attr": held_by} if self.gnn.supports_edge_attr else {"edge_weight": self.edge_weights(held_by)}
            )
        patient = graphs.patient.long()
        states = self.gnn(embedded, graphs.edge_index, batch=patient, batch_size=graphs.patients, **edges)
        if self.gene_shares is not None:
            states = (functional.embedding(graphs.gene, self.gene_shares)[:, :, None] * states[:, None]).flatten(1)
        return self.classify(graphs, global_add_pool(states, patient, graphs.patients))

    def classify(self, graphs: Graphs, sums: Tensor) -> Tensor:
        """Logits from each patient's sums over nodes."""
        pooled = sums / graphs.sizes.clamp(min=1)[:, None]
        if self.sums:
            # An estimate of the sum over all of the patient's nodes: how many there are is itself a signal.
            pooled = pooled * graphs.available[:, None]
        return self.head(pooled)
