"""Results follow the content of inputs and settings, and nothing outdated passes for current."""

import os
import shutil

import pytest

from oncoprior.config import merge
from oncoprior.errors import InputError
from oncoprior.predict.predictor import model_file
from oncoprior.storage import sha256
from tests.workflow.running import (
    ONCOPRIOR,
    ROOT,
    SNAKEMAKE,
    attempt,
    copy_checkout,
    own_study,
    planned,
    read_tsv,
    run,
    write_config,
)

pytestmark = pytest.mark.xdist_group("freshness")

RUN = [*ONCOPRIOR, "run", "--cores", "2"]
PLAIN = [*SNAKEMAKE, "--cores", "2", "--snakefile", ROOT / "Snakefile"]
MODEL = "results/own/tasks/own/model.safetensors"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    config = own_study(folder, explain=["logistic"])
    config["tasks"]["other"] = config["tasks"]["own"] | {
        "models": ["majority"],
        "explain": [],
        "final_model": "majority",
    }
    write_config(folder, config)
    run(folder, *RUN, "all", "verdict")
    return folder, config


@pytest.fixture
def study(finished, tmp_path):
    """A copy without .snakemake, whose files are dated in no useful order."""
    ignored = shutil.ignore_patterns(".snakemake")
    return shutil.copytree(finished[0], tmp_path / "copy", ignore=ignored, copy_function=shutil.copy)


@pytest.fixture
def edit(finished, study):
    return lambda changes: write_config(study, merge(finished[1], changes))


def swap_two_labels(sheet):
    """By an older file of the same size."""
    before, text = sheet.stat(), sheet.read_text()
    fixed = sheet.with_name("fixed.csv")
    fixed.write_text(text.replace(",B\n", ",?\n", 1).replace(",C\n", ",B\n", 1).replace(",?\n", ",C\n"))
    os.utime(fixed, (1e9, 1e9))
    fixed.replace(sheet)
    assert sheet.stat().st_size == before.st_size


def contents(folder):
    return {path.relative_to(folder): sha256(path) for path in folder.rglob("[!.]*") if path.is_file()}


def test_a_copy_or_a_touch_reruns_nothing(study):
    os.utime(study / "rna.tsv")
    assert run(study, *RUN).startswith("Nothing to be done")
    assert model_file(study) == study / MODEL


def test_an_older_file_of_the_same_size_is_followed(study):
    results = study / "results/own"
    own = [results / "figures/own/mine.svg", results / "figures/notes.txt", results / "tasks/own/notes.txt"]
    for path in [*own, results / "figures/own/leaderboard.svg"]:
        path.write_text("mine")
    swap_two_labels(study / "sheet.csv")
    with pytest.raises(InputError, match=r"sheet\.csv has changed"):
        model_file(study)
    assert model_file(study / MODEL) == study / MODEL

    run(study, *PLAIN)
    labels = read_tsv(results / "tasks/own/predictions.tsv").set_index("sample")["label"]
    assert labels.to_dict() == dict(line.split(",") for line in (study / "sheet.csv").read_text().split()[1:])
    inputs = read_tsv(results / "provenance/inputs.tsv").set_index("source")
    assert inputs.loc["sheet.csv", "sha256"] == sha256(study / "sheet.csv")
    assert model_file(study) == study / MODEL
    assert not (results / "verdict").exists()
    assert {path.read_text() for path in [*own, results / "figures/own/leaderboard.yours-1.svg"]} == {"mine"}
    assert "<svg" in (results / "figures/own/leaderboard.svg").read_text()


def test_a_copy_follows_config_and_code_and_a_dry_run_moves_nothing(study, edit, tmp_path):
    before = contents(study / "results")
    checkout = copy_checkout(tmp_path / "checkout")
    with (checkout / "workflow/scripts/oncoprior/stages/evaluate.py").open("a") as code:
        code.write("\nEDITED = 1\n")
    assert dict(planned(study, workflow=checkout)).keys() == {"evaluate", "summary", "report", "provenance", "all"}
    edit({"seed": 1})
    assert {"splits", "train"} <= dict(planned(study)).keys()
    assert contents(study / "results") == before
    with pytest.raises(InputError, match=r"config\.yaml has changed"):
        model_file(study)


def test_a_failed_rerun_leaves_nothing_old_and_costs_no_training(study, edit):
    results, model = study / "results/own", (study / MODEL).read_bytes()
    edit({"tasks": {"own": {"label": "subtyp"}}})
    assert attempt(study, *RUN)[0] != 0
    assert not contents(results / "tasks")
    assert not (results / "verdict").exists()
    assert not (results / "provenance").exists()
    assert not contents(results / "figures")
    assert "logistic" not in (results / "metrics.tsv").read_text()
    assert "This report is incomplete" in (results / "report.html").read_text()
    with pytest.raises(InputError, match="0 final models"):
        model_file(study)

    edit({})
    assert "3 jobs to run." in run(study, *RUN).splitlines(), "report, provenance and all"
    assert (study / MODEL).read_bytes() == model
    assert "incomplete" not in (results / "report.html").read_text().lower()


def test_what_is_dropped_leaves_and_comes_back(study, edit):
    task, before = study / "results/own/tasks/own", contents(study / "results/own/tasks")
    edit({"tasks": {"own": {"explain": [], "splits": {"folds": 2}}}})
    run(study, *RUN, "downloads")
    assert not (task / "explain").exists()
    assert not (task / "models/logistic/fold_2").exists()
    edit({})
    run(study, *RUN, "results/own/tasks/other/splits.parquet", "--config", "run=[other]")
    assert not task.exists()
    assert "Nothing to be done" in run(study, *RUN, MODEL)
    assert contents(study / "results/own/tasks") == before


def test_results_without_a_record_do_not_pass_for_current(study):
    results = study / "results/own"
    for record in [results / ".record.json", *results.rglob(".written.json")]:
        record.unlink()
    (results / "figures/mine.svg").write_text("mine")
    (results / "tasks/own/of_a_former_rule.parquet").touch()
    with pytest.raises(InputError, match="no record"):
        model_file(study)
    run(study, *RUN, "downloads")
    assert [str(path) for path in contents(results) if path.parts[0] != "outdated"] == ["figures/mine.svg"]
    assert len(list(results.glob("outdated/tasks/own/model.*.safetensors"))) == 1


def test_a_source_that_changes_during_a_run_is_credited_with_nothing(study, tmp_path):
    checkout = copy_checkout(tmp_path / "checkout")
    with (checkout / "workflow/scripts/oncoprior/stages/evaluate.py").open("a") as code:
        code.write("\nwith open('sheet.csv', 'a') as sheet:\n    sheet.write('P999,A\\n')\n")
    scores = "results/own/tasks/own/metrics.parquet"
    status, printed = attempt(study, *RUN, scores, "--snakefile", checkout / "Snakefile")
    assert status != 0
    assert "sheet.csv changed while the study ran" in printed
    assert not (study / scores).exists()


def test_a_source_of_several_files_is_not_taken_for_edited(tmp_path):
    config = own_study(tmp_path)
    (tmp_path / "rna.tsv").rename(tmp_path / "data_mrna.txt")
    (tmp_path / "meta_mrna.txt").write_text("genetic_alteration_type: MRNA_EXPRESSION\n")
    config["cohorts"]["own"]["tables"]["rna"]["source"] = "data_mrna.txt"
    write_config(tmp_path, config)
    table = "results/own/cohorts/own/rna/table.parquet"
    run(tmp_path, *RUN, table)
    assert (tmp_path / table).exists()
