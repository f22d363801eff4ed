"""GNNExplainer's node masks, for many patients at once."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric.explain import GNNExplainer

from oncoprior.models.training import adamw
from oncoprior.models.x2graph.classifier import Classifier
from oncoprior.models.x2graph.factorised import logits
from oncoprior.models.x2graph.sampling import Graphs

_COEFFICIENTS = GNNExplainer.default_coeffs


def explain(model: Classifier, graphs: Graphs, targets: Tensor, steps: int, learning_rate: float) -> Tensor:
    """For each node, the share of its features that its patient's target class needs.

    Patients' losses are summed, and Adam treats each number apart, so each mask is what it would be alone.
    """
    log_odds = nn.Parameter(torch.zeros_like(graphs.value))
    optimiser = adamw([log_odds], learning_rate)
    sizes = graphs.sizes.index_select(0, graphs.patient)
    for step in range(steps):
        mask = log_odds.sigmoid()
        loss = functional.cross_entropy(logits(model, graphs, mask), targets, reduction="sum")
        if step:  # PyG's first step has no penalty either.
            entropy = functional.softplus(log_odds) - mask * log_odds
            penalty = _COEFFICIENTS["node_feat_size"] * mask + _COEFFICIENTS["node_feat_ent"] * entropy
            loss = loss + (penalty / sizes).sum()
        loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    return log_odds.detach().sigmoid()


def support(model: Classifier, graphs: Graphs, targets: Tensor, masks: Tensor) -> Tensor:
    """Each mask times its node's pull towards the target class, or 0 where that is negative.

    Adam moves every mask equally far, so masks say which nodes help but not by how much.
    """
    masks = masks.detach().requires_grad_()
    scores = logits(model, graphs, masks)
    [pull] = torch.autograd.grad((scores.gather(1, targets[:, None])[:, 0] - scores.mean(1)).sum(), masks)
    return (masks.detach() * pull).clamp(min=0)
