"""The layer from genes to complexes. It stores one weight per membership, and nothing for the rest."""

from typing import Any

import numba
import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor, nn

from oncoprior.knowledge.membership import Membership
from oncoprior.models.neural import NeuralModel
from oncoprior.models.two_layer import FirstLayer, csr_tensor, xavier_uniform

_FIRST_NORM = 0.2


class ComplexLayer(FirstLayer):
    """The first layers of one network per prior, as one sparse matrix over `genes`, the sorted genes of them all."""

    starts: Tensor
    members: Tensor

    def __init__(self, priors: list[Membership], genes: list[str], settings: NeuralModel) -> None:
        super().__init__()
        self.priors, self.units = priors, [len(prior.names) for prior in priors]
        self.bounds = np.cumsum([0] + [prior.matrix.nnz for prior in priors]).tolist()
        sizes, index = np.zeros((len(priors), max(self.units)), np.int32), pd.Index(genes)
        for network, prior in enumerate(priors):
            sizes[network, : len(prior.names)] = np.diff(prior.matrix.indptr)
        members = [index.get_indexer(prior.genes).astype(np.int32)[prior.matrix.indices] for prior in priors]
        self.register_buffer("members", torch.from_numpy(np.concatenate(members)), persistent=False)
        self.register_buffer("starts", torch.from_numpy(np.append(0, sizes.cumsum())).int(), persistent=False)
        self.weight = nn.Parameter(torch.cat([_first_weights(prior, settings) for prior in priors]))

    def forward(self, inputs: Tensor) -> Tensor:
        product = NumbaProduct if inputs.is_cpu else TorchProduct
        sums = product.apply(self.weight, self.starts, self.members, inputs.contiguous())
        return sums.view(len(self.units), -1, inputs.shape[1])

    def matrix(self, network: int) -> sparse.csr_array:
        pattern = self.priors[network].matrix
        weights = self.weight[self.bounds[network] : self.bounds[network + 1]].numpy(force=True)
        return sparse.csr_array((weights, pattern.indices, pattern.indptr), shape=pattern.shape)


def _first_weights(prior: Membership, settings: NeuralModel) -> Tensor:
    if settings.xavier:
        return xavier_uniform((prior.matrix.nnz,), sum(prior.matrix.shape), [settings.seed, 0])
    # A complex starts as the mean of its genes, which keeps what they share and averages their noise away.
    sizes = np.diff(prior.matrix.indptr)
    return torch.from_numpy(np.repeat(_FIRST_NORM / np.sqrt(sizes, dtype=np.float32), sizes))


class NumbaProduct(torch.autograd.Function):
    """A CSR matrix times genes x rows, on the CPU. The inputs are data, so only the weights get a gradient."""

    @staticmethod
    def forward(context: Any, weight: Tensor, starts: Tensor, members: Tensor, inputs: Tensor) -> Tensor:
        context.save_for_backward(starts, members, inputs)
        sums = inputs.new_zeros(len(starts) - 1, inputs.shape[1])
        _sum_members(starts.numpy(), members.numpy(), inputs.numpy(), weight.detach().numpy(), sums.numpy())
        return sums

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        starts, members, inputs = context.saved_tensors
        gradient = inputs.new_empty(len(members))
        _member_dots(starts.numpy(), members.numpy(), inputs.numpy(), upstream.contiguous().numpy(), gradient.numpy())
        return gradient, None, None, None


class TorchProduct(torch.autograd.Function):
    """The same product by torch's sparse kernels, on any device."""

    @staticmethod
    def forward(context: Any, weight: Tensor, starts: Tensor, members: Tensor, inputs: Tensor) -> Tensor:
        context.matrix = csr_tensor(starts, members, weight.detach(), (len(starts) - 1, len(inputs)))
        context.save_for_backward(inputs)
        return context.matrix @ inputs

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        # Autograd's own rule would form the dense gradient first.
        sampled = torch.sparse.sampled_addmm(context.matrix, upstream.contiguous(), context.saved_tensors[0].T, beta=0)
        return sampled.values(), None, None, None


@numba.njit(cache=True, fastmath={"contract"})
def _sum_members(
    starts: np.ndarray, members: np.ndarray, inputs: np.ndarray, weight: np.ndarray, sums: np.ndarray
) -> None:
    for unit in range(len(sums)):
        for entry in range(starts[unit], starts[unit + 1]):
            gene, factor = members[entry], weight[entry]
            for row in range(inputs.shape[1]):
                sums[unit, row] += factor * inputs[gene, row]


@numba.njit(cache=True, fastmath={"contract", "reassoc"})
def _member_dots(
    starts: np.ndarray, members: np.ndarray, inputs: np.ndarray, upstream: np.ndarray, gradient: np.ndarray
) -> None:
    for unit in range(len(upstream)):
        for entry in range(starts[unit], starts[unit + 1]):
            gene, total = members[entry], np.float32(0)
            for row in range(inputs.shape[1]):
                total += upstream[unit, row] * inputs[gene, row]
            gradient[entry] = total
