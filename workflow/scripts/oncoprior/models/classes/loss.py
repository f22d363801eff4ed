"""Cross-entropy, with rare classes weighed up."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from oncoprior.models.balance import class_weights, row_weights
from oncoprior.models.loss import BatchLoss, Loss


class CrossEntropy(Loss):
    def outputs(self, labels: np.ndarray) -> int:
        return int(labels.max()) + 1

    def summed(self, labels: np.ndarray, balance: float, device: torch.device) -> BatchLoss:
        truth = torch.tensor(labels, device=device)
        weights = torch.tensor(row_weights(labels, balance)).float().to(device)

        def loss(logits: Tensor, rows: Tensor) -> Tensor:
            return (cross_entropy(logits, truth[rows].expand(len(logits), -1), reduction="none") * weights[rows]).sum(1)

        return loss

    def mean(self, labels: np.ndarray, training: np.ndarray, balance: float | None, device: torch.device) -> BatchLoss:
        truth, weights = torch.tensor(labels, device=device), None
        if balance is not None:
            weights = torch.tensor(class_weights(labels[training], balance), dtype=torch.float32, device=device)
        return lambda logits, rows: cross_entropy(logits, truth[rows], weights)
