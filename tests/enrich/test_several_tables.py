"""Explanation and enrichment of models that each read one of a task's tables."""

import numpy as np
import pandas as pd
import pytest

from oncoprior.cohort.splits import make_splits
from oncoprior.knowledge.gene_sets import save_sets
from oncoprior.stages.enrich import enrich_task
from oncoprior.stages.explain import explain_model
from oncoprior.stages.train import train_fold
from oncoprior.storage import read_parquet, write_matrix, write_parquet
from tests.planted import MARKERS, planted_cohort

KINDS = {"signal": "expression", "noise": "expression", "clinical": "features"}
OUTPUTS = ("units", "genes", "members", "checks", "near", "graphml", "patients")


@pytest.fixture(scope="module")
def task(tmp_path_factory):
    """Each model is named after its table. `noise` has the genes of `signal`, for the first 90 patients."""
    folder, (signal, labels) = tmp_path_factory.mktemp("task"), planted_cohort(genes=60)
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=signal.shape), signal.index, signal.columns)
    clinical = noise.iloc[:, :3].set_axis(["age", "size", "nodes"], axis=1)
    plan = pd.DataFrame({"label": labels, "group": range(len(labels))})
    plan = plan.join(make_splits(labels, plan["group"], "kfold", 2, 0))
    splits, tables = str(folder / "splits"), [str(folder / f"{name}.table") for name in KINDS]
    write_parquet(plan, splits, samples=list(plan.index), kinds=KINDS, excluded=[])
    for table, file in zip([signal, noise.iloc[:90], clinical], tables, strict=True):
        write_matrix(table, file)
    for name in KINDS:
        models = {fold: {name: str(folder / name / fold)} for fold in "01"}
        for fold, files in models.items():
            recipe = {"type": "logistic", "settings": {}, "tables": [name]}
            train_fold(splits, recipe, 0, fold, files[name], str(folder / "predictions"), tables)
        outputs = (str(folder / name / output) for output in OUTPUTS)
        explain_model(splits, tables, models, {"task": "t", "model": name}, *outputs, {}, {}, {})
    return folder, splits, tables


def enriched(task, *models):
    folder, splits, tables = task
    save_sets({"markers": [gene for genes in MARKERS.values() for gene in genes]}, library := str(folder / "library"))
    explained = {model: {name: str(folder / model / name) for name in OUTPUTS[:3]} for model in models}
    options, outputs = {"top_genes": 12, "enrichr": [], "shuffles": 199}, [str(folder / name) for name in "ab"]
    enrich_task(splits, tables, explained, "t", [], options, 0, {}, *outputs, {"library": library})
    return read_parquet(outputs[0])


def test_a_model_of_noise_gets_no_credit_for_another_tables_signal(task):
    by_model = enriched(task, "signal", "noise").groupby("model")
    assert by_model["linked"].max().to_dict() == {"signal": 12, "noise": 0}
    assert by_model["fdr"].min()["signal"] < 0.05


def test_a_model_without_genes_is_not_enriched(task):
    assert set(enriched(task, "signal", "clinical")["model"]) == {"signal"}


def test_a_patient_who_lacks_the_models_table_is_not_explained(task):
    patients = pd.read_csv(task[0] / "noise/patients", sep="\t")
    assert sorted(patients["sample"]) == [f"P{number:03}" for number in range(90)]
