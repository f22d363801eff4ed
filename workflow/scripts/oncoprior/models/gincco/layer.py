"""The layer from genes to complexes. It stores one weight per membership, and nothing for the rest."""

from typing import Any

import numpy as np
import pandas as pd
import torch
from scipy import sparse
from torch import Tensor, nn

from oncoprior.knowledge.membership import Membership
from oncoprior.models.kernels import gincco as kernels
from oncoprior.models.kernels.simd import LANES
from oncoprior.models.neural import NeuralModel
from oncoprior.models.two_layer import Dropout, FirstLayer, csr_tensor, xavier_uniform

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
        sums = _SparseProduct.apply(self.weight, self.starts, self.members, inputs.contiguous())
        return sums.view(len(self.units), -1, inputs.shape[1])

    def logits(self, rows: Tensor, dropout: Dropout, bias: Tensor, head: Tensor) -> Tensor:
        if not rows.is_cpu:
            return super().logits(rows, dropout, bias, head)
        padding = -len(rows) % LANES
        of_genes, of_units = (
            nn.functional.pad(rows.new_ones(1, len(rows)) if kept is None else kept, (0, padding)).numpy()
            for kept in (dropout.features, dropout.units)
        )
        inputs = rows.new_zeros(rows.shape[1], len(rows) + padding).numpy()
        kernels.transpose(rows.numpy(), (dropout.slots % len(of_genes)).numpy(), of_genes, inputs)
        batch = kernels.Batch(self.starts.numpy(), self.members.numpy(), inputs, of_units)
        return _FusedLogits.apply(batch, self.weight, bias[:, :, 0], head)[:, :, : len(rows)]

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


class _FusedLogits(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, batch: kernels.Batch, weight: Tensor, bias: Tensor, head: Tensor) -> Tensor:
        context.batch, context.terms = batch, kernels.Terms(*(part.detach().numpy() for part in (weight, bias, head)))
        logits = head.new_zeros(*head.shape[:2], batch.inputs.shape[1])
        kernels.forward(batch, context.terms, logits.flatten(0, 1).numpy())
        return logits

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        gradients, above = kernels.Terms(*map(np.zeros_like, context.terms)), upstream.flatten(0, 1).contiguous()
        scratch = above.new_empty(2, above.shape[1])
        kernels.backward(context.batch, context.terms, scratch.numpy(), above.numpy(), gradients)
        return None, *map(torch.from_numpy, gradients)


class _SparseProduct(torch.autograd.Function):
    """A CSR matrix times genes x rows. The inputs are data, so only the weights get a gradient."""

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
