"""GNNExplainer's node masks, for many patients at once."""

import torch
from torch import Tensor
from torch.nn import functional
from torch_geometric.explain import GNNExplainer

from oncoprior.models.x2graph.classifier import Classifier
from oncoprior.models.x2graph.factorised import logits
from oncoprior.models.x2graph.sampling import Graphs

_COEFFICIENTS = GNNExplainer.default_coeffs


def explain(model: Classifier, views: list[Graphs], targets: Tensor, steps: int, learning_rate: float) -> Tensor:
    """Patients x genes: the share of each node's features that the target class needs, and 0 for a node never seen.

    Patients' losses are summed, and Adam treats each number apart, so each mask is what it would be alone. The views
    take turns, a step each.
    """
    views = views[:steps]
    cells = [graphs.patient.long() * model.genes + graphs.gene for graphs in views]
    seen, positions = torch.cat(cells).unique(return_inverse=True)
    nodes_of_view = positions.split([len(view) for view in cells])
    log_odds = torch.zeros(len(seen), device=targets.device, requires_grad=True)
    optimiser = torch.optim.Adam([log_odds], learning_rate, fused=True)
    for step in range(steps):
        graphs, nodes = views[step % len(views)], nodes_of_view[step % len(views)]
        odds = log_odds.detach().index_select(0, nodes)
        mask = odds.sigmoid().requires_grad_()
        (slope,) = torch.autograd.grad(
            functional.cross_entropy(logits(model, graphs, mask), targets, reduction="sum"), mask
        )
        if step:  # PyG's first step has no penalty either.
            # The penalties are the mask's mean and its mean entropy, whose derivative is minus the log odds.
            penalty = _COEFFICIENTS["node_feat_size"] - _COEFFICIENTS["node_feat_ent"] * odds
            slope = slope + penalty / graphs.sizes.index_select(0, graphs.patient)
        log_odds.grad = torch.zeros_like(log_odds).index_copy_(0, nodes, slope * (mask * (1 - mask)).detach())
        optimiser.step()
    masks = log_odds.new_zeros(len(targets) * model.genes).index_copy_(0, seen, log_odds.detach().sigmoid())
    return masks.view(len(targets), model.genes)
