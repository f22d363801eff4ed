"""The command line and Snakemake, start-up included, at three sizes."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
import yaml

from benchmarks.cohorts import HGNC, LIBRARY, NETWORK, SIZES, Size, write_cohort
from benchmarks.timing import Result


def command(case: str, *arguments: object) -> Result:
    """A workflow gets no peak memory, since its jobs are not its children. They record their own."""
    start = time.perf_counter()
    # A process starts with its parent's peak, so a small launcher stands between.
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    program = Path(sys.executable).with_name("oncoprior")
    line = [sys.executable, "-c", launcher, os.fspath(program), *map(str, arguments)]
    finished = subprocess.run(line, capture_output=True, text=True, check=False)
    if finished.returncode:
        raise RuntimeError(finished.stderr[-3000:])
    peak = None if arguments[0] in ("run", "demo") else int(finished.stdout) / 1024
    return Result(case, time.perf_counter() - start, peak)


def run(data: Path) -> Iterator[Result]:
    data = data.resolve()
    command("", "--help")
    yield command("oncoprior --help", "--help")
    with tempfile.TemporaryDirectory() as scratch:
        yield command("oncoprior demo", "demo", "--directory", scratch, "-c1")
        yield command("oncoprior cluster, BioGRID", "cluster", data / NETWORK, "-o", Path(scratch, "complexes"))
    for size in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            yield from (found._replace(case=f"{found.case}; {size}") for found in _study(data, size, Path(scratch)))


def _study(data: Path, size: Size, folder: Path) -> Iterator[Result]:
    """The study that `init` writes, but for its number of splits."""
    (table, sheet), study = write_cohort(data, size, folder), folder / "study"
    cohort = ["--table", f"rna={table}", "--samples", sheet, "--label", "subtype"]
    local = ["--network", data / NETWORK, "--gene-names", data / HGNC, "--gene-sets", data / LIBRARY]
    yield command("oncoprior init", "init", study, *cohort, *local)
    config = yaml.safe_load((study / "config.yaml").read_text())
    config["tasks"]["subtype"]["splits"] = {"scheme": "repeats", "folds": 2}
    (study / "config.yaml").write_text(yaml.safe_dump(config))
    yield command("oncoprior check", "check", study)
    yield command("oncoprior run, two splits", "run", study, "-c1")
    yield command("oncoprior run, with nothing to do", "run", study, "-c1")
    model = study / "results/study/tasks/subtype/model.safetensors"
    yield command("oncoprior predict", "predict", model, "--table", f"rna={table}", "-o", folder / "calls.tsv")

    jobs = pd.read_csv(study / "results/study/provenance/jobs.tsv", sep="\t")
    model_name = jobs["job"].str.extract(r"^(?:train|controls|explain)/\w+(/\w+)", expand=False).str.replace("/", " ")
    for name, alike in jobs.groupby(jobs["rule"] + model_name.fillna("")):
        yield Result(f"job: {name}", alike["seconds"].median(), alike["peak_mb"].max())
