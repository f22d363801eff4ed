"""A whole study whose models each name their table, from files that are dated tomorrow."""

import os
import time

from oncoprior import Predictor
from tests.planted import MARKERS, planted_cohort
from tests.workflow.running import ONCOPRIOR, own_study, read_tsv, run, write_config


def test_models_of_different_tables_are_fused_explained_and_saved(tmp_path):
    config = own_study(tmp_path, models=["both"], explain=["both", "on_fields"], final_model="both")
    table, _ = planted_cohort()
    table.iloc[20:, :2].set_axis(["age", "size"], axis=1).to_csv(tmp_path / "clinical.csv")
    (tmp_path / "sets.gmt").write_text("".join("\t".join([name, "", *own]) + "\n" for name, own in MARKERS.items()))
    config["cohorts"]["own"]["tables"]["clinical"] = {"source": "clinical.csv", "kind": "features"}
    config["tasks"]["own"] |= {"tables": ["rna", "clinical"], "splits": {"scheme": "kfold", "folds": 2}}
    config["models"] = {
        "on_genes": {"type": "logistic", "table": "rna"},
        "on_fields": {"type": "logistic", "table": "clinical"},
        "both": {"type": "fusion", "members": ["on_genes", "on_fields"]},
    }
    config |= {"sources": {"sets": "sets.gmt"}, "enrichment": {"libraries": ["sets"]}}
    write_config(tmp_path, config)
    for file in tmp_path.iterdir():
        os.utime(file, (time.time() + 86_400,) * 2)
    run(tmp_path, *ONCOPRIOR, "run", "--cores", "1")

    results = tmp_path / "results/own"
    assert set(read_tsv(results / "enrichment.tsv")["model"]) == {"both"}
    assert len(read_tsv(results / "tasks/own/explain/on_fields/patients.tsv")) == 100
    new, truth = planted_cohort(seed=1)
    calls = Predictor.load(tmp_path).predict({"rna": new}).set_index("sample")
    assert (calls["best_class"] == truth).mean() > 0.9
