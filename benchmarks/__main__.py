"""python -m benchmarks DATA [MODULE ...] writes results/benchmarks.tsv. Naming modules redoes only those."""

import sys
from importlib import import_module
from pathlib import Path

import pandas as pd

from benchmarks.timing import Result
from oncoprior.storage import write_tsv

MODULES = (
    "study",
    "reading",
    "gdc_folder",
    "clustering",
    "gincco",
    "x2graph",
    "baselines",
    "enrichment",
    "library",
    "commands",
)
COLUMNS = ["case", "seconds", "peak_mb", "peer", "peer_seconds", "speedup", "peer_peak_mb"]


def main(data: Path, modules: list[str]) -> None:
    parts = Path("results/benchmarks")
    for module in modules or MODULES:
        results = []
        for result in import_module(f"benchmarks.{module}").run(data):
            print(result, flush=True)
            results.append(result)
        table = pd.DataFrame(results, columns=Result._fields).astype({"peer_seconds": float})
        write_tsv(table.assign(speedup=table["peer_seconds"] / table["seconds"])[COLUMNS], parts / f"{module}.tsv")
    done = [pd.read_csv(file, sep="\t") for module in MODULES if (file := parts / f"{module}.tsv").exists()]
    write_tsv(pd.concat(done), "results/benchmarks.tsv")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
