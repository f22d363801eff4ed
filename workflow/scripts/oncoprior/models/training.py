"""The one training loop of all torch models."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from oncoprior.storage import atomic

CHECKPOINT_SECONDS = 60.0


def pick_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    patience: int
    weight_decay: float = 0.0
    cosine: bool = False
    oversample: bool = False


def train(
    module: nn.Module,
    batch_loss: Callable[[Tensor], Tensor],
    validation_loss: Callable[[], Tensor],
    labels: np.ndarray,
    schedule: Schedule,
    seed: int,
    checkpoint: Path | None = None,
) -> None:
    """Train with Adam, and leave `module` in evaluation mode with the weights of its best epoch.

    `batch_loss` gets positions in `labels`, the training rows' classes. Each epoch seeds torch anew, so a run that
    resumes from `checkpoint` ends with the same weights as one that never stopped.
    """
    optimiser = torch.optim.AdamW(module.parameters(), weight_decay=schedule.weight_decay, fused=True)
    progress = _Progress(module, optimiser)
    if checkpoint and checkpoint.exists():
        progress.load(checkpoint)
    saved_at = time.monotonic()
    while progress.epoch < schedule.epochs and progress.epoch - progress.best_epoch < schedule.patience:
        random = np.random.default_rng([seed, progress.epoch])
        torch.manual_seed(random.integers(2**62))
        annealing = (1 + math.cos(math.pi * progress.epoch / schedule.epochs)) / 2 if schedule.cosine else 1
        optimiser.param_groups[0]["lr"] = schedule.learning_rate * annealing
        module.train()
        order = torch.from_numpy(_epoch_order(labels, schedule.oversample, random))
        for batch in order.tensor_split(math.ceil(len(order) / schedule.batch_size)):
            optimiser.zero_grad()
            batch_loss(batch).backward()
            optimiser.step()
        module.eval()
        with torch.no_grad():
            progress.finish_epoch(float(validation_loss()))
        if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
            progress.save(checkpoint)
            saved_at = time.monotonic()
    module.load_state_dict(progress.best)
    module.eval()
    if checkpoint:
        checkpoint.unlink(missing_ok=True)


def _epoch_order(labels: np.ndarray, oversample: bool, random: np.random.Generator) -> np.ndarray:
    if not oversample:
        return random.permutation(len(labels))
    largest = np.bincount(labels).max()
    rows = [np.resize(random.permutation(np.flatnonzero(labels == label)), largest) for label in np.unique(labels)]
    return random.permutation(np.concatenate(rows))


class _Progress:
    """All that training needs in order to go on."""

    def __init__(self, module: nn.Module, optimiser: torch.optim.Optimizer) -> None:
        self.module, self.optimiser = module, optimiser
        self.epoch, self.best_epoch, self.best_loss = 0, 0, math.inf
        self.best = self._weights()

    def _weights(self) -> dict[str, Tensor]:
        return {name: tensor.detach().clone() for name, tensor in self.module.state_dict().items()}

    def finish_epoch(self, loss: float) -> None:
        self.epoch += 1
        if loss < self.best_loss:
            self.best_epoch, self.best_loss, self.best = self.epoch, loss, self._weights()

    def save(self, path: Path) -> None:
        sections = {"now": self._weights(), "best": self.best} | self.optimiser.state_dict()["state"]
        tensors = {f"{section}/{name}": value for section, part in sections.items() for name, value in part.items()}
        tensors["loop/counters"] = torch.tensor([self.epoch, self.best_epoch, self.best_loss], dtype=torch.float64)
        with atomic(path) as scratch:
            save_file(tensors, scratch)

    def load(self, path: Path) -> None:
        sections: dict[str, dict[str, Tensor]] = {}
        for key, tensor in load_file(path).items():
            section, name = key.split("/", 1)
            sections.setdefault(section, {})[name] = tensor
        epoch, best_epoch, self.best_loss = sections.pop("loop")["counters"].tolist()
        self.epoch, self.best_epoch, self.best = int(epoch), int(best_epoch), sections.pop("best")
        self.module.load_state_dict(sections.pop("now"))
        moments = {int(position): state for position, state in sections.items()}
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
