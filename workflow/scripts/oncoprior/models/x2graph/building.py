"""The arrays of a batch of sampled graphs, in torch. On the CPU, `kernels.sampling` gives the same result.

A draw is a window on a shuffled list: from a start, it takes the entries that the patient has until the quota is met.
That costs far less than a shuffle per patient, and lets evaluation's views spread evenly over the list.
"""

import torch
from torch import Tensor
from torch.nn import functional

from oncoprior.models.kernels.sampling import EdgeList


def list_edges(edges: Tensor, genes: int) -> EdgeList:
    order = edges[0].argsort(stable=True).int()
    first_leaving = _starts(edges[0].bincount(minlength=genes))
    return EdgeList(edges.contiguous(), first_leaving, torch.stack([edges[1, order], order]))


def _starts(counts: Tensor) -> Tensor:
    return functional.pad(counts.cumsum(0), (1, 0)).int()


def _window(has: Tensor, start: Tensor, quota: int) -> Tensor:
    """In each row, the first `quota` true entries from `start` on, wrapping round."""
    before = functional.pad(has.cumsum(1, dtype=torch.int32), (1, 0))
    return has & ((before[:, :-1] - before.gather(1, start[:, None])) % before[:, -1:].clamp(min=1) < quota)


def build_with_torch(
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
    return _starts(held.sum(1)), gene.int(), values[held], _starts(target.bincount()), source, target, edge
