"""Resources, GPU slots, progress and pins, without running the workflow."""

import gzip
import re
import threading
import tomllib
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml
from snakemake.cli import get_argument_parser

from oncoprior.cli.workflow import snakemake_words
from oncoprior.config import resolve
from oncoprior.runtime.failures import RUNNING, print_failures
from oncoprior.runtime.gpus import take_slot
from oncoprior.runtime.resources import JobResources
from oncoprior.storage import write_matrix
from oncoprior.study.study import Study
from snakemake_logger_plugin_oncoprior import Estimate
from tests.workflow.running import ROOT


def demands(**settings):
    return JobResources(Study(resolve(settings, ROOT)))


def test_only_torch_models_ask_for_a_gpu_and_only_on_request():
    def asking(**settings):
        models = ["x2graph", "gincco_dpclus", "mlp", "xgboost", "logistic"]
        return [model for model in models if demands(**settings).gpus(SimpleNamespace(model=model))]

    assert asking(gpu=True) == ["x2graph", "gincco_dpclus", "mlp"]
    assert asking() == []


def test_a_job_sees_a_gpu_and_takes_a_slot_only_on_request():
    mlp, logistic = SimpleNamespace(model="mlp"), SimpleNamespace(model="logistic")
    assert demands(jobs_per_gpu=3).jobs_per_gpu(mlp) == 0
    assert [demands(jobs_per_gpu=3, gpu=True).jobs_per_gpu(model) for model in (mlp, logistic)] == [3, 0]


def test_memory_and_time_follow_the_unpacked_input_and_grow_on_retry(tmp_path):
    plain, packed = tmp_path / "matrix.tsv", tmp_path / "matrix.tsv.gz"
    plain.write_bytes(bytes(20_000_000))
    packed.write_bytes(gzip.compress(plain.read_bytes()))
    for request in demands().of(per_input_mb=10, minutes=100).values():
        nothing, one, two = (request(None, [plain] * count, 1) for count in range(3))
        assert nothing == request(None, [tmp_path / "not made yet"], 1) > 0
        assert two - one == pytest.approx(one - nothing, abs=1)
        assert request(None, [packed], 1) == one > nothing
        assert request(None, [plain], 3) == pytest.approx(3 * one, abs=3)


@pytest.mark.parametrize("table", ["rna", "cnv"])
def test_a_stored_table_is_taken_for_about_its_size_in_memory(tmp_path, table):
    random = np.random.default_rng(0)
    segments = np.repeat(random.integers(-2, 3, (400, 1000)), 4, axis=1)
    matrix = pd.DataFrame({"rna": random.normal(size=segments.shape), "cnv": segments}[table], dtype="float32")
    write_matrix(matrix.add_prefix("G"), file := tmp_path / f"cohorts/brca/{table}/table.parquet")
    assert 1 <= demands().content_mb(file) / (matrix.to_numpy().nbytes / 1e6) < 4


def test_jobs_spread_over_gpus_and_wait_when_all_slots_are_taken(tmp_path):
    admitted = threading.Event()

    def fifth_job():
        with take_slot(["a", "b"], 2, tmp_path):
            admitted.set()

    with ExitStack() as jobs:
        assert [jobs.enter_context(take_slot(["a", "b"], 2, tmp_path)) for _ in range(4)] == [0, 1, 0, 1]
        threading.Thread(target=fifth_job, daemon=True).start()
        assert not admitted.wait(0.2)
    assert admitted.wait(30)


def understood(command, study=None):
    return get_argument_parser().parse_args(snakemake_words(command.split(), study))


def test_repeated_settings_add_up():
    flags = understood("--configfile a -n all -C x=1 --cores 2 --configfile=b --config y=2 z=3", "demo")
    assert [file.name for file in flags.configfile] == ["demo.yaml", "a", "b"]
    assert (flags.config, list(flags.targets), flags.cores, flags.dryrun) == (["x=1", "y=2", "z=3"], ["all"], 2, True)


def test_a_bundled_profile_is_found_by_name_and_sets_the_cores():
    flags = understood("--profile slurm")
    assert (flags.profile, flags.cores) == ([str(ROOT / "profiles/slurm")], None)


def test_a_killed_job_is_named(tmp_path, capsys):
    (tmp_path / "killed.log").write_text(RUNNING)
    (tmp_path / "finished.log").write_text("{}\n")
    print_failures(tmp_path, 0)
    (line,) = capsys.readouterr().err.splitlines()
    assert "killed.log was killed" in line


def test_the_time_left_counts_each_rule_and_jobs_side_by_side():
    estimate = Estimate({"table": 4, "train": 12}, now=0)
    for rule, seconds in [("table", 2), ("train", 10)] * 2:
        estimate.finish(rule, seconds)
    assert estimate.seconds_left(now=12) == pytest.approx((2 * 2 + 10 * 10) / 2)


@pytest.mark.parametrize(("name", "left_out"), [("cpu", set()), ("cuda", {"gseapy", "xgboost", "xgboost-cpu"})])
def test_conda_environments_hold_every_dependency_at_the_locked_version(name, left_out):
    locked = dict(line.lower().split("==") for line in (ROOT / "requirements.lock").read_text().split())
    *_, section = yaml.safe_load((ROOT / f"envs/{name}.yaml").read_text())["dependencies"]
    pins = dict(line.partition(";")[0].split("==") for line in section["pip"])
    assert pins == {package: locked.get(package, locked["xgboost-cpu"]) for package in pins}
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    from_conda, outside_jobs = {"torch", "numpy"}, {"psutil", "snakemake", "typer"}
    assert {re.match(r"[\w-]+", line)[0] for line in listed} - pins.keys() == from_conda | outside_jobs | left_out
