from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from oncoprior.cohort.kinds import table_kind
from oncoprior.cohort.splits import make_splits
from oncoprior.knowledge.gene_sets import save_sets
from oncoprior.report.enrichment import enrichment_blocks, evidence_charts
from oncoprior.stages.enrich import enrich_task
from oncoprior.stages.explain import explain_model
from oncoprior.stages.train import train_fold
from oncoprior.storage import read_parquet, write_matrix, write_parquet

GENES = [f"G{number}" for number in range(600)]
COMPLEXES = {f"c{number}": GENES[10 * number : 10 * number + 10] for number in range(60)}
LIBRARY = {f"module {name}": genes for name, genes in COMPLEXES.items()} | {"disease": GENES[:60]}


def enriched(folder, model, signal):
    """Fits, explains and enriches on co-expressed complexes, of which the first six follow the labels by `signal`."""
    random = np.random.default_rng(0)
    labels = pd.Series(np.resize(["A", "B"], 120)).add_prefix("P")
    modules = random.normal(size=(120, 60))
    modules[labels == "A", :6] += signal
    table = pd.DataFrame(np.repeat(modules, 10, axis=1) + random.normal(0, 0.5, (120, 600)), labels.index, GENES)
    plan = pd.DataFrame({"label": labels, "group": range(120)})
    plan = plan.join(make_splits(labels, plan["group"], "kfold", 2, 0))

    def at(*names):
        return [str(folder / name) for name in names]

    splits, rna, complexes, library, terms, shares = at("splits", "rna", "complexes", "library", "terms", "shares")
    write_parquet(plan, splits, samples=list(plan.index), kinds={"rna": "expression"}, excluded=[])
    write_matrix(table, rna)
    save_sets(COMPLEXES, complexes)
    save_sets(LIBRARY, library)
    prior = {"complexes": complexes} if model == "gincco" else {}
    for fold in "01":
        train_fold(splits, {"type": model, "settings": {}}, 0, fold, *at(fold, "predictions"), [rna], **prior)
    outputs = at("units", "genes", "members", "checks", "near", "graphml", "patients")
    explain_model(
        splits,
        [rna],
        {fold: {model: str(folder / fold)} for fold in "01"},
        {"task": "t", "model": model},
        *outputs,
        {},
        {},
        {},
    )
    options, disease = {"top_genes": 60, "enrichr": [], "shuffles": 199}, {"library": "library", "term": "disease"}
    explained = {model: {name: str(folder / name) for name in ("genes", "units", "members")}}
    enrich_task(
        splits, [rna], explained, "t", ["gincco"], options, 0, disease, terms, shares, {"library": library}, library
    )
    found = {"enrichment": read_parquet(terms), "evidence": read_parquet(shares)}
    return SimpleNamespace(
        name="t", target="classes", kinds=[table_kind("expression")], rows=lambda table, **_: found[table]
    )


@pytest.mark.parametrize("model", ["gincco", "logistic"])
def test_labels_without_a_signal_give_no_term_and_no_evidence(tmp_path, model):
    task = enriched(tmp_path, model, signal=0)
    assert task.rows("enrichment")["p_value"].min() < 1e-4
    assert (task.rows("enrichment")["fdr"] == 1).all()
    [paragraph], [chart] = enrichment_blocks(task, model), evidence_charts(task)
    assert "no term is claimed" in paragraph.text
    assert "No model's share is beyond chance" in chart.caption


@pytest.mark.parametrize("model", ["gincco", "logistic"])
def test_a_planted_disease_is_found(tmp_path, model):
    task = enriched(tmp_path, model, signal=1.5)
    assert next(enrichment_blocks(task, model)).cells["Term"][0][0] == "disease"
    assert f"for {model} only" in next(evidence_charts(task)).caption
