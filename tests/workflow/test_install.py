"""A new environment outside the checkout, from a wheel and from a git URL."""

import shutil
import sys

import pytest

from tests.workflow.running import copy_checkout, new_environment, read_tsv, run, small_study, write_config

pytestmark = pytest.mark.slow


def test_from_a_wheel(tmp_path):
    source = copy_checkout(tmp_path / "source")
    run(source, sys.executable, "-m", "build", "--outdir", tmp_path)
    shutil.rmtree(source)
    programs = new_environment(tmp_path / "an environment", *tmp_path.glob("*.whl"))
    run(tmp_path, programs / "oncoprior", "demo", "--cores", "1")
    assert read_tsv(tmp_path / "results/demo/metrics.tsv").query("metric == 'macro_auc'")["mean"].min() > 0.85
    assert "rule table:" in run(tmp_path, programs / "oncoprior", "run", "--dry-run")


def test_from_a_git_url(tmp_path):
    source = copy_checkout(tmp_path / "source")
    for command in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=test", "commit", "-m", "All"]):
        run(source, "git", *command)
    programs = new_environment(tmp_path / "environment", f"git+{source.as_uri()}")
    shutil.rmtree(source)
    write_config(tmp_path / "study", small_study())
    run(tmp_path, programs / "oncoprior", "run", "study", "--cores", "1")
    assert (tmp_path / "study/results/small/report.html").exists()
    assert "rule simulate:" in run(tmp_path, programs / "oncoprior", "demo", "--dry-run")
