"""A run on a folder, sheets of a workbook and the user's own split."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from oncoprior import InputError, Predictor
from oncoprior.storage import read_matrix
from tests.cli.studies import edit, init
from tests.planted import planted_cohort
from tests.workbooks import workbook
from tests.workflow.running import ONCOPRIOR, read_tsv, run


def test_a_folder_a_workbook_and_one_test_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, labels = planted_cohort(60, 40)
    Path("quantified").mkdir()
    for sample, values in (2**table).iterrows():
        rows = pd.DataFrame({"Name": values.index + "_tx", "Length": 900, "EffectiveLength": 700, "TPM": values.array})
        rows.assign(NumReads=1).to_csv(f"quantified/{sample}.sf", sep="\t", index=False)
    sheet = labels.to_frame("subtype").assign(part=["train"] * 40 + ["test"] * 20).reset_index()
    genes = pd.DataFrame({"gene": table.columns[:15]})
    sheets = {"Decoy": table.T.reset_index(), "Patients #1": sheet, "Panel {a}": genes}
    Path("book.xlsx").write_bytes(workbook({name: frame.to_csv(index=False) for name, frame in sheets.items()}))
    pd.DataFrame({"transcript_id": table.columns + "_tx", "gene": table.columns}).to_csv("genes.csv", index=False)
    study = init(
        "--table rna=quantified --scale linear --probes genes.csv --samples 'book.xlsx#Patients #1' "
        "--genes 'book.xlsx#Panel {a}' --label subtype --folds part"
    )
    task = {"models": ["logistic", "majority"], "explain": ["logistic"], "final_model": "logistic"}
    edit(study, {"tasks": {"subtype": task}, "enrichment": {"libraries": []}})
    run(tmp_path, *ONCOPRIOR, "run", study, "--cores", "1")

    results = study / "results/study"
    assert list(read_matrix(results / "cohorts/own/rna/table.parquet")) == list(genes["gene"])
    tested = read_tsv(results / "tasks/subtype/predictions.tsv").query("model == 'logistic'")
    assert tested["sample"].tolist() == list(labels.index[40:])
    score = read_tsv(results / "metrics.tsv").set_index(["model", "metric"]).loc["logistic", "accuracy"]
    assert score["low"] < score["mean"] == pytest.approx((tested["call"] == tested["label"]).mean())
    page = (results / "report.html").read_text()
    assert "the single test set" in page
    assert "test folds" not in page
    assert (Predictor.load(study).predict("quantified")["best_class"] == labels.array).mean() > 0.8

    shutil.copy("quantified/P001.sf", "quantified/P000.sf")
    with pytest.raises(InputError, match="quantified has changed"):
        Predictor.load(study)
    assert "table own rna" in run(tmp_path, *ONCOPRIOR, "run", study, "prepare", "--cores", "1")
