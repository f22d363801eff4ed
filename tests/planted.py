"""A small cohort whose classes each shift a few known genes."""

import numpy as np
import pandas as pd

MARKERS = {"A": ["G0", "G1", "G2", "G3"], "B": ["G4", "G5", "G6", "G7"], "C": ["G8", "G9", "G10", "G11"]}


def planted_cohort(patients=120, genes=80, seed=0, prefix="P"):
    random = np.random.default_rng(seed)
    samples = pd.Index([f"{prefix}{number:03}" for number in range(patients)], name="sample")
    labels = pd.Series(random.permutation(np.resize(["A", "A", "B", "C"], patients)), samples)
    levels = np.random.default_rng(0).uniform(6, 11, genes)
    table = pd.DataFrame(levels + random.normal(size=(patients, genes)), samples).add_prefix("G")
    for label, markers in MARKERS.items():
        table.loc[labels == label, markers] += 2
    return table.astype(np.float32), labels


def write_cohort(folder, table, labels):
    table.T.rename_axis("gene").to_csv(folder / "rna.tsv", sep="\t")
    labels.rename("subtype").to_csv(folder / "sheet.csv")
    return folder / "rna.tsv", folder / "sheet.csv"
