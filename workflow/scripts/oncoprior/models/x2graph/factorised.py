"""The classifier's logits without a width x width product per node in the first or the last layer.

The first layer maps a table with a row per gene, not each node. The last layer is linear, so it maps pooled states.
Both read the weights inside PyG's layers, which is why pyproject.toml bounds its version.
"""

from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.nn import BatchNorm, InstanceNorm, LayerNorm
from torch_geometric.utils import softmax

from oncoprior.models.x2graph.classifier import Classifier
from oncoprior.models.x2graph.hidden import Hidden, add_rows, add_softmax, is_fused, sum_into
from oncoprior.models.x2graph.sampling import Graphs, Sampler, SharedGraph


def is_factorised(model: Classifier) -> bool:
    """Minima and maxima (PNA) and a vector on each edge leave no product to save."""
    return model.architecture != "pna" and not (model.membership is not None and model.gnn.supports_edge_attr)


def takes_shared_graph(model: Classifier) -> bool:
    return model.architecture in ("gcn", "sg", "sage") and model.gnn.num_layers == 2 and model.membership is None


def floats_per_graph(model: Classifier, sampler: Sampler, shared: bool) -> int:
    """Roughly what one graph takes in memory, with gradients."""
    arcs = sampler.node_quota if shared else sampler.most_arcs
    stored = 6 * model.gnn.hidden_channels * model.gnn.num_layers
    if not is_factorised(model) or not is_fused(model.gene_value.weight):
        return stored * (arcs + 2 * sampler.node_quota)
    nothing_stored = model.architecture != "gen" and model.gnn.num_layers <= 2
    return 16 * arcs + (32 if nothing_stored else stored) * sampler.node_quota


def logits(model: Classifier, graphs: Graphs | SharedGraph, mask: Tensor | None = None) -> Tensor:
    """The fastest way to the model's logits. `mask` multiplies each node's embedded features."""
    if isinstance(graphs, SharedGraph):
        return model.classify(graphs.graph, _shared_stack(model, graphs.graph, graphs.values).flatten(1))
    if not is_factorised(model):
        embedded = model.embed(graphs)
        return model(graphs, embedded if mask is None else embedded * mask[:, None])
    stack = _gen_stack if model.architecture == "gen" else _linear_stack
    return model.classify(graphs, stack(model, graphs, _Embedded(model, graphs, mask)).flatten(1))


@dataclass(frozen=True)
class _Embedded:
    """The input layer's states: `mask * [embedding of gene, linear map of value]`."""

    model: Classifier
    graphs: Graphs
    mask: Tensor | None

    def mapped(self, matrix: Tensor) -> tuple[Tensor, Tensor]:
        """A row per gene and a direction, such that a mapped state is its gene's row + value * direction."""
        ids, value = self.model.gene_id.weight, self.model.gene_value
        of_ids, of_value = matrix.split([ids.shape[1], value.out_features], 1)
        return functional.linear(ids, of_ids, of_value @ value.bias), of_value @ value.weight[:, 0]

    def aggregate(self, graphs: Graphs, weight: Tensor, matrices: list[Tensor]) -> Hidden:
        table, direction = self.mapped(torch.cat(matrices))
        kinds, width = len(matrices), len(matrices[0])
        weight = weight if self.mask is None else weight * self.mask.index_select(0, graphs.source)
        value = graphs.value[:, None].expand(-1, kinds)
        return Hidden.of(graphs, weight, table.view(-1, width), graphs.gene, value, direction.view(kinds, width))

    def hidden(self) -> Hidden:
        identity = torch.eye(self.model.gnn.in_channels, device=self.graphs.value.device)
        return self.aggregate(_unlinked(self.graphs), torch.ones_like(self.graphs.value), [identity])

    def project(self, vectors: Tensor) -> Tensor:
        table, direction = self.mapped(vectors)
        projected = table.index_select(0, self.graphs.gene) + self.graphs.value[:, None] * direction
        return projected if self.mask is None else projected * self.mask[:, None]


def _unlinked(graphs: Graphs) -> Graphs:
    """The same nodes with self-loops only."""
    steps = torch.arange(len(graphs.gene) + 1, dtype=torch.int32, device=graphs.gene.device)
    return replace(graphs, first_arc=steps, source=steps[:-1], target=steps[:-1], edge=torch.full_like(steps[:-1], -1))


def _aggregate(graphs: Graphs, weight: Tensor, states: Tensor, matrices: list[Tensor]) -> Hidden:
    nodes, kinds, width = len(states), len(matrices), len(matrices[0])
    table = functional.linear(states, torch.cat(matrices)).view(-1, width)
    row = torch.arange(nodes, dtype=torch.int32, device=states.device)
    return Hidden.of(graphs, weight, table, row, states.new_zeros(nodes, kinds), states.new_zeros(kinds, width))


def _linear_stack(model: Classifier, graphs: Graphs, embedded: _Embedded) -> Tensor:
    """GCN, SG, SAGE and GAT: each layer is a weighted sum over arcs of linearly mapped states."""
    states: _Embedded | Hidden = embedded
    fixed = None if model.architecture == "gat" else _fixed_weights(model, graphs)
    *inner, last = model.gnn.convs
    for conv, norm in zip(inner, model.gnn.norms, strict=False):
        weight = _attention(conv, graphs, states) if fixed is None else fixed
        matrices, bias = _linear_parts(conv)
        if isinstance(states, Hidden):
            summed = _aggregate(graphs, weight, states.dense(), matrices)
        else:
            summed = states.aggregate(graphs, weight, matrices)
        states = _activate(summed.rescaled(1, bias), norm, model.gnn.act)
    weight = _attention(last, graphs, states) if fixed is None else fixed
    return _read_out(model, graphs, weight, states if isinstance(states, Hidden) else states.hidden())


def _shared_stack(model: Classifier, graph: Graphs, values: Tensor) -> Tensor:
    """Two layers of fixed weights on one graph: the genes' rows cross its arcs once, for all patients."""
    weight, (matrices, bias) = _fixed_weights(model, graph), _linear_parts(model.gnn.convs[0])
    (patients, nodes), kinds, width = values.shape, len(matrices), len(bias)
    table, direction = _Embedded(model, graph, None).mapped(torch.cat(matrices))
    slots, senders = (graph.by_kind(ends, kinds) for ends in (graph.target, graph.gene.index_select(0, graph.source)))
    table = add_rows(nodes * kinds, slots, senders, weight, table.view(-1, width))
    signal = add_rows(nodes * kinds, slots, graph.source, weight, values.T).T.reshape(-1, kinds)
    steps = torch.arange(patients * nodes + 1, dtype=torch.int32, device=values.device)
    # Each node's sum is now one term per kind of arc, so it stands alone with that many arcs from itself.
    ends, edge = steps[:-1].repeat_interleave(kinds), steps[:kinds].repeat(patients * nodes) - 1
    row = steps[:nodes].repeat(patients)
    copies = Graphs(steps[::nodes], row, values.flatten(), steps * kinds, ends, ends, edge, graph.available)
    states = Hidden.of(copies, values.new_ones(len(ends)), table, row, signal, direction.view(kinds, width))
    return _read_out(model, graph, weight, _activate(states.rescaled(1, bias), model.gnn.norms[0], model.gnn.act))


def _read_out(model: Classifier, graphs: Graphs, weight: Tensor, states: Hidden) -> Tensor:
    """The last layer and the readout. A node's share is what its outgoing arcs carry to the nodes that are read."""
    matrices, bias = _linear_parts(model.gnn.convs[-1])
    table, nodes, kinds = _readout_table(model, graphs), len(graphs.gene), len(matrices)
    senders, readers = graphs.by_kind(graphs.source, kinds), graphs.gene.index_select(0, graphs.target)
    shares = add_rows(nodes * kinds, senders, readers, weight, table).view(nodes, kinds * table.shape[1])
    copies = states.graphs.patients // graphs.patients
    pooled = states.pool(shares if copies == 1 else shares.repeat(copies, 1))
    totals = add_rows(graphs.patients, graphs.patient, graphs.gene, torch.ones_like(graphs.value), table)
    mapped = sum(part @ matrix.T for part, matrix in zip(pooled.chunk(kinds, 1), matrices, strict=True))
    return mapped + totals[:, :, None] * bias


def _gen_stack(model: Classifier, graphs: Graphs, embedded: _Embedded) -> Tensor:
    """GEN: softmax aggregation, then a two-layer perceptron with batch norm on each node."""
    states, unlinked, ones = embedded.hidden(), _unlinked(graphs), torch.ones_like(graphs.value)
    for conv, norm in zip(model.gnn.convs, model.gnn.norms, strict=True):
        expand, inner_norm, relu, _, contract = conv.mlp
        dense = add_softmax(conv, graphs, states.dense())
        states = _activate(_aggregate(unlinked, ones, dense, [expand.weight]), inner_norm, relu)
        if conv is not model.gnn.convs[-1]:
            states = _activate(_aggregate(unlinked, ones, states.dense(), [contract.weight]), norm, model.gnn.act)
    return contract(states.pool(_readout_table(model, graphs).index_select(0, graphs.gene)))


def _readout_table(model: Classifier, graphs: Graphs) -> Tensor:
    return graphs.value.new_ones(model.genes, 1) if model.gene_shares is None else model.gene_shares


def _linear_parts(conv: Any) -> tuple[list[Tensor], Tensor]:
    """A layer's matrix for arcs, then SAGE's for self-loops; and its bias."""
    if hasattr(conv, "lin_r"):
        return [conv.lin_l.weight, conv.lin_r.weight], conv.lin_l.bias
    if hasattr(conv, "lin_root"):
        return [conv.lin_rel.weight, conv.lin_root.weight], conv.lin_rel.bias
    return [conv.lin.weight], conv.bias if conv.lin.bias is None else conv.lin.bias


def _fixed_weights(model: Classifier, graphs: Graphs) -> Tensor:
    degree, strength = graphs.first_arc.diff().float(), graphs.value.new_ones(1)
    if model.membership is not None and len(model.membership):
        strength = torch.where(graphs.is_loop, 1, model.edge_weights(model.membership[graphs.edge]))
    if model.architecture == "sage":
        mean = (degree - 1).clamp(min=1).reciprocal().index_select(0, graphs.target)
        return mean.index_fill_(0, graphs.first_arc[:-1].long(), 1) * strength
    if model.membership is not None:
        degree = sum_into(len(degree), graphs.target, strength.expand(len(graphs.target)))
    damping = degree.rsqrt()
    return damping.index_select(0, graphs.source) * damping.index_select(0, graphs.target) * strength


def _attention(conv: Any, graphs: Graphs, states: _Embedded | Hidden) -> Tensor:
    sending, receiving = states.project(torch.cat([conv.att_src[0], conv.att_dst[0]]) @ conv.lin.weight).T
    scores = sending.index_select(0, graphs.source) + receiving.index_select(0, graphs.target)
    return softmax(functional.leaky_relu(scores, conv.negative_slope), graphs.target.long(), num_nodes=len(sending))


def _activate(states: Hidden, norm: Any, activation: nn.Module) -> Hidden:
    norm = norm.module if isinstance(norm, BatchNorm) else norm
    if not isinstance(norm, nn.Identity):
        mean, variance = _statistics(states, norm)
        scale = (variance + norm.eps).rsqrt()
        states = states.rescaled(scale, -mean * scale)
        states = states if norm.weight is None else states.rescaled(norm.weight, norm.bias)
    if isinstance(activation, nn.GELU):
        return replace(states, slope=None)
    return replace(states, slope=activation.weight if isinstance(activation, nn.PReLU) else states.scale.new_zeros(1))


def _statistics(states: Hidden, norm: Any) -> tuple[Tensor, Tensor]:
    """The mean and variance that `norm` would use. Batch norm's running statistics are updated as it would."""
    nodes = len(states.graphs.gene)
    if isinstance(norm, nn.BatchNorm1d) and (not norm.training or nodes < 2):
        return norm.get_buffer("running_mean"), norm.get_buffer("running_var")
    means, variances = states.moments()
    if isinstance(norm, InstanceNorm):
        return means, variances
    if isinstance(norm, LayerNorm):
        mean = means.mean(1, keepdim=True)
        return mean, (variances + (means - mean).square()).mean(1, keepdim=True)
    shares = states.graphs.sizes / nodes
    mean = shares @ means
    variance = shares @ (variances + (means - mean).square())
    norm.running_mean.lerp_(mean.detach(), norm.momentum)
    norm.running_var.lerp_(variance.detach() * nodes / (nodes - 1), norm.momentum)
    return mean, variance
