"""Late fusion of models that read different tables."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score

from oncoprior import InputError, LateFusion, Logistic, Predictor
from oncoprior.cohort.columns import join_tables
from oncoprior.cohort.targets.classes.predictions import classes_and_probabilities
from oncoprior.config import ROOT, resolve
from oncoprior.graphs import write_graphs
from oncoprior.stages.final import package_model
from oncoprior.stages.fitted import read_fitted
from oncoprior.stages.fuse import fuse_fold
from oncoprior.stages.model_inputs import load_dataset, on_columns
from oncoprior.stages.train import train_fold
from oncoprior.storage import read_parquet, write_matrix, write_parquet
from oncoprior.study.study import Study
from tests.models.test_interface import NETWORK, plan_for
from tests.planted import MARKERS, planted_cohort

READS = {"on_first": ["first"], "on_second": ["second"]}


def two_tables(patients, seed):
    """Both have the same genes. The first tells A from the rest, and the second B."""
    table, labels = planted_cohort(patients, genes=20, seed=seed)
    tables = {}
    for number, (name, shown) in enumerate({"first": "A", "second": "B"}.items()):
        noise = np.random.default_rng([seed, number]).normal(size=table.shape).astype(np.float32)
        tables[name] = pd.DataFrame(noise, table.index, table.columns)
        tables[name].loc[labels == shown, MARKERS[shown]] += 2.5
    return tables, labels


def test_a_models_priors_pruning_and_settings_follow_its_table():
    models = {
        "on_rna": {"type": "x2graph", "network": "mondo", "table": "rna"},
        "on_cnv": {"type": "x2graph", "network": "mondo", "table": "cnv"},
        "both": {"type": "fusion", "members": ["on_rna", "on_cnv"]},
        "xgboost": {"table": "cnv"},
    }
    task = {"tables": ["rna", "cnv"], "models": ["both", "xgboost"]}
    study = Study(resolve({"run": ["brca_rna"], "models": models, "tasks": {"brca_rna": task}}, ROOT))
    task = study.run[0]
    assert study.graphs_of(task, "both") == [("rna", "mondo", "whole"), ("cnv", "mondo", "pruned")]
    assert study.settings(task, "both")["tables"] == {"on_rna": ["rna"], "on_cnv": ["cnv"]}
    assert study.settings(task, "xgboost")["feature_share"] == 0.03
    assert "max_features" not in study.settings(task, "xgboost")
    assert "tables" not in study.settings(task, "x2graph")


def test_a_member_is_silent_on_patients_who_lack_its_table():
    (tables, labels), (new, truth) = two_tables(240, 0), two_tables(90, 1)
    tables["second"] = tables["second"].iloc[40:]
    fusion = LateFusion({name: Logistic() for name in READS}, tables=READS)
    fusion.fit(join_tables(tables, labels.index), labels)
    joined = join_tables(new, truth.index)
    assert fusion.score(joined, truth) > 0.9

    only_first = joined.filter(like="first:")
    before, support = fusion.predict_proba(only_first), fusion.attribute(only_first)
    assert accuracy_score(truth == "A", before.argmax(1) == 0) > 0.9
    assert not support.filter(like="second:").any(axis=None)
    assert set(support[truth == "A"].mean().nlargest(3).index) <= {f"first:{gene}" for gene in MARKERS["A"]}
    fusion.members_["on_second"].fit(tables["second"], np.roll(labels.iloc[40:], 1))
    np.testing.assert_array_equal(fusion.predict_proba(only_first), before)


def test_a_member_of_several_tables_reads_no_other():
    tables, labels = two_tables(90, 0)
    reads = {"pair": ["first", "second"], "lone": ["third"]}
    fusion = LateFusion({name: Logistic() for name in reads}, tables=reads)
    fusion.fit(join_tables(tables | {"third": tables["first"]}, labels.index), labels)
    assert fusion.members_["pair"].features_ == list(join_tables(tables, labels.index))


def test_a_table_without_columns_is_named():
    tables, labels = two_tables(90, 0)
    fusion = LateFusion({name: Logistic() for name in READS}, tables=READS)
    with pytest.raises(InputError, match="no column named second:FEATURE"):
        fusion.fit(tables["first"].add_prefix("first:"), labels)


def test_x2graph_is_fused_across_tables_from_stored_graphs(tmp_path):
    (tables, labels), (new, truth) = two_tables(240, 0), two_tables(90, 1)
    tables["second"] = tables["second"].iloc[40:]
    plan, splits = plan_for(tables["first"], labels), tmp_path / "splits"
    write_parquet(plan, splits, samples=list(plan.index), kinds=dict.fromkeys(tables, "expression"), excluded=[])
    graphs, models, predictions = [], [], []
    for name, table in tables.items():
        write_matrix(table, tmp_path / name, kind="expression", origin={}, inferred={"ids": "as_is"})
        graphs += [tmp_path / f"{name}.edges", tmp_path / f"{name}.nodes"]
        write_graphs(table, NETWORK, False, *graphs[-2:], name)
        models.append(tmp_path / f"{name}.model")
        predictions.append(tmp_path / f"{name}.predictions")
        recipe = {"type": "x2graph", "settings": {"epochs": 20, "learning_rate": 0.02}, "tables": [name]}
        train_fold(splits, recipe, 0, "0", models[-1], predictions[-1], graphs=graphs[-2:])
    fuse_fold(
        dict(zip(READS, predictions, strict=True)),
        {"tables": READS},
        {"fold": "0"},
        tmp_path / "weights",
        tmp_path / "fused",
    )
    fused = read_parquet(tmp_path / "fused").set_index("sample")
    alone = [read_parquet(file).eval("label == call").mean() for file in predictions]
    assert fused.eval("label == call").mean() > max(alone) + 0.1

    model, data = read_fitted(list(READS), models, tmp_path / "weights", load_dataset(splits, graphs=graphs))
    assert not fused.index.isin(tables["second"].index).all()
    again = model.predict_proba(data.table.loc[fused.index])
    np.testing.assert_allclose(again, classes_and_probabilities(fused)[1], atol=1e-4)

    degrees = on_columns({"second:net": NETWORK}, data)["second:net"].degrees()
    assert degrees["second:G0"] == 3
    assert "second:G0" in model.explained_units

    files = [tmp_path / name for name in tables]
    package_model(
        splits,
        files,
        dict(zip(READS, models, strict=True)),
        {},
        tmp_path / "final",
        tmp_path / "weights",
        graphs=graphs,
    )
    predictor = Predictor.load(tmp_path / "final")
    both, second = predictor.predict(new), predictor.predict({"second": new["second"]})
    assert accuracy_score(truth, both["best_class"].fillna("")) > 0.85
    assert accuracy_score(truth == "B", second["best_class"] == "B") > 0.85


def test_early_fusion_reads_the_genes_of_all_its_stored_graphs(tmp_path):
    table, labels = planted_cohort(genes=20)
    plan = plan_for(table, labels)
    write_parquet(plan, tmp_path / "splits", samples=list(plan.index), kinds={"rna": "expression"}, excluded=["G5"])
    graphs = []
    for name, genes in {"a": table.columns[:8], "b": table.columns[4:16]}.items():
        graphs += [tmp_path / f"{name}.edges", tmp_path / f"{name}.nodes"]
        write_graphs(table, NETWORK.restrict(genes), False, *graphs[-2:], "rna")
    read, expected = load_dataset(tmp_path / "splits", graphs=graphs).table, table.iloc[:, :16].drop(columns="G5")
    assert set(read) == set(expected)
    assert read[expected.columns].to_numpy() == pytest.approx(expected.loc[plan.index].to_numpy())
