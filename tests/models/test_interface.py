"""What every model promises, leakage included."""

import sys
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from oncoprior import InputError, Network, load_model, make_model
from oncoprior.cohort.splits import TEST
from oncoprior.cohort.task import plan_task
from oncoprior.knowledge.gene_sets import save_sets
from oncoprior.models.specs import BUILT_IN
from oncoprior.stages.fuse import fuse_fold
from oncoprior.stages.train import train_fold
from oncoprior.storage import read_parquet, write_matrix, write_parquet
from tests.planted import MARKERS, planted_cohort

SETS = {f"set_{start}": [f"G{gene}" for gene in range(start, start + 4)] for start in range(0, 80, 4)}
NETWORK = Network.from_pairs(*zip(*(pair for genes in SETS.values() for pair in combinations(genes, 2)), strict=True))
PRIORS = {"gincco": SETS, "x2graph": NETWORK, "graphreg": NETWORK}
QUICK = {"ensemble": {"inner_folds": 2}, "xgboost": {"rounds": 40}, "mlp": {"epochs": 20}, "graphreg": {"epochs": 20}}
TYPES = ["logistic", "lasso", "ridge", "svm", "xgboost", "ensemble", "mlp", "gincco", "graphreg", "x2graph"]


def build(model_type):
    if model_type == "fusion":
        return make_model("fusion", prior={name: build(name) for name in ("logistic", "gincco")})
    prior = {"prior": PRIORS[model_type]} if model_type in PRIORS else {}
    return make_model(model_type, **QUICK.get(model_type, {}), **prior)


@pytest.mark.parametrize("model_type", [*TYPES, "fusion"])
def test_a_model_learns_reloads_and_treats_patients_one_by_one(model_type, tmp_path):
    table, labels = planted_cohort()
    table.iloc[::7, 20] = np.nan
    new, truth = planted_cohort(60, seed=1)
    model = build(model_type).fit(table, labels)
    probabilities = model.predict_proba(new)
    assert roc_auc_score(truth, probabilities, multi_class="ovr") > 0.9

    model.save(tmp_path / "model.safetensors")
    reloaded = load_model(tmp_path / "model.safetensors")
    np.testing.assert_allclose(reloaded.predict_proba(new[new.columns[::-1]]), probabilities, atol=1e-6)
    np.testing.assert_allclose(model.predict_proba(new[:1]), probabilities[:1], atol=1e-4)


@pytest.mark.parametrize("model_type", [*TYPES, "fusion"])
def test_a_model_learns_without_validation_rows(model_type):
    table, labels = planted_cohort()
    assert build(model_type).fit(table, labels, np.zeros(len(table), bool)).score(*planted_cohort(60, seed=1)) > 0.75


@pytest.mark.parametrize("model_type", [name for name in TYPES if BUILT_IN[name].weighs_classes])
def test_more_balance_favours_the_small_class(model_type):
    table, new = planted_cohort()[0].iloc[:, 40:], planted_cohort(seed=1)[0]
    labels = np.where(np.arange(len(table)) % 6, "large", "small")
    models = [build(model_type).set_params(class_balance=balance) for balance in (0, 1)]
    plain, balanced = (model.fit(table, labels).predict_proba(new)[:, 1].mean() for model in models)
    assert balanced > plain


@pytest.mark.parametrize("model_type", ["logistic", "lasso", "xgboost", "ensemble"])
@pytest.mark.parametrize("classes", [["A", "B"], ["A", "B", "C"]])
def test_attributions_name_the_planted_genes(model_type, classes):
    table, labels = planted_cohort()
    kept = labels.isin(classes)
    support = build(model_type).fit(table[kept], labels[kept]).attribute(table[labels == "B"]).mean()
    assert set(support.nlargest(3).index) <= {gene for name in classes for gene in MARKERS[name]}


def fit_fold(folder, model_type, table, plan, fold="0", trials=0):
    folder.mkdir(exist_ok=True)
    write_matrix(table, folder / "table")
    write_parquet(plan, folder / "splits", samples=list(plan.index), kinds={"rna": "expression"}, excluded=[])
    NETWORK.save(folder / "network")
    save_sets(SETS, folder / "sets")
    prior = {"complexes": folder / "sets"} if model_type == "gincco" else {}
    prior |= {"networks": [folder / "network"]} if PRIORS.get(model_type) is NETWORK else {}
    recipe = {"type": model_type, "settings": QUICK.get(model_type, {})}
    model, predictions = folder / f"{model_type}.safetensors", folder / f"{model_type}.parquet"
    train_fold(folder / "splits", recipe, trials, fold, model, predictions, [folder / "table"], **prior)
    return model, predictions


def plan_for(table, labels):
    splits = {"scheme": "kfold", "folds": 4}
    return plan_task(labels.to_frame("y"), {"rna": table}, {"rna": "expression"}, "y", splits, 0)[0]


def with_other_test_rows(table, plan):
    tested, table, plan = plan["0"] == TEST, table.copy(), plan.copy()
    table[tested] = 100 - 7 * table[tested]
    plan.loc[tested, "label"] = "C"
    return table, plan


@pytest.mark.parametrize(("model_type", "trials"), [*((name, 0) for name in TYPES), ("svm", 3)])
def test_changing_the_test_rows_changes_no_fitted_parameter(model_type, trials, tmp_path):
    table, labels = planted_cohort(80)
    plan = plan_for(table, labels)
    first = fit_fold(tmp_path / "first", model_type, table, plan, trials=trials)
    second = fit_fold(tmp_path / "second", model_type, *with_other_test_rows(table, plan), trials=trials)
    assert first[0].read_bytes() == second[0].read_bytes()
    assert load_file(first[0])
    assert not read_parquet(first[1]).equals(read_parquet(second[1]))


def test_changing_the_test_rows_changes_no_fusion_weight(tmp_path):
    table, labels = planted_cohort(80)
    plan, weights = plan_for(table, labels), []
    for folder, data in ((tmp_path / "a", (table, plan)), (tmp_path / "b", with_other_test_rows(table, plan))):
        members = [fit_fold(folder, name, *data)[1] for name in ("logistic", "svm")]
        fuse_fold(
            dict(zip(["logistic", "svm"], members, strict=True)),
            {},
            {"fold": "0"},
            folder / "weights",
            folder / "fused",
        )
        weights.append(read_parquet(folder / "weights"))
    assert weights[0]["weight"].nunique() > 1
    pd.testing.assert_frame_equal(*weights)


@pytest.mark.parametrize("model_type", ["logistic", "ensemble", "gincco", "x2graph"])
def test_shuffled_labels_score_at_chance(model_type, tmp_path):
    table, labels = planted_cohort(160)
    plan = plan_for(table, labels.sample(frac=1, random_state=0).set_axis(labels.index))
    scores = []
    for fold in "0123":
        tested = read_parquet(fit_fold(tmp_path, model_type, table, plan, fold)[1]).query("role == 'test'")
        scores.append(roc_auc_score(tested["label"], tested.filter(like="p:"), multi_class="ovr"))
    assert abs(np.mean(scores) - 0.5) < 0.12


def test_majority_gives_the_class_shares():
    table, labels = planted_cohort()
    model = make_model("majority").fit(table, labels, np.zeros(len(table), bool))
    np.testing.assert_allclose(model.predict_proba(table[:1]), [[0.5, 0.25, 0.25]])


def test_tabpfn_gets_only_features_chosen_on_training_rows(monkeypatch):
    stand_in = SimpleNamespace(TabPFNClassifier=lambda **_: LogisticRegression())
    monkeypatch.setitem(sys.modules, "tabpfn", stand_in)
    table, labels = planted_cohort()
    model = make_model("tabpfn", max_features=12).fit(table, labels)
    assert list(model.context_["chosen"]) == list(range(12))
    assert model.context_["examples"].shape == (96, 12)
    assert model.score(*planted_cohort(seed=1)) > 0.85


def test_unknown_settings_and_foreign_files_are_refused(tmp_path):
    with pytest.raises(InputError, match="no setting 'dept'"):
        make_model("xgboost", dept=3)
    (tmp_path / "model").write_text("not a model")
    with pytest.raises(InputError, match="Cannot open"):
        load_model(tmp_path / "model")
