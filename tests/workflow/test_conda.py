import os
import shutil

import pytest
import yaml

from tests.workflow.running import DEMO, ROOT, new_environment, read_tsv, run

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def conda():
    assert shutil.which("conda"), "put conda 24.7.1 or later on PATH"


def test_the_demo_runs_through_conda_from_a_bare_snakemake(tmp_path):
    bare = new_environment(tmp_path / "bare", "snakemake")
    flags = ["--use-conda", "--cores", "1", "--configfile", DEMO, "--snakefile", ROOT / "Snakefile"]
    run(tmp_path, bare / "snakemake", *flags)
    assert read_tsv(tmp_path / "results/demo/metrics.tsv").query("metric == 'macro_auc'")["mean"].min() > 0.85
    assert "Nothing to be done" in run(tmp_path, bare / "snakemake", *flags)
    listed = run(tmp_path, bare / "snakemake", "--config", "gpu=True", *flags, "--list-conda-envs")
    assert "cuda.yaml" in listed


def test_the_cuda_environment_solves(tmp_path):
    *packages, _ = yaml.safe_load((ROOT / "envs/cuda.yaml").read_text())["dependencies"]
    flags = ["--dry-run", "--prefix", tmp_path / "cuda", "--override-channels", "--channel", "conda-forge"]
    plan = run(tmp_path, "conda", "create", *flags, *packages, env=os.environ | {"CONDA_OVERRIDE_CUDA": "12.9"})
    assert "cudnn" in plan
