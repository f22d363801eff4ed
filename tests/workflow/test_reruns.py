"""What each kind of change reruns, by dry runs on the finished demo."""

import os

import pytest

from tests.workflow.running import DEMO, copy_checkout, planned, write_config

pytestmark = pytest.mark.xdist_group("demo")

# These gather the results of all models.
GATHERING = {"evaluate", "enrich", "summary", "report", "provenance", "all"}


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "checkout")


def after_edit(demo, checkout, file, addition):
    with (checkout / "workflow/scripts/oncoprior" / file).open("a") as edited:
        edited.write(addition)
    return planned(demo, "--configfile", DEMO, workflow=checkout)


def after_settings(demo, tmp_path, settings):
    return planned(demo, "--configfile", DEMO, write_config(tmp_path, settings))


def models_of(jobs):
    return {wildcards.get("model") for rule, wildcards in jobs if rule not in GATHERING}


def test_one_fold_is_redone_with_only_what_depends_on_it(demo):
    fold = "results/demo/tasks/brca_cnv/models/x2graph_mondo/fold_1/predictions.parquet"
    jobs = planned(demo, "--configfile", DEMO, "--forcerun", fold)
    redone = sorted((rule, *wildcards.values()) for rule, wildcards in jobs if rule not in GATHERING)
    assert redone == [
        ("explain", "brca_cnv", "x2graph"),
        ("fuse", "brca_cnv", "x2graph", "1"),
        ("train", "brca_cnv", "x2graph_mondo", "1"),
    ]
    assert "report" in dict(jobs)
    assert {wildcards["task"] for _, wildcards in jobs if "task" in wildcards} == {"brca_cnv"}


def test_a_setting_reruns_its_model_alone(demo, tmp_path):
    jobs = after_settings(demo, tmp_path, {"models": {"gincco_dpclus": {"settings": {"epochs": 7}}}})
    assert models_of(jobs) == {"gincco_dpclus"}


def test_code_reruns_its_model_alone(demo, checkout):
    assert models_of(after_edit(demo, checkout, "models/gincco/layer.py", "\nEDITED = 1\n")) == {"gincco_dpclus"}


NEW_METRIC = {
    "cohort/targets/classes/metrics.py": '\nClassMetrics.by_name["errors"] = Metric("errors")\n',
    "evaluate/classes/metrics.py": "\ndef errors(labels, calls):\n    return (labels != calls).mean()\n",
}


def test_a_new_metric_refits_nothing(demo, checkout):
    for file, addition in NEW_METRIC.items():
        jobs = dict(after_edit(demo, checkout, file, addition))
    assert "evaluate" in jobs
    assert not jobs.keys() & {"splits", "train", "fuse", "explain", "final_model", "controls", "external"}


def test_a_change_to_enrichment_refits_nothing(demo, checkout):
    jobs = dict(after_edit(demo, checkout, "enrich/classes.py", "\nEDITED = 1\n"))
    assert jobs.keys() == GATHERING - {"evaluate"}


def test_a_clusterer_reruns_what_rests_on_its_complexes_and_no_other(demo, checkout):
    assert after_edit(demo, checkout, "complexes/mcode.py", "\nEDITED = 1\n") == []
    jobs = after_edit(demo, checkout, "complexes/dpclus.py", "\nEDITED = 1\n")
    assert models_of(jobs) == {None, "gincco_dpclus"}
    assert "complexes" in dict(jobs)


def test_comments_and_file_dates_rerun_nothing(demo, checkout):
    os.utime(checkout / "workflow/scripts/train_fold.py")
    assert after_edit(demo, checkout, "storage.py", "\n# A remark.\n") == []


@pytest.mark.parametrize("file", ["report/leaderboard.py", "report/templates/blocks.html"])
def test_a_plot_or_template_reruns_the_report_alone(demo, checkout, file):
    assert dict(after_edit(demo, checkout, file, "\nEDITED = 1\n")).keys() == {"report", "all"}


def test_a_new_model_keeps_the_others(demo, tmp_path):
    assert models_of(after_settings(demo, tmp_path, {"tasks": {"brca_cnv": {"more_models": ["svm"]}}})) == {"svm"}


def test_a_new_task_keeps_the_others(demo, tmp_path):
    jobs = after_settings(demo, tmp_path, {"run": ["brca_cnv", "metabric_pam50", "metabric_relapse"]})
    assert {wildcards["task"] for _, wildcards in jobs if "task" in wildcards} == {"metabric_relapse"}
    assert not dict(jobs).keys() & {"simulate", "table", "external"}


def test_more_threads_or_a_gpu_rerun_no_model(demo):
    jobs = planned(demo, "--configfile", DEMO, "--cores", "4", "--set-threads", "train=4", "--config", "gpu=True")
    assert dict(jobs).keys() == {"provenance", "all"}
