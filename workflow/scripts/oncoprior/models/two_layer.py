"""Training of networks with one hidden layer: one network, or many side by side."""

import math
import warnings
import zlib
from collections.abc import Callable
from dataclasses import fields
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from oncoprior.models.base import Rows
from oncoprior.models.loss import Loss
from oncoprior.models.neural import NeuralModel
from oncoprior.models.training import Schedule, pick_device, train
from oncoprior.models.weights import Weights

_FIRST_BIAS = 2.0  # every unit starts switched on, so that low values count as well as high ones
_UNIT_GAIN_WEIGHTS = 1200
_DROPOUT_SLOTS = 1021
_VALIDATION_BATCH = 256


class Dropout(NamedTuple):
    """One batch's factors, each slots x rows. `slots` gives each feature's slot; units take theirs in turn."""

    slots: Tensor
    features: Tensor | None
    units: Tensor | None


class FirstLayer(nn.Module):
    """Maps features x rows to networks x units x rows. A network with fewer units than the widest is padded with 0."""

    weight: nn.Parameter
    units: list[int]  # per network
    bounds: list[int]  # of the networks, along the first axis of `weight`

    def matrix(self, network: int) -> np.ndarray | sparse.csr_array:
        """One network's weights, units x features."""
        raise NotImplementedError

    def logits(self, rows: Tensor, dropout: Dropout, bias: Tensor, head: Tensor) -> Tensor:
        """Networks x classes x rows, from how far each unit's activity is from its activity at rest."""
        inputs = rows.T if dropout.features is None else dropout.features[dropout.slots].mul_(rows.T)
        activities = (self(inputs) + bias).relu()
        if dropout.units is not None:
            activities = activities * dropout.units[torch.arange(bias.shape[1], device=rows.device) % _DROPOUT_SLOTS]
        return head @ (activities - bias.relu())

    def penalty(self) -> Tensor | float:
        return 0.0


class DenseLayer(FirstLayer):
    def __init__(self, features: int, units: int, settings: NeuralModel) -> None:
        super().__init__()
        self.units, self.bounds = [units], [0, units]
        self.weight = nn.Parameter(xavier_uniform((units, features), features + units, [settings.seed, 0]))

    def forward(self, inputs: Tensor) -> Tensor:
        return (self.weight @ inputs)[None]

    def matrix(self, network: int) -> np.ndarray:
        return self.weight.numpy(force=True)


class SmoothedLayer(DenseLayer):
    """A dense layer whose weights W cost trace(W L W') for a symmetric L."""

    laplacian: Tensor

    def __init__(self, laplacian: sparse.csr_array, units: int, settings: NeuralModel) -> None:
        super().__init__(laplacian.shape[0], units, settings)
        starts, columns, values = map(torch.from_numpy, (laplacian.indptr, laplacian.indices, laplacian.data))
        self.register_buffer("laplacian", csr_tensor(starts, columns, values, laplacian.shape), persistent=False)

    def penalty(self) -> Tensor:
        # Twice the product with one factor held still has the quadratic's gradient, for one sparse product.
        smoothed = self.laplacian @ self.weight.detach().T.contiguous()
        return 2 * (self.weight * smoothed.T).sum()


def csr_tensor(starts: Tensor, columns: Tensor, values: Tensor, shape: tuple[int, int]) -> Tensor:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
        return torch.sparse_csr_tensor(starts, columns, values, shape, check_invariants=False)


def xavier_uniform(shape: tuple[int, ...], fans: int, seed: list[int]) -> Tensor:
    draws = torch.from_numpy(np.random.default_rng(seed).random(shape, np.float32))
    return draws.sub_(0.5).mul_(2 * math.sqrt(6 / fans))


class TwoLayer(nn.Module):
    """Networks that share their input rows and their random draws, so that each trains as it would alone."""

    slots: Tensor
    gain: Tensor

    def __init__(self, first: FirstLayer, features: list[str], classes: int, settings: NeuralModel) -> None:
        super().__init__()
        self.first, self.settings = first, settings
        networks, widest = len(first.units), max(first.units)
        bias, head = torch.zeros(networks, widest, 1), torch.zeros(networks, classes, widest)
        for network, units in enumerate(first.units):
            if settings.xavier:
                head[network, :, :units] = xavier_uniform((classes, units), classes + units, [settings.seed, 1])
            elif settings.bias:
                bias[network, :units] = _FIRST_BIAS
        self.bias, self.head = nn.Parameter(bias, settings.bias), nn.Parameter(head)
        self.head_bias = nn.Parameter(torch.zeros(networks, classes, 1))
        # Adam moves every weight by about the learning rate, so a large network's logits would move too fast.
        sizes = torch.tensor(first.bounds).diff() * first.weight[0].numel()
        gain = torch.ones(networks) if settings.xavier else (_UNIT_GAIN_WEIGHTS / sizes).sqrt()
        self.register_buffer("gain", gain[:, None, None], persistent=False)
        # A feature's dropout draw follows from its name, whatever other features are read beside it.
        slots = [zlib.crc32(str(name).encode()) % _DROPOUT_SLOTS for name in features]
        self.register_buffer("slots", torch.tensor(slots), persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        """Logits, networks x classes x rows."""
        kept = (self._kept(len(rows), share) for share in (self.settings.input_dropout, self.settings.dropout))
        return self.first.logits(rows, Dropout(self.slots, *kept), self.bias, self.gain * self.head) + self.head_bias

    def _kept(self, rows: int, dropout: float) -> Tensor | None:
        if not (self.training and dropout):
            return None
        return torch.rand(_DROPOUT_SLOTS, rows, device=self.head.device).ge_(dropout).div_(1 - dropout)

    def blocks(self) -> dict[str, list[int]]:
        one_each = list(range(len(self.head) + 1))
        return {"first.weight": self.first.bounds, "bias": one_each, "head": one_each, "head_bias": one_each}

    def weights(self, network: int) -> Weights:
        units = self.first.units[network]
        bias, head = self.bias[network, :units, 0], self.gain[network] * self.head[network, :, :units]
        head_bias = self.head_bias[network, :, 0] - head @ bias.relu()
        return Weights(self.first.matrix(network), *(part.numpy(force=True) for part in (bias, head, head_bias)))


def fit_networks(first: FirstLayer, features: list[str], rows: Rows, settings: NeuralModel) -> list[Weights]:
    """Train the networks that start with `first` on `rows`, whose values are already scaled."""
    device, loss = pick_device(), Loss.of(settings.target)
    module = TwoLayer(first, features, loss.outputs(rows.labels), settings).to(device)
    values = torch.from_numpy(rows.values).to(device)
    training, held = np.flatnonzero(~rows.validation), np.flatnonzero(rows.monitored)

    def loss_on(part: np.ndarray) -> Callable[[Tensor], Tensor]:
        positions = torch.tensor(part, device=device)
        summed = loss.summed(rows.labels[part], settings.class_balance, device)
        return lambda batch: summed(module(values.index_select(0, positions[batch])), batch)

    training_loss, held_loss = loss_on(training), loss_on(held)
    train(
        module,
        lambda batch: training_loss(batch).sum() / len(batch) + first.penalty(),
        lambda: torch.stack([held_loss(batch) for batch in torch.arange(len(held)).split(_VALIDATION_BATCH)]).sum(0),
        rows.labels[training],
        Schedule(
            **{field.name: getattr(settings, field.name) for field in fields(Schedule) if field.name in vars(settings)}
        ),
        settings.seed,
        rows.checkpoint,
        module.blocks(),
    )
    return [module.weights(network) for network in range(len(first.units))]
