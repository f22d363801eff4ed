"""A GINCCo training step against the masked dense layer that the paper's code uses, and the null priors."""

import contextlib
import gzip
from collections.abc import Callable, Iterator
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import torch
from torch import nn

from benchmarks.timing import Result, best_seconds, in_new_process
from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.knowledge.membership import Membership
from oncoprior.knowledge.network import Network
from oncoprior.knowledge.nulls import SWAPS_PER_EDGE, rewire
from oncoprior.models.gincco.layer import ComplexLayer
from oncoprior.models.gincco.model import GINCCo
from oncoprior.models.training import adamw
from oncoprior.models.two_layer import TwoLayer

INPUTS, BATCH, CLASSES, LEARNING_RATE = 24_368, 32, 5, 1e-4
STRING_GENES = 17_000
# Complexes and weights, from the paper's Table 1. The complexes themselves were not published.
PAPER_SIZES = {"COACH": (4108, 1_431_338), "IPCA": (5744, 2_800_267)}


def run(data: Path) -> Iterator[Result]:
    with gzip.open(data / "kb/gincco_clusters/metabric_dpclus_clusters.txt.gz", "rt") as lines:
        published = {str(number): line.split() for number, line in enumerate(lines)}
    yield _compare("GINCCo step, published METABRIC DPClus complexes", published)
    for method, (complexes, weights) in PAPER_SIZES.items():
        yield _compare(f"GINCCo step, random complexes at {method}'s size", _random_sets(complexes, weights))
    yield _rewiring(data)


def _random_sets(complexes: int, weights: int) -> GeneSets:
    random, genes = np.random.default_rng(0), np.arange(STRING_GENES).astype(str).astype(object)
    size = round(weights / complexes)
    return {str(number): random.choice(genes, size, replace=False).tolist() for number in range(complexes)}


def _compare(case: str, sets: GeneSets) -> Result:
    prior = Membership.from_sets(sets)
    (seconds, *ours), peak = in_new_process(_sparse_step, prior)
    (peer_seconds, *theirs), peer_peak = in_new_process(_dense_step, prior)
    for mine, peers in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(mine, peers, atol=1e-4 * np.abs(peers).max())
    return Result(case, seconds, peak, "masked dense layer", peer_seconds, peer_peak)


def _start(prior: Membership) -> tuple[TwoLayer, torch.Tensor, torch.Tensor]:
    """The network at the paper's settings, and a batch whose first columns are the complexes' genes."""
    settings = GINCCo(xavier=True, bias=False, input_dropout=0)
    torch.manual_seed(0)
    rows, labels = torch.randn(BATCH, INPUTS), torch.randint(CLASSES, (BATCH,))
    return TwoLayer(ComplexLayer([prior], prior.genes, settings), prior.genes, CLASSES, settings), rows, labels


def _sparse_step(prior: Membership) -> tuple[float, np.ndarray, np.ndarray]:
    network, rows, labels = _start(prior)
    optimiser, read = adamw(network.parameters(), LEARNING_RATE), rows[:, : len(prior.genes)].contiguous()
    return _time_step(
        lambda: network(read)[0].T,
        labels,
        lambda: network.first.weight.grad,
        optimiser,
        repeats=30,
    )


def _dense_step(prior: Membership) -> tuple[float, np.ndarray, np.ndarray]:
    network, rows, labels = _start(prior)
    cells = tuple(torch.from_numpy(axis).long() for axis in prior.matrix.nonzero())
    mask = torch.zeros(len(prior.names), INPUTS).index_put_(cells, torch.tensor(1.0))
    weight = nn.Parameter(torch.zeros_like(mask).index_put_(cells, network.first.weight.detach()))
    head = nn.Linear(len(prior.names), CLASSES)
    head.load_state_dict({"weight": network.head[0], "bias": network.head_bias[0, :, 0]})
    optimiser = torch.optim.Adam([weight, *head.parameters()], LEARNING_RATE)
    return _time_step(
        lambda: head(nn.functional.linear(rows, weight * mask).relu()), labels, lambda: weight.grad[cells], optimiser, 3
    )


def _time_step(
    logits: Callable[[], torch.Tensor],
    labels: torch.Tensor,
    gradient: Callable[[], torch.Tensor],
    optimiser: torch.optim.Optimizer,
    repeats: int,
) -> tuple[float, np.ndarray, np.ndarray]:
    """Seconds a step, and the first step's logits and gradient."""
    first = logits()
    nn.functional.cross_entropy(first, labels).backward()
    evidence = first.numpy(force=True), gradient().numpy()
    optimiser.step()

    def step() -> None:
        optimiser.zero_grad()
        nn.functional.cross_entropy(logits(), labels).backward()
        optimiser.step()

    return best_seconds(step, repeats, warm_up=False), *evidence


def _rewiring(data: Path) -> Result:
    pairs = pd.read_csv(data / "kb/string/string_v11.5_gt700.tsv.gz", sep="\t", keep_default_na=False)
    network = Network.from_pairs(pairs["gene_a"], pairs["gene_b"])
    graph, offers = nx.Graph(network.edges.T.tolist()), SWAPS_PER_EDGE * network.edge_count

    def peer() -> None:
        # networkx counts accepted swaps, and ours offered ones: its limit on tries makes the work equal.
        with contextlib.suppress(nx.NetworkXAlgorithmError):
            nx.double_edge_swap(graph, offers, max_tries=offers, seed=0)

    seconds = best_seconds(lambda: rewire(network, 0))
    return Result("rewiring, STRING above 700", seconds, None, "networkx", best_seconds(peer, 1, warm_up=False))
