"""A saved model reads new files as its own were read, and takes the options that its messages name."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oncoprior import InputError, Predictor
from oncoprior.stages.cohorts import prepare_sheet, prepare_table
from oncoprior.stages.final import package_model
from oncoprior.stages.tasks import prepare_task
from oncoprior.stages.train import train_fold
from tests.cli.studies import CASES, command
from tests.planted import planted_cohort

NEW = planted_cohort(30, seed=1, prefix="N")[0]
PROBES = pd.Index([f"{1000 + number}_at" for number in range(80)], name="ID")


def trained(file, probes=None, **options):
    """The model of a study in the working directory."""
    prepare_sheet(["sheet.csv"], {}, "sheet")
    prepare_table(file, "sheet", {"kind": "expression"} | options, "table", probes=probes)
    task = {"label": "subtype", "splits": {"scheme": "kfold", "folds": 3}, "seed": 0}
    prepare_task("sheet", ["table"], {"rna": "expression"}, task, "splits")
    train_fold("splits", {"type": "logistic", "settings": {}}, 0, "final", "fold", "predictions", ["table"])
    platform = {"probes": [probes], "probed": ["rna"]} if probes else {}
    package_model("splits", ["table"], {"model": "fold"}, {}, "model.safetensors", **platform)
    return Predictor.load("model.safetensors")


def calls(options):
    command(f"predict model.safetensors -o calls.tsv {options}")
    return pd.read_csv("calls.tsv", sep="\t")


def assert_as_from_the_frame(predictor, options):
    expected, found = predictor.predict(NEW), calls(options)
    assert found["sample"].tolist() == list(NEW.index)
    assert found["confidence"].to_numpy() == pytest.approx(expected["confidence"].to_numpy(), abs=1e-4)


def test_the_model_remembers_its_glob_and_takes_another(cohort):
    def wide(table, suffix):
        return pd.concat([(0 * table).add_suffix("_cnv"), table.add_suffix(suffix)], axis=1).assign(age=50)

    wide(cohort[0], "_rna").to_csv("wide.csv")
    predictor = trained("wide.csv", columns="*_rna")
    wide(NEW, "_rna").to_csv("alike.csv")
    wide(NEW, ".expr").to_csv("other.csv")
    NEW.T.to_csv("plain.csv")
    for options in ("rna=alike.csv", "rna=plain.csv", "rna=other.csv --columns '*.expr'"):
        assert_as_from_the_frame(predictor, f"--table {options}")


def test_the_model_remembers_its_probes_and_takes_genes_or_another_platform(cohort):
    table, others = cohort[0], pd.Index([f"ILMN_{number}" for number in range(80)], name="ID")
    for name, probes in {"platform": PROBES, "other_platform": others}.items():
        pd.Series(table.columns, probes, name="Gene Symbol").to_csv(f"{name}.csv")
        NEW.T.set_axis(probes).to_csv(f"on_{name}.csv")
    table.T.set_axis(PROBES).to_csv("probes.csv")
    NEW.T.to_csv("genes.csv")
    predictor = trained("probes.csv", "platform.csv")
    Path("platform.csv").unlink()
    with pytest.raises(InputError, match="probes"):
        calls("--table on_other_platform.csv")
    for options in ("on_platform.csv", "genes.csv", "on_other_platform.csv --probes other_platform.csv"):
        assert_as_from_the_frame(predictor, f"--table {options}")


def test_predict_keeps_metastases_by_the_option_that_its_message_names(cohort):
    file = CASES / "predict-metastases/counts.tsv"
    new, table = pd.read_csv(file, sep="\t", index_col=0), cohort[0]
    counts = (2 ** (table.iloc[:, : len(new)] - table.mean().iloc[: len(new)]) * new.mean(axis=1).to_numpy()).round()
    counts.T.set_axis(new.index).set_axis([f"TCGA-AA-{sample}-01" for sample in table.index], axis=1).to_csv("tcga.csv")
    cohort[1].rename(index="TCGA-AA-{}".format).to_csv("sheet.csv")
    predictor = trained("tcga.csv", scale="counts")
    with pytest.raises(InputError, match="set barcodes to none"):
        calls(f"--table rna={file}")
    assert calls(f"--table rna={file} --barcodes none")["sample"].tolist() == list(new.columns)
    read = predictor.read("rna", file, barcodes="none").values
    assert read.to_numpy() == pytest.approx(np.log2(new / new.sum() * 1e6 + 1).T.to_numpy(), abs=1e-4)


def test_a_workbook_is_read_by_sheet_and_is_never_the_output(cohort):
    book = CASES / "excel-sheets/two_cohorts.xlsx"
    predictor = trained("rna.tsv")
    sizes = [len(predictor.read("rna", f"{book}#{sheet}").values) for sheet in ("Discovery", "Validation")]
    assert sizes[0] == 12 != sizes[1]
    with pytest.raises(InputError, match="is an input too"):
        command(f"predict model.safetensors --table 'rna={book}#Discovery' -o {book}")


@pytest.mark.parametrize(
    ("reading", "message"), [({"scal": "log"}, "'scale'"), ({"ids": {"rma": "as_is"}}, "from rna")]
)
def test_an_option_for_nothing_is_refused(cohort, reading, message):
    with pytest.raises(InputError, match=message):
        trained("rna.tsv").predict("rna.tsv", **reading)
