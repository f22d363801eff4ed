"""What a neural network asks of its target: how many outputs it needs, and what to minimise."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from oncoprior.cohort.targets import Part

# From a batch's outputs, and its positions among the labels that the loss was made for.
BatchLoss = Callable[[Tensor, Tensor], Tensor]


class Loss(Part, ABC):
    """`labels` are as `Rows` has them, and `balance` is a model's `class_balance`."""

    slot = "loss"

    @abstractmethod
    def outputs(self, labels: np.ndarray) -> int: ...

    @abstractmethod
    def summed(self, labels: np.ndarray, balance: float, device: torch.device) -> BatchLoss:
        """For outputs that are networks x outputs x rows, each network's loss."""

    @abstractmethod
    def mean(self, labels: np.ndarray, training: np.ndarray, balance: float | None, device: torch.device) -> BatchLoss:
        """For outputs that are rows x outputs. Only the `training` rows set the weights."""
