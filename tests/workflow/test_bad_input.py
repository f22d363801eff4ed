"""A user's own cohort, in a folder with an awkward name."""

import numpy as np
import pandas as pd
import pytest

from tests.workflow.running import ONCOPRIOR, attempt, run, write_config


@pytest.fixture
def folder(tmp_path):
    return tmp_path / 'Ann\'s {new} "study"'


@pytest.fixture
def config(folder):
    folder.mkdir()
    samples, genes = pd.Index([f"P{n}" for n in range(42)], name="sample"), [f"GENE{n}" for n in range(30)]
    pd.DataFrame(np.random.default_rng(0).normal(8, 1, (42, 30)), samples, genes).to_csv(folder / "rna {v2}.csv")
    sheet = pd.DataFrame({"subtype": ["A", "B"] * 21, "rare": ["A", "B"] * 20 + ["C"] * 2}, samples)
    sheet.to_csv(folder / "samples.csv")
    (folder / "edges.tsv").write_text("OTHER1\tOTHER2\nOTHER2\tOTHER3\n")
    task = {"cohort": "own", "label": "subtype", "models": ["logistic"], "final_model": "logistic"}
    return {
        "study": "own",
        "run": ["own"],
        "gene_names": None,
        "enrichment": {"libraries": []},
        "cohorts": {"own": {"samples": ["samples.csv"], "tables": {"rna": {"source": str(folder / "rna {v2}.csv")}}}},
        "networks": {"own": {"sources": ["edges.tsv"]}},
        "tasks": {"own": task},
    }


def failure(folder, config, *targets):
    write_config(folder, config)
    status, printed = attempt(folder.parent, *ONCOPRIOR, "run", folder, *targets, "--cores", "1")
    assert status != 0
    assert "Traceback" not in printed
    assert len({line for line in printed.splitlines() if line.startswith("Error")}) == 1, printed
    assert printed.splitlines()[-1].startswith("Error: "), printed
    return printed.splitlines()


def files_under(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_missing_file(folder, config):
    (folder / "samples.csv").unlink()
    (line,) = failure(folder, config)
    assert "samples.csv does not exist" in line
    assert not (folder / "results").exists()


def test_an_unknown_key(folder, config):
    (line,) = failure(folder, config | {"sead": 1})
    assert "'sead'" in line
    assert "did you mean 'seed'" in line
    assert not (folder / "results").exists()


@pytest.mark.parametrize(("label", "cause"), [("Subtyp", "no column 'Subtyp'"), ("rare", "Class 'C' has 2")])
def test_an_absent_label_column_or_a_class_too_small(folder, config, label, cause):
    config["tasks"]["own"]["label"] = label
    assert cause in failure(folder, config)[-1]
    assert files_under(folder / "results/own/tasks") == []
    assert (folder / "results/own/cohorts/own/rna/table.parquet").exists(), "the awkward path was read"


def test_no_shared_genes(folder, config):
    target = "results/own/cohorts/own/rna/networks/own.parquet"
    assert "shares no name with the table" in failure(folder, config, target)[-1]
    assert files_under((folder / target).parent) == []


def test_an_edited_file_with_braces_in_its_path_is_read_again(folder, config):
    write_config(folder, config)
    command = [*ONCOPRIOR, "run", "results/own/cohorts/own/rna/table.parquet", "--cores", "1"]
    run(folder, *command)
    table = folder / "rna {v2}.csv"
    table.write_text(table.read_text().replace("GENE7", "GENE77"))
    assert "rule table:" in run(folder, *command, "--dry-run")
