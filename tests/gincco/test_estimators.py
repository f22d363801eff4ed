"""GINCCo and its two neural baselines."""

from itertools import combinations

import networkx as nx
import numpy as np
import optuna
import pytest
import torch
from captum.attr import IntegratedGradients
from sklearn.base import clone

from oncoprior.errors import InputError
from oncoprior.knowledge.network import Network
from oncoprior.models.gincco.model import GINCCo
from oncoprior.models.graphreg import GraphReg, normalised_laplacian
from oncoprior.models.mlp import MLP
from oncoprior.models.registry import load_model
from oncoprior.models.two_layer import SmoothedLayer

PAPER = {"xavier": True, "bias": False, "cosine": False, "input_dropout": 0.0, "batch_size": 32}


def cliques(sets):
    return Network.from_pairs(*zip(*(pair for genes in sets.values() for pair in combinations(genes, 2)), strict=True))


MAKERS = {
    "gincco": GINCCo,
    "gincco as published": lambda sets: GINCCo(sets, **PAPER),
    "mlp": lambda _: MLP(hidden=64),
    "graphreg": lambda sets: GraphReg(cliques(sets), hidden=16),
}


@pytest.fixture(scope="module")
def cohort(simulate):
    return simulate(shift=1.3)


@pytest.fixture(scope="module", params=MAKERS)
def model(request, cohort):
    return MAKERS[request.param](cohort.complexes).fit(cohort.table, cohort.labels)


def test_finds_the_planted_signal(model, simulate):
    table, labels, complexes = simulate(seed=1, shift=1.3)
    assert model.score(table, labels) > 0.85
    top = model.attribute(table[labels == "b"]).mean().idxmax()
    assert top in ["complex 1", *complexes["complex 1"]]


def test_the_same_seed_gives_the_same_fit_and_survives_saving(model, cohort, tmp_path):
    clone(model).fit(cohort.table, cohort.labels).save(tmp_path / "model")
    loaded = load_model(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(cohort.table), model.predict_proba(cohort.table))
    assert loaded.attribute(cohort.table).equals(model.attribute(cohort.table))


def test_a_row_does_not_depend_on_others(model, cohort):
    alone = model.predict_proba(cohort.table.iloc[[5], ::-1])
    np.testing.assert_allclose(alone, model.predict_proba(cohort.table)[[5]], atol=1e-5)


def test_attributions_are_complete(model, cohort):
    def margin(table):
        logs = np.log(model.predict_proba(table, check_coverage=False))
        return logs[:, 1] - logs.mean(1)

    mean_patient = cohort.table.iloc[:1] * np.nan
    total = model.attribute(cohort.table, ["b"] * len(cohort.table)).sum(axis=1)
    np.testing.assert_allclose(total, margin(cohort.table) - margin(mean_patient), atol=1e-4)


def test_attributions_equal_captums(model, cohort):
    table, weights = cohort.table.iloc[:6], model.weights_
    inputs = torch.tensor(model.scaler_.transform(table[model.features_].to_numpy()))
    first = torch.tensor(weights.first @ np.eye(inputs.shape[1], dtype=np.float32))

    def hidden(rows):
        return (rows @ first.T + torch.tensor(weights.bias)).relu()

    def head(activities):
        logits = activities @ torch.tensor(weights.head).T
        return logits - logits.mean(1, keepdim=True)

    if isinstance(model, GINCCo):
        expected = IntegratedGradients(head).attribute(hidden(inputs), hidden(0 * inputs), target=2)
    else:
        expected = IntegratedGradients(lambda rows: head(hidden(rows))).attribute(inputs, target=2, n_steps=1000)
    np.testing.assert_allclose(model.attribute(table, ["c"] * 6), expected, atol=2e-3 * expected.abs().max())


def test_missing_values_and_a_class_of_two(model, cohort):
    table = cohort.table.mask(np.random.default_rng(0).random(cohort.table.shape) < 0.1).assign(G050=np.nan, G051=1.0)
    labels = np.concatenate([["z", "z"], cohort.labels[2:]])
    fitted = clone(model).fit(table, labels)
    np.testing.assert_allclose(fitted.predict_proba(table).sum(1), 1)
    assert fitted.classes_.tolist() == ["a", "b", "c", "z"]
    assert fitted.score(table, labels) > 0.7


def test_the_search_space_names_real_settings(model):
    settings = model.search_space(optuna.create_study().ask())
    assert set(settings) <= set(model.get_params())
    clone(model).set_params(**settings).check_settings()


def test_gincco_reads_only_genes_in_a_complex(cohort, tmp_path):
    prior = {"absent": ["X"], "pair": ["G001", "G000", "G001"], "part": ["G009", "Y"], "empty": []}
    GINCCo(prior, epochs=1).fit(cohort.table, cohort.labels).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    assert model.features_ == ["G000", "G001", "G009"]
    assert model.complexes_ == {"pair": ["G000", "G001"], "part": ["G009"]}
    assert model.explained_units == ["pair", "part"]


def test_without_validation_rows_all_rows_train(cohort):
    model = GINCCo(cohort.complexes).fit(cohort.table, cohort.labels, np.zeros(len(cohort.table), bool))
    assert model.score(cohort.table, cohort.labels) > 0.9


@pytest.mark.parametrize(
    ("unfit", "message"),
    [
        (GINCCo(), "no complex"),
        (GINCCo({}), "no complex"),
        (GINCCo({"other": ["X"]}), "share no gene"),
        (GINCCo({"one": ["G000"]}, epochs=0), "epochs is 0"),
        (MLP(dropout=1), "dropout is 1"),
        (MLP(learning_rate="1e-4"), "learning_rate is '1e-4'"),
        (MLP(hidden=0), "hidden is 0"),
        (GraphReg(), "no network"),
        (GraphReg(Network.from_pairs(["X"], ["Y"])), "share no gene"),
    ],
)
def test_bad_priors_and_settings_are_named(unfit, message, cohort):
    with pytest.raises(InputError, match=message):
        unfit.fit(cohort.table, cohort.labels)


def test_a_wide_mlp_learns_within_the_span_of_its_training_rows(simulate):
    (table, labels, _), new = (simulate(seed, patients=60, complexes=30, shift=2.5) for seed in (0, 1))
    model = MLP(hidden=64).fit(table, labels, np.arange(60) < 12)
    assert np.linalg.matrix_rank(model.weights_.first) == 48
    assert model.score(new.table, new.labels) > 0.85


def test_graphreg_descends_the_laplacian_penalty():
    graph = nx.relabel_nodes(nx.gnm_random_graph(12, 20, seed=0), str)
    network = Network.from_pairs(*zip(*graph.edges, strict=True))
    graph.add_node("alone")
    expected = torch.tensor(nx.normalized_laplacian_matrix(graph).toarray()).float()
    layer = SmoothedLayer(normalised_laplacian(network, list(graph)), 3, GraphReg())
    penalty = torch.trace(layer.weight @ expected @ layer.weight.T)
    torch.testing.assert_close(*(torch.autograd.grad(loss, layer.weight) for loss in (layer.penalty(), penalty)))
