"""The real study from nothing, on two cores: its rules by time, and what starting and compiling cost."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.timing import Result, timed

CORES, SEED, STUDY = 2, 2028, Path("results/real")


def run(data: Path) -> Iterator[Result]:
    if STUDY.exists():
        raise SystemExit(f"This benchmark starts from nothing; move {STUDY} away first.")
    with tempfile.TemporaryDirectory() as scratch:
        samples = Path(scratch, "samples.tsv")
        probe = {"PYTHONPATH": str(Path(__file__).with_name("probe")), "START_UP_SAMPLES": str(samples)}
        environment = os.environ | probe | {"NUMBA_CACHE_DIR": scratch}
        command = ["make", "real", f"DATA={data}", f"SEED={SEED}", f"ARGS=--cores {CORES}"]
        elapsed, _ = timed(lambda: subprocess.run(command, env=environment, check=True))
        starting = pd.read_csv(samples, sep="\t", names=["doing", "seconds"]).groupby("doing")["seconds"].sum()

    jobs = pd.read_csv(STUDY / "provenance/jobs.tsv", sep="\t")
    yield Result(f"real study: elapsed, {len(jobs)} jobs", elapsed, jobs["peak_mb"].max())
    yield Result("real study: outside the jobs, idle cores included", CORES * elapsed - jobs["seconds"].sum())
    for doing, seconds in starting.items():
        yield Result(f"real study: {doing} within the jobs", seconds)
    x2graph_on_cnv = jobs[jobs["job"].str.match(r"graphs/brca/cnv/|(train|fuse)/brca_cnv/x2graph")]
    yield Result(f"real study: X2Graph on brca_cnv, {len(x2graph_on_cnv)} jobs", x2graph_on_cnv["seconds"].sum())
    for rule in pd.read_csv(STUDY / "provenance/rules.tsv", sep="\t").itertuples():
        yield Result(f"real study: rule {rule.rule}, {rule.jobs} jobs", rule.seconds, rule.peak_mb)
