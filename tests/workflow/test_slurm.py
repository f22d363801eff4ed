"""Both cluster profiles, on a one-node Slurm that has no accounting."""

import json
from pathlib import Path

import pytest

from tests.workflow.running import ONCOPRIOR, attempt, read_tsv, run, small_study, write_config

pytestmark = pytest.mark.slow

SLURM = Path(__file__).with_name("one_node_slurm.sh")
FLAGS = ["--cores", "2", "--seconds-between-status-checks", "2"]
SITE = ["--slurm-no-account", "--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "3"]


def submissions(folder):
    lines = (folder / "slurm-jobs.txt").read_text().splitlines()
    return [dict(field.partition("=")[::2] for field in line.split()) for line in lines]


def test_the_demo_runs_through_the_slurm_profile(tmp_path):
    run(tmp_path, SLURM, *ONCOPRIOR, "demo", "--profile", "slurm", *FLAGS, *SITE)
    results = tmp_path / "results/demo"
    assert read_tsv(results / "metrics.tsv").query("metric == 'macro_auc'")["mean"].min() > 0.85
    submitted, jobs = submissions(tmp_path), read_tsv(results / "provenance/jobs.tsv")
    assert {job["JobState"] for job in submitted} == {"COMPLETED"}
    # The tables, the report and the provenance share a submission, and the provenance does not list itself.
    assert len(submitted) == (~jobs["rule"].isin(["summary", "report"])).sum() + 1
    assert {"20", "120"} <= {job["TimeLimit"] for job in submitted}


def test_only_the_torch_model_is_given_a_gpu(tmp_path):
    write_config(tmp_path, small_study(["mlp", "logistic"], gpu=True))
    folds = [
        f"results/small/tasks/metabric_pam50/models/{model}/fold_0/model.safetensors" for model in ("mlp", "logistic")
    ]
    then_list = ["bash", "-c", '"$@"; scontrol --oneliner show jobs', "bash"]
    command = [*ONCOPRIOR, "run", *folds, "--profile", "slurm", "--retries", "0", *FLAGS, *SITE]
    _, printed = attempt(tmp_path, SLURM, *then_list, *command)
    (given,) = [line for line in printed.splitlines() if "gres:gpu" in line or "gres/gpu" in line]
    assert "_mlp_" in given
    # The node only claims to have a GPU. The job finds that out, and the login node does not ask.
    assert "Error: The config says gpu: true, but" in printed
    assert [(tmp_path / fold).exists() for fold in folds] == [False, True]


def test_a_small_study_runs_through_the_generic_profile(tmp_path):
    write_config(tmp_path, small_study())
    submit = "sbatch --parsable -c {threads} --mem {resources.mem_mb} -t {resources.runtime} --comment {resources.gpu}"
    site = ["--cluster-generic-submit-cmd", submit, "--cluster-generic-cancel-cmd", "scancel"]
    run(tmp_path, SLURM, *ONCOPRIOR, "run", "--profile", "cluster", *FLAGS, *site, "--set-threads", "train=2")
    assert (tmp_path / "results/small/report.html").exists()
    assert json.loads((tmp_path / "results/small/logs/train/metabric_pam50/logistic/0.log").read_text())["threads"] == 2
    assert sum(job["ProcCnt"] == "2" for job in submissions(tmp_path)) >= 4
