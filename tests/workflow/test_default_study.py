"""The default config.yaml, with a loopback server for every host. It serves simulated files in native layouts."""

import pytest
import yaml

from oncoprior.simulate.study import simulate_study
from tests.loopback import Loopback, serve_sources
from tests.workflow.running import ONCOPRIOR, ROOT, planned, read_tsv, run, write_config

pytestmark = pytest.mark.slow

TASKS = yaml.safe_load((ROOT / "config.yaml").read_text())["run"]


def test_the_default_study_from_download_to_report(tmp_path):
    simulate_study(tmp_path / "upstream", patients=400)
    command = [*ONCOPRIOR, "run", "--cores", "1"]
    with Loopback() as server:
        config = {"sources": serve_sources(server, tmp_path / "upstream")}
        write_config(tmp_path, config)
        run(tmp_path, *command, "downloads")
    # From here on the server is gone, as on an offline compute node.
    run(tmp_path, *command, "--omit-from", "train", "controls", "external")
    left = dict(planned(tmp_path)).keys()
    assert "train" in left
    assert not left & {"download", "table", "splits", "network", "intersect", "complexes", "graphs"}

    # The fits are some 900 jobs, so each task finishes with one model on two splits.
    cut = {"splits": {"scheme": "repeats", "folds": 2}, "models": ["logistic"], "explain": [], "nulls": []}
    tasks = {task: cut | {"final_model": "logistic"} for task in TASKS}
    tasks["hnsc_grade"] |= {"models": ["gincco_dpclus"], "explain": ["gincco_dpclus"]}
    write_config(tmp_path, config | {"tasks": tasks})
    run(tmp_path, *command)
    results = tmp_path / "results/default"
    assert set(read_tsv(results / "metrics.tsv")["task"]) == set(TASKS)
    assert len(read_tsv(results / "enrichment.tsv")) > 0
    assert read_tsv(results / "provenance/inputs.tsv").set_index("source").loc["string_links", "release"] == "12.0"
    assert (results / "report.html").exists()
