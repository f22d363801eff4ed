"""Simulated cohorts on real gene names, for timing whole features. No code was tuned on them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

HGNC = "kb/genes/hgnc_complete_set.2018-11.txt.gz"
NETWORK = "kb/biogrid/biogrid_4.4.232_symbols.tsv.gz"
LIBRARY = "kb/enrichr/DisGeNET.gmt.gz"
_SHARES, _FACTORS = [0.4, 0.25, 0.15, 0.12, 0.08], 30


class Size(NamedTuple):
    patients: int
    genes: int

    def __str__(self) -> str:
        return f"{self.patients:,} x {self.genes:,}"


SIZES = [Size(200, 2_000), Size(1_000, 20_000), Size(10_000, 20_000)]


def simulate(data: Path, size: Size) -> tuple[pd.DataFrame, pd.Series]:
    """Genes share hidden factors, and five uneven classes differ in those."""
    known = pd.read_csv(data / HGNC, sep="\t", usecols=["symbol", "locus_group"]).sample(frac=1, random_state=0)
    coding_first = known.sort_values("locus_group", key=lambda group: group != "protein-coding gene", kind="stable")
    random = np.random.default_rng(size.genes)
    loadings = random.standard_normal((_FACTORS, size.genes), np.float32) * (random.random(size.genes) < 0.3) * 0.2
    levels, centres = random.uniform(5, 12, size.genes), 0.6 * random.standard_normal((len(_SHARES), _FACTORS))
    labels = random.choice(len(_SHARES), size.patients, p=_SHARES)
    values = random.standard_normal(size, np.float32)
    values += (centres[labels] + random.standard_normal((size.patients, _FACTORS))).astype(np.float32) @ loadings
    values += levels
    samples, genes = [f"S{number}" for number in range(size.patients)], coding_first["symbol"].unique()[: size.genes]
    return pd.DataFrame(values, samples, list(genes), copy=False), pd.Series(labels, samples).map("type {}".format)


def write_cohort(data: Path, size: Size, folder: Path) -> tuple[Path, Path]:
    (table, labels), files = simulate(data, size), (folder / "rna.csv", folder / "patients.csv")
    columns = {"gene": list(table.columns)} | dict(zip(table.index, table.to_numpy().round(4), strict=True))
    csv.write_csv(pa.table(columns), files[0])
    labels.rename("subtype").to_csv(files[1], index_label="sample")
    return files
