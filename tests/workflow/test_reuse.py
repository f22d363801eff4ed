"""Plain Snakemake from another directory, its own report, and the workflow as a module."""

import shutil
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.workflow.running import ROOT, SNAKEMAKE, run, small_study, write_config

pytestmark = pytest.mark.slow


def test_from_another_directory_with_snakemakes_report(tmp_path):
    write_config(tmp_path / "study", small_study())
    command = [*SNAKEMAKE, "--directory", "study", "--cores", "1", "--snakefile"]
    run(tmp_path, *command, ROOT / "Snakefile")
    assert "Nothing to be done" in run(tmp_path, *command, ROOT / "workflow/Snakefile")
    run(tmp_path, *command, ROOT / "Snakefile", "--report", tmp_path / "study.zip")
    with zipfile.ZipFile(tmp_path / "study.zip") as archive:
        names = {name.rpartition("/")[2] for name in archive.namelist()}
        page = archive.read("study/report.html").decode()
    assert {"metrics.tsv", "inputs.tsv"} <= names
    assert any(name.endswith(".svg") for name in names)
    assert "on held-out patients" in page


def test_as_a_module(tmp_path):
    write_config(tmp_path, {"the_parents_own_key": 1, "oncoprior": small_study()})
    (tmp_path / "Snakefile").write_text(f"""
configfile: "config.yaml"

module oncoprior:
    snakefile: {str(ROOT / "Snakefile")!r}
    config: config["oncoprior"]

use rule * from oncoprior as oncoprior_*

rule first_line:
    default_target: True
    input: "results/small/metrics.tsv", rules.oncoprior_all.input
    output: "header.txt"
    shell: "head -1 {{input[0]}} > {{output}}"
""")
    run(tmp_path, *SNAKEMAKE, "--cores", "1")
    assert (tmp_path / "header.txt").read_text().startswith("task\tmodel\tmetric")
    assert (tmp_path / "results/small/report.html").exists()

    write_config(tmp_path, {"oncoprior": small_study(seed=1)})
    run(tmp_path, *SNAKEMAKE, "--cores", "1", "results/small/tasks/metabric_pam50/splits.parquet")
    assert not (tmp_path / "results/small/report.html").exists()
    assert (tmp_path / "header.txt").exists()


def test_as_the_remote_module_that_snakedeploy_writes(tmp_path):
    for folder in ("config", "profiles"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=ROOT)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        (tmp_path / "Snakefile").write_text(f"""
configfile: "config/config.yaml"

module oncoprior:
    snakefile: "http://127.0.0.1:{server.server_port}/workflow/Snakefile"
    config: config

use rule * from oncoprior
""")
        assert "rule report:" in run(tmp_path, *SNAKEMAKE, "--dry-run")
        splits = "results/first_run/tasks/metabric_pam50/splits.parquet"
        run(tmp_path, *SNAKEMAKE, "--cores", "1", splits)
        server.shutdown()
    assert (tmp_path / splits).exists()
