from functools import partial

import numpy as np
import pytest
import torch

from oncoprior.knowledge.membership import Membership
from oncoprior.models.gincco.layer import ComplexLayer
from oncoprior.models.gincco.model import GINCCo
from oncoprior.models.two_layer import Dropout, FirstLayer

GENES = [f"G{number:02}" for number in range(40)]
UNITS, CLASSES, SLOTS = (3, 9), 4, 11
NEEDS_GPU = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")]


@pytest.mark.parametrize("rows", [1, 7, 32, 131])
@pytest.mark.parametrize("dropping", [False, True])
@pytest.mark.parametrize(
    ("path", "device"),
    [(ComplexLayer, "cpu"), (FirstLayer, "cpu"), pytest.param(ComplexLayer, "cuda", marks=NEEDS_GPU)],
)
def test_logits_and_gradients_equal_a_masked_dense_network(path, device, dropping, rows):
    random = np.random.default_rng(rows)
    torch.manual_seed(rows)
    priors = [
        {str(unit): random.choice(GENES, random.integers(1, 20)).tolist() for unit in range(units)} for units in UNITS
    ]
    layer = ComplexLayer([Membership.from_sets(prior) for prior in priors], GENES, GINCCo(xavier=True))
    mask = torch.tensor(
        [[[gene in prior.get(str(unit), []) for gene in GENES] for unit in range(max(UNITS))] for prior in priors]
    )
    dense = torch.randn(mask.shape).masked_scatter(mask, layer.weight.detach()).requires_grad_()
    bias = (torch.randn(len(UNITS), max(UNITS), 1) * mask.any(2, keepdim=True)).requires_grad_()
    head = torch.randn(len(UNITS), CLASSES, max(UNITS), requires_grad=True)
    values, upstream = torch.randn(rows, len(GENES)), torch.randn(len(UNITS), CLASSES, rows)
    slots = torch.randint(SLOTS, (len(GENES),))
    of_genes, of_units = torch.randint(2, (2, SLOTS, rows)) * 2.0 if dropping else torch.ones(2, SLOTS, rows)
    activities = ((dense * mask) @ (values.T * of_genes[slots]) + bias).relu() * of_units[: max(UNITS)]
    expected = head @ (activities - bias.relu())
    of_dense, *of_others = torch.autograd.grad(expected, [dense, bias, head], upstream)

    factors = [of_genes.to(device), of_units.to(device)] if dropping else [None, None]
    dropout = Dropout(slots.to(device), *factors)
    found = path.logits(layer.to(device), values.to(device), dropout, bias.to(device), head.to(device)).cpu()
    gradients = torch.autograd.grad(found, [layer.weight, bias, head], upstream)
    assert_close = partial(torch.testing.assert_close, rtol=1e-4, atol=1e-4, check_device=False)
    assert_close(found, expected)
    assert_close(gradients, [of_dense[mask], *of_others])
