"""The one training loop of all torch models."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.optim import AdamW

from oncoprior.errors import InputError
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
    blocks: dict[str, list[int]] | None = None,
) -> None:
    """Train with AdamW, and leave `module` in evaluation mode with the weights of its best epoch.

    `batch_loss` gets positions in `labels`, the training rows' classes. Each epoch seeds torch anew, so a run that
    resumes from `checkpoint` ends with the same weights as one that never stopped.

    A module may hold several independent models, each with its own early stopping. `blocks` then gives, for every
    tensor of its state, the models' bounds along the first axis, and `validation_loss` returns a loss per model.
    """
    optimiser = adamw(module.parameters(), schedule.learning_rate, schedule.weight_decay)
    progress = _Progress(module, optimiser, blocks)
    if checkpoint and checkpoint.exists():
        progress.load(checkpoint)
    saved_at = time.monotonic()
    while progress.epoch < schedule.epochs and progress.running(schedule.patience).any():
        random = np.random.default_rng([seed, progress.epoch])
        torch.manual_seed(random.integers(2**62))
        annealing = (1 + math.cos(math.pi * progress.epoch / schedule.epochs)) / 2 if schedule.cosine else 1
        optimiser.param_groups[0]["lr"] = schedule.learning_rate * annealing
        module.train()
        module.zero_grad()
        order = torch.from_numpy(_epoch_order(labels, schedule.oversample, random))
        for batch in order.tensor_split(math.ceil(len(order) / schedule.batch_size)):
            batch_loss(batch).backward()
            optimiser.step()
            optimiser.zero_grad()
        module.eval()
        with torch.no_grad():
            progress.finish_epoch(validation_loss(), schedule.patience)
        if checkpoint and time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
            progress.save(checkpoint)
            saved_at = time.monotonic()
    if checkpoint:
        checkpoint.unlink(missing_ok=True)
    if not progress.best_loss.isfinite().all():
        raise InputError("Training diverged: no epoch had a finite loss. Lower the model's learning_rate.")
    module.load_state_dict(progress.best)
    module.eval()


def _epoch_order(labels: np.ndarray, oversample: bool, random: np.random.Generator) -> np.ndarray:
    if not oversample:
        return random.permutation(len(labels))
    largest = np.bincount(labels).max()
    rows = [np.resize(random.permutation(np.flatnonzero(labels == label)), largest) for label in np.unique(labels)]
    return random.permutation(np.concatenate(rows))


def adamw(parameters: Iterable[Tensor], learning_rate: float, weight_decay: float = 0.0) -> AdamW:
    return AdamW(parameters, learning_rate, weight_decay=weight_decay, fused=True)


# The first optimiser imports torch's compiler, for over a second. Made here, it is shared by a study's forked jobs.
adamw([torch.zeros(1)], 1.0)


class _Progress:
    """All that training needs in order to go on."""

    def __init__(self, module: nn.Module, optimiser: AdamW, blocks: dict[str, list[int]] | None) -> None:
        self.module, self.optimiser, self.blocks = module, optimiser, blocks
        models = len(next(iter(blocks.values()))) - 1 if blocks else 1
        self.epoch = 0
        self.best_epoch = torch.zeros(models, dtype=torch.int64)
        self.best_loss = torch.full((models,), math.inf, dtype=torch.float64)
        self.best = self._weights()

    def _weights(self) -> dict[str, Tensor]:
        return {name: tensor.detach().clone() for name, tensor in self.module.state_dict().items()}

    def running(self, patience: int) -> Tensor:
        return self.epoch - self.best_epoch < patience

    def finish_epoch(self, losses: Tensor, patience: int) -> None:
        losses = torch.as_tensor(losses, dtype=torch.float64, device="cpu").reshape(-1)
        # A model whose patience has run out keeps its best weights while the others go on.
        improved = self.running(patience) & (losses < self.best_loss)
        self.epoch += 1
        self.best_epoch[improved], self.best_loss[improved] = self.epoch, losses[improved]
        models = improved.nonzero().ravel().tolist()
        for name, tensor in self.module.state_dict().items():
            for model in models:
                block = slice(*self.blocks[name][model : model + 2]) if self.blocks else ...
                self.best[name][block] = tensor[block]

    def _sections(self) -> dict[str, dict[str, Tensor]]:
        stopping = {"epoch": self.best_epoch, "loss": self.best_loss}
        return {"now": self._weights(), "best": self.best, "stopping": stopping}

    def save(self, path: Path) -> None:
        moments = {f"optimiser/{number}": state for number, state in self.optimiser.state_dict()["state"].items()}
        sections = self._sections() | moments
        tensors = {f"{key}/{name}": value for key, part in sections.items() for name, value in part.items()}
        with atomic(path) as scratch:
            save_file(tensors | {"epoch": torch.tensor(self.epoch)}, scratch)

    def load(self, path: Path) -> None:
        saved, sections = load_file(path), self._sections()
        for key, part in sections.items():
            for name, value in part.items():
                value.copy_(saved[f"{key}/{name}"])
        moments: dict[int, dict[str, Tensor]] = {}
        for key, value in saved.items():
            if key.startswith("optimiser/"):
                _, number, name = key.split("/")
                moments.setdefault(int(number), {})[name] = value
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
        self.epoch = int(saved["epoch"])
        self.module.load_state_dict(sections["now"])
