import numpy as np
import pytest
import torch

from oncoprior.knowledge.membership import Membership
from oncoprior.models.gincco.layer import ComplexLayer, NumbaProduct, TorchProduct
from oncoprior.models.gincco.model import GINCCo

GENES = [f"G{number:02}" for number in range(40)]
NEEDS_GPU = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")]


@pytest.mark.parametrize("rows", [1, 7, 32, 131])
@pytest.mark.parametrize(
    ("product", "device"),
    [(NumbaProduct, "cpu"), (TorchProduct, "cpu"), pytest.param(TorchProduct, "cuda", marks=NEEDS_GPU)],
)
def test_outputs_and_gradients_equal_a_masked_dense_layer(product, device, rows):
    random = np.random.default_rng(rows)
    torch.manual_seed(rows)
    priors = [
        {str(unit): random.choice(GENES, random.integers(1, 20)).tolist() for unit in range(units)} for units in (3, 9)
    ]
    layer = ComplexLayer([Membership.from_sets(prior) for prior in priors], GENES, GINCCo(xavier=True))
    mask = torch.tensor([[gene in prior.get(str(unit), []) for gene in GENES] for prior in priors for unit in range(9)])
    dense = torch.randn(mask.shape).masked_scatter(mask, layer.weight.detach()).requires_grad_()
    inputs, upstream = torch.randn(len(GENES), rows), torch.randn(len(mask), rows)
    expected = (dense * mask) @ inputs
    expected.backward(upstream)

    layer.to(device)
    found = product.apply(layer.weight, layer.starts, layer.members, inputs.to(device))
    found.backward(upstream.to(device))
    torch.testing.assert_close(found.cpu(), expected)
    torch.testing.assert_close(layer.weight.grad.cpu(), dense.grad[mask], rtol=1e-4, atol=1e-4)
