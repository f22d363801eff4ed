"""Whole commands, start-up included, on simulated cohorts of 20,000 genes. They have no peer."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.timing import Result

GENES = 20_000
HGNC = "kb/genes/hgnc_complete_set.2018-11.txt.gz"
STRING = "kb/string/string_v11.5_gt700.tsv.gz"


def command(case: str, *arguments: object) -> Result:
    """Peak memory is that of the largest single process, so for a workflow that of its largest job."""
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
    return Result(case, time.perf_counter() - start, int(finished.stdout) / 1024)


def write_cohort(folder: Path, genes: np.ndarray, patients: int) -> tuple[Path, Path]:
    random = np.random.default_rng(patients)
    labels, levels = np.arange(patients) % 4, np.random.default_rng(0).uniform(5, 12, GENES).astype(np.float32)
    values = levels + random.standard_normal((patients, GENES), np.float32)
    values[:, :200] += 0.5 * (np.arange(200) % 4 == labels[:, None])
    samples = [f"S{number}" for number in range(patients)]
    table, sheet = folder / f"rna_{patients}.tsv", folder / f"sheet_{patients}.tsv"
    columns = {"gene": genes} | dict(zip(samples, values.round(3), strict=True))
    csv.write_csv(pa.table(columns), table, csv.WriteOptions(delimiter="\t"))
    pd.DataFrame({"sample": samples, "subtype": labels}).to_csv(sheet, sep="\t", index=False)
    return table, sheet


def run(data: Path) -> Iterator[Result]:
    data = data.resolve()
    command("", "--help")
    yield command("oncoprior --help", "--help")
    known = pd.read_csv(data / HGNC, sep="\t", usecols=["symbol", "locus_group"])
    coding_first = known.sort_values("locus_group", key=lambda group: group != "protein-coding gene", kind="stable")
    genes = coding_first["symbol"].drop_duplicates().to_numpy(object)[:GENES]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        yield command("oncoprior cluster, STRING above 700", "cluster", data / STRING, "-o", folder / "complexes")
        for patients in (1_000, 10_000):
            table, sheet = write_cohort(folder, genes, patients)
            study, size = folder / f"study{patients}", f"{patients:,} x {GENES:,} simulated"
            local = ["--network", data / STRING, "--gene-names", data / HGNC]
            command("", "init", study, "--table", f"rna={table}", "--samples", sheet, "--label", "subtype", *local)
            yield command(f"oncoprior check, {size}", "check", study)
            task = f"results/study{patients}/tasks/subtype"
            yield command(f"oncoprior run: read and split, {size}", "run", study, f"{task}/splits.parquet", "-c1")
            for model in ("ensemble", "gincco_dpclus", "x2graph_own"):
                target = f"{task}/models/{model}/fold_final/model.safetensors"
                yield command(f"oncoprior run: one {model} fit with its prior, {size}", "run", study, target, "-c1")
            yield command(
                f"oncoprior run: pack the final model, {size}", "run", study, f"{task}/model.safetensors", "-c1"
            )
            model_file, calls = study / task / "model.safetensors", folder / "calls.tsv"
            yield command(f"oncoprior predict, {size}", "predict", model_file, "--table", f"rna={table}", "-o", calls)
