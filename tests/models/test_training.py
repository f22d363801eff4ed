import numpy as np
import pytest
import torch
from torch import nn

from oncoprior.models import training
from oncoprior.models.training import Schedule, train

LABELS = np.arange(40) % 4 // 3


def network(dropout=0.3):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(5, 8), nn.BatchNorm1d(8), nn.Dropout(dropout), nn.ReLU(), nn.Linear(8, 2))


def fit(checkpoint=None, fail_after=None):
    module = network()
    inputs, labels, epochs = torch.randn(40, 5), torch.from_numpy(LABELS), []

    def loss(batch):
        return nn.functional.cross_entropy(module(inputs[batch]), labels[batch])

    def validation_loss():
        if len(epochs) == fail_after:
            raise KeyboardInterrupt
        epochs.append(loss(slice(None)))
        return epochs[-1]

    schedule = Schedule(10, 16, 0.02, 10, weight_decay=0.1, cosine=True, oversample=True)
    train(module, loss, validation_loss, LABELS, schedule, 1, checkpoint)
    return module.state_dict(), len(epochs)


def test_a_resumed_run_ends_with_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    checkpoint = tmp_path / "checkpoint"
    with pytest.raises(KeyboardInterrupt):
        fit(checkpoint, fail_after=4)
    resumed, epochs = fit(checkpoint)
    assert epochs == 6
    assert not checkpoint.exists()
    torch.testing.assert_close(resumed, fit()[0], rtol=0, atol=0)


@pytest.mark.parametrize(
    ("losses", "blocks", "best_epochs"),
    [
        ([3, 2, 4, 5, 0, 0, 0], None, [2, 2]),
        ([[3, 9], [4, 8], [5, 7], [0, 6], [0, 7], [0, 8], [0, 0]], {"weight": [0, 1, 2]}, [1, 4]),
    ],
)
def test_each_model_keeps_its_best_epoch_before_its_patience_ran_out(losses, blocks, best_epochs):
    module, seen = nn.Linear(1, 2, bias=False), []

    def validation_loss():
        seen.append(module.weight.clone())
        return torch.tensor(losses[len(seen) - 1])

    train(module, lambda _: module.weight.sum(), validation_loss, LABELS, Schedule(7, 40, 0.1, 2), 0, blocks=blocks)
    assert len(seen) == max(best_epochs) + 2
    assert [module.weight[row] for row in (0, 1)] == [seen[epoch - 1][row] for row, epoch in enumerate(best_epochs)]


def test_oversampling_evens_the_classes():
    module, batches = nn.Linear(1, 1), []

    def loss(batch):
        batches.append(batch)
        return module.weight.sum()

    train(module, loss, module.weight.sum, LABELS, Schedule(1, 16, 0.1, 1, oversample=True), 0)
    assert np.bincount(LABELS[torch.cat(batches)]).tolist() == [30, 30]
