"""Batches of patients' graphs: pruned, sampled, and joined into one graph."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from oncoprior.models.kernels.sampling import EdgeList, build_with_numba
from oncoprior.models.x2graph.building import build_with_torch, list_edges


@dataclass(frozen=True)
class Graphs:
    """Nodes in order of patient and gene. Arcs in order of target, and each node's first arc is a self-loop."""

    first_node: Tensor  # patients + 1
    gene: Tensor
    value: Tensor
    first_arc: Tensor  # nodes + 1
    source: Tensor
    target: Tensor
    edge: Tensor  # each arc's position among the network's edges; -1 for a self-loop
    available: Tensor  # each patient's number of nodes before sampling

    @property
    def patients(self) -> int:
        return len(self.first_node) - 1

    @cached_property
    def sizes(self) -> Tensor:
        return self.first_node.diff()

    @cached_property
    def patient(self) -> Tensor:
        return torch.repeat_interleave(self.sizes, output_size=len(self.gene))

    @cached_property
    def is_loop(self) -> Tensor:
        return self.edge < 0

    def by_kind(self, rows: Tensor, kinds: int) -> Tensor:
        """Each arc's row in a table that has `kinds` rows a node, of which a second is for self-loops."""
        return rows if kinds == 1 else rows * kinds + self.is_loop

    @cached_property
    def edge_index(self) -> Tensor:
        """The arcs as PyG takes them, without self-loops."""
        return torch.stack([self.source, self.target])[:, ~self.is_loop].long()


@dataclass(frozen=True)
class SharedGraph:
    """Patients who all have the same nodes and edges."""

    graph: Graphs  # of one patient, whose values mean nothing
    values: Tensor  # patients x nodes


class Sampler:
    """Draws nodes, then edges among them, without replacement."""

    def __init__(
        self, genes: int, edges: Tensor, directed: bool, nodes: int | None, edge_quota: int | None, per_patient: bool
    ) -> None:
        self.genes, self.directed, self.per_patient = genes, directed, per_patient
        self.node_quota = min(genes, genes if nodes is None else nodes)
        self.edge_quota = min(edges.shape[1], edges.shape[1] if edge_quota is None else edge_quota)
        self.draws = self.node_quota < genes or self.edge_quota < edges.shape[1]
        numbers = torch.arange(edges.shape[1]) if self.edge_quota == edges.shape[1] else _shuffled(edges.shape[1])
        numbers = numbers.int().to(edges.device)
        self.edges = torch.cat([edges[:, numbers], numbers[None]])
        self.listed = list_edges(self.edges, genes)
        self.view_order = _shuffled(genes).to(edges.device)
        self.fused = edges.device.type == "cpu"

    @property
    def most_arcs(self) -> int:
        """In one patient's graph, with self-loops."""
        return self.node_quota + self.edge_quota * (1 if self.directed else 2)

    def degree_histogram(self) -> Tensor:
        """Of a draw from the unpruned network, with one node of degree 1 added, since PNA divides by the mean."""
        values, starts = self.edges.new_zeros(1, self.genes).float(), self.edges.new_zeros(1, 2).long()
        graph = self._build(values, self.view_order, starts, self.listed, _count_nodes(values))
        return torch.nn.functional.pad(graph.first_arc.diff() - 1, (0, 1), value=1).bincount().cpu()

    def sample(self, values: Tensor, shared: bool = False) -> Graphs | SharedGraph:
        """A random draw for training. `values` is patients x genes, with NaN for a pruned node.

        `shared` says that nothing is pruned, and that the caller can use a SharedGraph.
        """
        order = torch.randperm(self.genes, device=values.device, dtype=torch.int32)
        starts = torch.randint(2**62, (len(values), 2), device=values.device)
        return self._draw(values, order, starts, shared and not (self.per_patient and self.draws))

    def views(self, values: Tensor, least: int, shared: bool = False) -> Iterator[tuple[Tensor, Graphs | SharedGraph]]:
        """Fixed draws that together hold every node: `least` for a patient, or more if that takes more.

        Yields the rows that have a further view, and their graphs. A patient's views depend on that patient alone.
        """
        listed = ~values[:, self.view_order].isnan() if self.per_patient else torch.ones_like(values, dtype=torch.bool)
        ranks = listed.cumsum(1, dtype=torch.int32)
        sizes = ranks[:, -1].long()
        counts = (-(-sizes // self.node_quota)).clamp(min=least if self.draws else 1)
        for view in range(int(counts.max())):
            rows = (counts > view).nonzero()[:, 0]
            first_nodes = torch.searchsorted(ranks, (sizes * view // counts).int()[:, None], right=True)[:, 0]
            starts = torch.stack([first_nodes, self.edges.shape[1] * view // counts], 1)
            yield rows, self._draw(values[rows], self.view_order, starts[rows], shared)

    def _draw(self, values: Tensor, order: Tensor, starts: Tensor, shared: bool) -> Graphs | SharedGraph:
        listed, available = (
            self.listed,
            starts.new_full(starts.shape[:1], self.genes) if shared else _count_nodes(values),
        )
        if shared or (self.draws and not self.per_patient):
            graph = self._build(values.new_zeros(1, self.genes), order, starts[:1], listed, available[:1])
            if shared:
                return SharedGraph(graph, values.index_select(1, graph.gene))
            values = values + values.new_full((self.genes,), torch.nan).index_fill_(0, graph.gene.long(), 0)
            ends = graph.gene[graph.edge_index]
            edges = torch.cat([ends, graph.edge[None, ~graph.is_loop]])
            listed = list_edges(edges if self.directed else edges[:, ends[0] < ends[1]], self.genes)
        return self._build(values, order, starts, listed, available)

    def _build(self, values: Tensor, order: Tensor, starts: Tensor, listed: EdgeList, available: Tensor) -> Graphs:
        starts = starts % starts.new_tensor([self.genes, max(1, listed.edges.shape[1])])
        limits = self.node_quota, self.edge_quota, self.directed
        if self.fused:
            arrays = EdgeList(*(tensor.numpy() for tensor in listed))
            built = build_with_numba(values.contiguous().numpy(), order.numpy(), starts.numpy(), arrays, *limits)
            return Graphs(*map(torch.from_numpy, (*built, available.numpy())))
        return Graphs(*(*build_with_torch(values, order, starts, listed.edges, *limits), available))


def _count_nodes(values: Tensor) -> Tensor:
    return values.shape[1] - values.isnan().sum(1, dtype=torch.int32)


def _shuffled(count: int) -> Tensor:
    # Numpy's legacy generator is frozen, so a saved model keeps its views under any later release.
    return torch.from_numpy(np.random.RandomState(0).permutation(count)).int()
