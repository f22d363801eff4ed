"""Batches of patients' graphs: pruned, sampled, and joined into one graph."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numba import njit
from torch import Tensor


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
    """Draws nodes, then edges among them, without replacement.

    A draw is a window on a shuffled list: from a start, it takes entries that the patient has until the quota is met.
    That costs far less than a shuffle per patient, and lets evaluation's views spread evenly over the list.
    """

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
        self.view_order = _shuffled(genes).to(edges.device)
        self.fused = edges.device.type == "cpu"

    @property
    def most_arcs(self) -> int:
        """In one patient's graph, with self-loops."""
        return self.node_quota + self.edge_quota * (1 if self.directed else 2)

    def degree_histogram(self) -> Tensor:
        """Of a draw from the unpruned network, with one node of degree 1 added, since PNA divides by the mean."""
        values, starts = self.edges.new_zeros(1, self.genes).float(), self.edges.new_zeros(1, 2).long()
        graph = self._build(values, self.view_order, starts, self.edges, _count_nodes(values))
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
        edges, available = self.edges, torch.full_like(starts[:, 0], self.genes) if shared else _count_nodes(values)
        if shared or (self.draws and not self.per_patient):
            graph = self._build(values.new_zeros(1, self.genes), order, starts[:1], edges, available[:1])
            if shared:
                return SharedGraph(graph, values.index_select(1, graph.gene))
            values = values + values.new_full((self.genes,), torch.nan).index_fill_(0, graph.gene.long(), 0)
            ends = graph.gene[graph.edge_index]
            edges = torch.cat([ends, graph.edge[None, ~graph.is_loop]])
            edges = edges if self.directed else edges[:, ends[0] < ends[1]]
        return self._build(values, order, starts, edges, available)

    def _build(self, values: Tensor, order: Tensor, starts: Tensor, edges: Tensor, available: Tensor) -> Graphs:
        starts = starts % starts.new_tensor([self.genes, max(1, edges.shape[1])])
        tensors = (values.contiguous(), order, starts, edges.contiguous())
        limits = (self.node_quota, self.edge_quota, self.directed)
        if self.fused:
            arrays = _build_on_cpu(*(tensor.numpy() for tensor in tensors), *limits)
            return Graphs(*map(torch.from_numpy, arrays), available=available)  # type: ignore[misc]
        return Graphs(*_build_with_torch(*tensors, *limits), available=available)  # type: ignore[misc]


def _count_nodes(values: Tensor) -> Tensor:
    return values.shape[1] - values.isnan().sum(1, dtype=torch.int32)


def _shuffled(count: int) -> Tensor:
    # Numpy's legacy generator is frozen, so a saved model keeps its views under any later release.
    return torch.from_numpy(np.random.RandomState(0).permutation(count)).int()


def _window(has: Tensor, start: Tensor, quota: int) -> Tensor:
    """In each row, the first `quota` true entries from `start` on, wrapping round."""
    before = torch.nn.functional.pad(has.cumsum(1, dtype=torch.int32), (1, 0))
    return has & ((before[:, :-1] - before.gather(1, start[:, None])) % before[:, -1:].clamp(min=1) < quota)


def _build_with_torch(
    values: Tensor, order: Tensor, starts: Tensor, edges: Tensor, node_quota: int, edge_quota: int, directed: bool
) -> tuple[Tensor, ...]:
    held = torch.empty_like(values, dtype=torch.bool)
    held[:, order] = _window(~values[:, order].isnan(), starts[:, 0], node_quota)
    node_of = held.flatten().cumsum(0).view(held.shape) - 1
    patient, taken = _window(held[:, edges[0]] & held[:, edges[1]], starts[:, 1], edge_quota).nonzero().T
    arcs = torch.stack([node_of[patient, edges[0, taken]], node_of[patient, edges[1, taken]], edges[2, taken]])
    gene = held.nonzero()[:, 1]
    nodes = torch.arange(len(gene), device=values.device)
    loops = torch.stack([nodes, nodes, torch.full_like(nodes, -1)])
    arcs = torch.cat([loops, arcs] if directed else [loops, arcs, arcs[[1, 0, 2]]], 1)
    source, target, edge = arcs[:, arcs[1].argsort(stable=True)].int()
    first_node, first_arc = (
        torch.nn.functional.pad(counts.cumsum(0), (1, 0)).int() for counts in (held.sum(1), target.bincount())
    )
    return first_node, gene.int(), values[held], first_arc, source, target, edge


@njit(cache=True)
def _build_on_cpu(
    values: np.ndarray,
    order: np.ndarray,
    starts: np.ndarray,
    edges: np.ndarray,
    node_quota: int,
    edge_quota: int,
    directed: bool,
) -> tuple[np.ndarray, ...]:
    # Whether a patient has a gene is unpredictable, so the loops write always and advance by 0 or 1, without a branch.
    patients, genes = values.shape
    most_nodes, most_arcs = patients * node_quota + 1, patients * (node_quota + 2 * edge_quota)
    first_node, first_arc = np.zeros(patients + 1, np.int32), np.empty(most_nodes, np.int32)
    gene, value = np.empty(most_nodes, np.int32), np.empty(most_nodes, np.float32)
    source, target, edge = np.empty(most_arcs, np.int32), np.empty(most_arcs, np.int32), np.empty(most_arcs, np.int32)
    held, node_of, next_arc = np.empty(genes, np.uint8), np.empty(genes, np.uint32), np.empty(genes, np.uint32)
    taken = np.empty(edge_quota + 1, np.uint32)
    nodes = arcs = 0
    for patient in range(patients):
        row = values[patient]
        for column in range(genes):
            held[column] = row[column] == row[column]
        if node_quota < genes:
            count, position = 0, starts[patient, 0]
            for _ in range(genes):
                column = np.uint32(order[position])
                count += held[column]
                held[column] &= count <= node_quota
                position = position + 1 if position + 1 < genes else 0
        for column in range(genes):
            gene[nodes], value[nodes], node_of[column], next_arc[column] = column, row[column], nodes, 1
            nodes += held[column]
        first_node[patient + 1] = nodes
        count, start = 0, starts[patient, 1]
        for low, high in ((start, edges.shape[1]), (0, start)):
            for candidate in range(np.uint64(low), np.uint64(high)):
                if count == edge_quota:
                    break
                taken[np.uint32(count)] = candidate
                count += held[np.uint32(edges[0, candidate])] & held[np.uint32(edges[1, candidate])]
        for chosen in taken[:count]:
            next_arc[edges[1, chosen]] += 1
            next_arc[edges[0, chosen]] += not directed
        for node in range(first_node[patient], nodes):
            first_arc[node], source[arcs], target[arcs], edge[arcs] = arcs, node, node, -1
            degree = next_arc[gene[node]]
            next_arc[gene[node]] = arcs + 1
            arcs += degree
        for chosen in taken[:count]:
            for side in range(1 if directed else 2):
                tail, head = edges[side, chosen], edges[1 - side, chosen]
                arc = next_arc[head]
                source[arc], target[arc], edge[arc] = node_of[tail], node_of[head], edges[2, chosen]
                next_arc[head] += 1
    first_arc[nodes] = arcs
    return first_node, gene[:nodes], value[:nodes], first_arc[: nodes + 1], source[:arcs], target[:arcs], edge[:arcs]
