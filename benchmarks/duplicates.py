"""How often the duplicate test is right on real tables: python -m benchmarks.duplicates DATA."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from oncoprior.cohort.duplicates import duplicate_pairs
from oncoprior.cohort.tables import read_table
from oncoprior.sources.gene_names import GeneNames

KINDS = {
    "expression": ("*/*rna*.gz", "*/protein*.gz"),
    "copy number": ("*/Gistic2*.gz", "*/*_cnv.tsv.gz"),
    "0/1": ("*/*_binary.tsv.gz", "*/*_altered.tsv.gz", "*/*_mut.tsv.gz"),
}
_SUBSETS, _NOISES = (30, 100, 300, 1000), (0, 0.25, 0.5)


def found_share(values: np.ndarray, repeated: int, noise: float, calls: bool, random: np.random.Generator) -> float:
    """Enter the first rows twice. Both entries get noise in gene SDs, or have a tenth of `noise` of calls redrawn."""
    twice = np.tile(values[:repeated], (2, 1))
    if calls:
        redrawn = random.permuted(values, axis=0)[random.integers(len(values), size=len(twice))]
        twice = np.where(random.random(twice.shape) < noise / 10, redrawn, twice)
    else:
        twice = twice + noise * np.nanstd(values, axis=0) * random.normal(size=twice.shape)
    pairs = duplicate_pairs(pd.DataFrame(np.vstack([twice, values[repeated:]])))
    return len(set(pairs) & {(row, row + repeated) for row in range(repeated)}) / repeated


def measure(path: Path, kind: str, random: np.random.Generator) -> dict[str, float]:
    scale = "auto" if kind == "expression" else "none"
    table = read_table(path, GeneNames.empty(), orientation="genes_in_rows", scale=scale, ids="as_is").values
    values, width = random.permutation(table.to_numpy()), table.shape[1]
    sizes = [size for size in _SUBSETS if size < width]
    subsets = [table.sample(size, axis=1, random_state=random) for size in sizes]
    subsets += [table.iloc[:, random.integers(width - size) :].iloc[:, :size] for size in sizes for _ in range(3)]
    row = {"samples": len(table), "pairs": len(duplicate_pairs(table))}
    row["most in a subset"] = max((len(duplicate_pairs(subset)) for subset in subsets), default=0)
    found = {
        f"{name}, {noise}": found_share(rows, repeated, noise, kind != "expression", random)
        for name, rows, repeated in (("50 of 50", values[:50], 50), ("10 of all", values, 10))
        for noise in _NOISES
    }
    return row | found


if __name__ == "__main__":
    generator = np.random.default_rng(0)
    results = {
        (kind, f"{path.parent.name}/{path.name[:20]}"): measure(path, kind, generator)
        for kind, patterns in KINDS.items()
        for pattern in patterns
        for path in sorted(Path(sys.argv[1]).glob(pattern))
    }
    frame = pd.DataFrame(results).T
    print(frame.round(2).to_string(), frame.groupby(level=0).mean().round(2).to_string(), sep="\n\n")
