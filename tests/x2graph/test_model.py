from dataclasses import replace

import numpy as np
import optuna
import pandas as pd
import pytest

from oncoprior.errors import InputError
from oncoprior.knowledge.network import Network
from oncoprior.models.registry import load_model
from oncoprior.models.x2graph.merging import merge
from oncoprior.models.x2graph.model import X2Graph

GENES = np.array([f"g{number:03}" for number in range(120)], object)
MODULE = np.arange(120) // 10
NETWORK = Network.from_positions(GENES, *(MODULE[:, None] == MODULE).nonzero())
EDGELESS = Network.from_positions(GENES, [], [])
CHAIN = Network.from_pairs(GENES[:50], GENES[1:51], directed=True)
LABELS = np.array(["a", "b", "c"])[np.arange(240) % 3]


def cohort(effect=1.5, copy_number=False):
    """Class k raises the genes of module k."""
    values = np.random.default_rng(0).normal(size=(240, 120)) + effect * (np.arange(240)[:, None] % 3 == MODULE)
    return pd.DataFrame(np.trunc(values) if copy_number else values, columns=GENES)


@pytest.mark.parametrize("prune", [False, True])
def test_defaults_find_and_explain_a_planted_signal(prune):
    table = cohort(copy_number=prune)
    model = X2Graph(NETWORK, prune=prune).fit(table[:150], LABELS[:150])
    assert model.score(table[150:], LABELS[150:]) > 0.9
    masks = model.attribute(table[150:], LABELS[150:])
    for module, label in enumerate("abc"):
        top = masks[LABELS[150:] == label].mean().nlargest(10).index
        # After centring, low values in the other classes' modules are evidence too.
        assert top.isin(GENES[module == MODULE if prune else MODULE < 3]).sum() >= 8
    assert not masks.to_numpy()[table[150:] == 0].any()


def test_only_a_sum_tells_how_many_genes_are_altered():
    shares = np.array([0.45, 0.7, 0.95])[np.arange(240) % 3, None]
    table = pd.DataFrame(np.random.default_rng(0).random((240, 120)) < shares, columns=GENES, dtype=float)
    summed, averaged = (
        X2Graph(EDGELESS, prune=True, gene_ids=False, readout=readout)
        .fit(table[:150], LABELS[:150])
        .score(table[150:], LABELS[150:])
        for readout in ("sum", "mean")
    )
    assert summed > 0.9
    assert averaged < 0.5


def test_the_true_network_beats_a_shuffled_one():
    table, order = cohort(effect=0.6), np.random.default_rng(1).permutation(120)
    shuffled = Network.from_positions(GENES, *order[NETWORK.edges])
    real, null = (
        X2Graph(prior).fit(table[:60], LABELS[:60]).score(table[60:], LABELS[60:]) for prior in (NETWORK, shuffled)
    )
    assert real > null + 0.05


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"prune": False},
        {"prior": EDGELESS},
        {"prior": EDGELESS, "architecture": "pna", "prune": False},
        {"prior": [EDGELESS, EDGELESS], "architecture": "sage"},
        {"prior": [NETWORK, CHAIN]},
        {"prior": [NETWORK, CHAIN], "architecture": "gat"},
        {"prior": CHAIN, "sampling": "batch", "architecture": "gen", "norm": "layer"},
        {"sampling": "batch", "prune": False, "norm": "batch", "architecture": "sage"},
        {"architecture": "pna", "norm": "batch", "readout": "mean", "oversample": True},
        {"sample_nodes": None, "sample_edges": None, "gene_ids": False, "norm": "instance", "layers": 3},
    ],
    ids=lambda settings: "-".join(str(value) for name, value in settings.items() if name != "prior"),
)
def test_results_repeat_survive_saving_and_ignore_other_rows(tmp_path, settings):
    table = cohort(copy_number=True)[:40]
    table = table.mask(np.random.default_rng(2).random(table.shape) < 0.1)
    table.iloc[0] = 0.0
    model = X2Graph(**{"prior": NETWORK, "prune": True, "epochs": 2, "explain_steps": 2, "views": 2} | settings)
    expected = model.fit(table, LABELS[:40]).predict_proba(table)
    np.testing.assert_allclose(expected.sum(1), 1)
    assert expected.std(0).min() > 0
    np.testing.assert_array_equal(replace(model).fit(table, LABELS[:40]).predict_proba(table), expected)
    model.save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(table.iloc[:, ::-1]), expected)
    masks = model.attribute(table[:6], LABELS[:6])
    for row in (0, 5):
        np.testing.assert_allclose(loaded.predict_proba(table.iloc[[row]]), expected[[row]], atol=1e-5)
        np.testing.assert_allclose(loaded.attribute(table.iloc[[row]], LABELS[[row]]), masks.iloc[[row]], atol=1e-3)


def test_without_gene_ids_the_model_cannot_tell_genes_apart():
    table = cohort()
    model = X2Graph(EDGELESS, gene_ids=False, prune=True, sample_nodes=None, epochs=3).fit(table, LABELS)
    swapped = table.set_axis(GENES[::-1], axis=1)
    np.testing.assert_allclose(model.predict_proba(swapped), model.predict_proba(table), atol=1e-5)


def test_merging_records_which_networks_hold_each_edge():
    undirected = Network.from_pairs(["a", "b", "c"], ["b", "c", "absent"])
    union, membership = merge([undirected, Network.from_pairs(["b", "d"], ["a", "a"], directed=True)], list("abcd"))
    found = {"".join(ends): held for ends, held in zip(union.genes[union.edges.T], membership.tolist(), strict=True)}
    assert found == {"ab": [1, 0], "ba": [1, 1], "bc": [1, 0], "cb": [1, 0], "da": [0, 1]}


def test_searched_settings_fit():
    study, table = optuna.create_study(sampler=optuna.samplers.RandomSampler(0)), cohort()[:30]
    for _ in range(4):
        model = X2Graph(NETWORK, epochs=1, **X2Graph.search_space(study.ask())).fit(table, LABELS[:30])
        assert np.isfinite(model.predict_proba(table)).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"prior": None}, "needs a knowledge base"),
        ({"prior": Network.from_pairs(["x"], ["y"])}, "share no gene"),
        ({"architecture": "gin"}, "architecture is 'gin'"),
        ({"sample_nodes": 0.5}, "sample_nodes is 0.5"),
        ({"learning_rate": "1e-3"}, "learning_rate is '1e-3'"),
        ({"prune": "no"}, "prune is 'no'"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        X2Graph(**{"prior": NETWORK} | settings).fit(cohort(), LABELS)
