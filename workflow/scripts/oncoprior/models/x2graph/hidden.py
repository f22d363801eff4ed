"""A layer's node states, held as a recipe and computed only inside the reduction that needs them."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from oncoprior.models.kernels import x2graph as kernels
from oncoprior.models.kernels.simd import LANES
from oncoprior.models.kernels.x2graph import DENSE, MOMENTS, POOL, PROJECT
from oncoprior.models.x2graph.sampling import Graphs


def is_fused(tensor: Tensor) -> bool:
    """Whether the numba kernels apply. Plain torch operations serve every other device."""
    return tensor.device.type == "cpu"


@dataclass(frozen=True)
class Hidden:
    """A node's state is `activation(scale * sum + shift)`, with a scale and a shift per patient and channel.

    The sum runs over the node's arcs, of `weight * (table[row[source]] + value[source] * direction)`. Where there are
    two directions, self-loops use the second, with the odd rows of `table` and the second column of `value`.
    """

    graphs: Graphs
    weight: Tensor
    table: Tensor
    row: Tensor
    value: Tensor
    direction: Tensor
    scale: Tensor
    shift: Tensor
    slope: Tensor | None  # of the activation below zero; None is GELU

    @classmethod
    def of(cls, graphs: Graphs, weight: Tensor, table: Tensor, row: Tensor, value: Tensor, direction: Tensor) -> Self:
        """The sum itself: no scaling, and no activation."""
        ones = table.new_ones(graphs.patients, table.shape[1])
        return cls(graphs, weight, table, row, value, direction, ones, torch.zeros_like(ones), table.new_ones(1))

    def rescaled(self, scale: Tensor | float, shift: Tensor) -> Self:
        return replace(self, scale=self.scale * scale, shift=self.shift * scale + shift)

    def moments(self) -> tuple[Tensor, Tensor]:
        """Each patient's mean and variance per channel, before the activation."""
        centre = self._centre()
        sums = replace(self, shift=-centre)._reduce(MOMENTS).view(self.graphs.patients, 2, -1)
        offset, mean_square = (sums / self.graphs.sizes.clamp(min=1)[:, None, None]).unbind(1)
        variance = (mean_square - offset.square()).clamp(min=0)
        return (centre + offset) * self.scale + self.shift, variance * self.scale.square()

    @torch.no_grad()
    def _centre(self) -> Tensor:
        """A point among each patient's sums. About zero, float32 would lose a small variance beside a large mean."""
        nothing = self.table.new_empty(0, 0)
        if not is_fused(self.table):
            sums = replace(self, shift=torch.zeros_like(self.shift))._reduce_with_torch(MOMENTS, nothing)
            return sums.chunk(2, 1)[0] / self.graphs.sizes.clamp(min=1)[:, None]
        terms = kernels.Terms(*map(_array, self._terms(nothing)))
        out = _zeros(*terms.shift.shape)
        kernels.first_states(self._layout(), terms, out)
        return _unpadded(torch.from_numpy(out), self.table.shape[1])

    def dense(self) -> Tensor:
        """Nodes x width."""
        return self._reduce(DENSE)

    def pool(self, shares: Tensor) -> Tensor:
        """Patients x heads x width: the sums of states, weighted by `shares` (nodes x heads)."""
        return self._reduce(POOL, shares).view(self.graphs.patients, shares.shape[1], -1)

    def project(self, vectors: Tensor) -> Tensor:
        """Nodes x heads: each state's product with `vectors` (heads x width)."""
        return self._reduce(PROJECT, vectors)

    def _reduce(self, mode: int, operand: Tensor | None = None) -> Tensor:
        operand = self.table.new_empty(0, 0) if operand is None else operand
        if not is_fused(self.table):
            return self._reduce_with_torch(mode, operand)
        terms = self._terms(_padded(operand) if mode == PROJECT else operand)
        out = _FusedReduction.apply(self._layout(), self.slope is None, mode, *terms)
        return out if mode == PROJECT else _unpadded(out, self.table.shape[1])

    def _layout(self) -> kernels.Layout:
        graphs = self.graphs
        return kernels.Layout(*map(_array, (graphs.first_node, graphs.first_arc, graphs.source, self.row, self.value)))

    def _terms(self, operand: Tensor) -> tuple[Tensor, ...]:
        slope = (self.table.new_zeros(1) if self.slope is None else self.slope).expand_as(self.scale)
        return self.weight, *map(_padded, (self.table, self.direction, self.scale, self.shift, slope)), operand

    def _reduce_with_torch(self, mode: int, operand: Tensor) -> Tensor:
        graphs, kinds = self.graphs, len(self.direction)
        kind = graphs.is_loop * (kinds - 1)
        sums = add_rows(
            len(graphs.gene), graphs.target, graphs.by_kind(self.row[graphs.source], kinds), self.weight, self.table
        )
        signal = functional.one_hot(kind, kinds) * self.value[graphs.source] * self.weight[:, None]
        sums = sums + sum_into(len(graphs.gene), graphs.target, signal) @ self.direction
        if mode == MOMENTS:
            sums = sums + self.shift[graphs.patient]
            return sum_into(graphs.patients, graphs.patient, torch.cat([sums, sums.square()], 1))
        states = sums * self.scale[graphs.patient] + self.shift[graphs.patient]
        states = functional.gelu(states) if self.slope is None else functional.prelu(states, self.slope)
        if mode == POOL:
            return torch.cat([sum_into(graphs.patients, graphs.patient, states * s[:, None]) for s in operand.T], 1)
        return states if mode == DENSE else states @ operand.T


def sum_into(size: int, into: Tensor, addends: Tensor) -> Tensor:
    return addends.new_zeros(size, *addends.shape[1:]).index_add_(0, into, addends)


def add_rows(size: int, into: Tensor, taken: Tensor, weight: Tensor, table: Tensor) -> Tensor:
    """A sparse product: `out[into] += weight * table[taken]`."""
    if is_fused(table):
        return _FusedRows.apply(size, into, taken, weight, table)
    return sum_into(size, into, weight[:, None] * table[taken])


def add_softmax(conv: Any, graphs: Graphs, states: Tensor) -> Tensor:
    """Each node's state plus the softmax aggregate of its neighbours', as in GEN's layer `conv`."""
    if is_fused(states):
        return _unpadded(_FusedSoftmax.apply(graphs, _padded(states)), states.shape[1])
    return states + conv.propagate(graphs.edge_index, x=(states, states), edge_attr=None)


def _unpadded(matrix: Tensor, width: int) -> Tensor:
    return matrix[:, :width].contiguous() if width % LANES else matrix


def _padded(matrix: Tensor) -> Tensor:
    missing = -matrix.shape[1] % LANES
    return functional.pad(matrix, (0, missing)) if missing else matrix


def _array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().contiguous().numpy()


def _zeros(*shape: int) -> np.ndarray:
    # Numpy takes large blocks already zeroed and in huge pages; torch would fault in and fill each small page.
    return np.zeros(shape, np.float32)


class _FusedReduction(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, layout: kernels.Layout, gelu: bool, mode: int, *tensors: Tensor) -> Tensor:
        context.save_for_backward(*tensors)
        context.call = layout, gelu, mode
        terms = kernels.Terms(*map(_array, tensors))
        (patients, width), nodes = terms.scale.shape, len(layout.row)
        rows = {MOMENTS: 2 * patients, POOL: patients * terms.operand.shape[1]}.get(mode, nodes)
        out = _zeros(rows, len(terms.operand) if mode == PROJECT else width)
        kernels.reduce_states(layout, terms, gelu, mode, out)
        return torch.from_numpy(out)

    @staticmethod
    def backward(context: Any, above: Tensor) -> tuple[Tensor | None, ...]:
        layout, gelu, mode = context.call
        terms = kernels.Terms(*map(_array, context.saved_tensors))
        wanted = kernels.Terms(*context.needs_input_grad[3:])._replace(scale=True, shift=True)  # type: ignore[arg-type]
        into = [_zeros(len(term) * want, *term.shape[1:]) for term, want in zip(terms, wanted, strict=True)]
        kernels.reduce_states_backward(layout, terms, gelu, mode, _array(above), kernels.Terms(*into))
        return None, None, None, *(torch.from_numpy(g) if want else None for g, want in zip(into, wanted, strict=True))


class _FusedSoftmax(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, graphs: Graphs, states: Tensor) -> Tensor:
        context.save_for_backward(graphs.first_arc, graphs.source, states)
        out = _zeros(*states.shape)
        kernels.add_softmax(_array(graphs.first_arc), _array(graphs.source), _array(states), out)
        return torch.from_numpy(out)

    @staticmethod
    def backward(context: Any, above: Tensor) -> tuple[None, Tensor]:
        out = _zeros(*above.shape)
        first_arc, source, states = map(_array, context.saved_tensors)
        kernels.add_softmax_backward(first_arc, source, states, _array(above), out)
        return None, torch.from_numpy(out)


class _FusedRows(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, size: int, into: Tensor, taken: Tensor, weight: Tensor, table: Tensor) -> Tensor:
        context.save_for_backward(into, taken, weight, table)
        out = _zeros(size, table.shape[1])
        kernels.add_rows(_array(into), _array(taken), _array(weight), _array(table), out)
        return torch.from_numpy(out)

    @staticmethod
    def backward(context: Any, above: Tensor) -> tuple[Tensor | None, ...]:
        into, taken, weight, table = context.saved_tensors
        wants_weight, wants_table = context.needs_input_grad[3:]
        of_weight = (above.index_select(0, into) * table.index_select(0, taken)).sum(1) if wants_weight else None
        return None, None, None, of_weight, add_rows(len(table), taken, into, weight, above) if wants_table else None
