"""A cohort of mutations, in which passengers fall on genes by their length and on tumours by their burden."""

import numpy as np
import pandas as pd

GENES = [f"G{number}" for number in range(600)]  # from the longest
LONG, PATHWAY = GENES[:40], GENES[300:312]


def mutated_cohort(patients=200, seed=0, burden_ratio=1.0, pathway_rate=0.0):
    """Class B has `burden_ratio` times the passengers of class A, and drivers in `PATHWAY` at `pathway_rate`."""
    random = np.random.default_rng(seed)
    samples = pd.Index([f"P{seed}-{number:03}" for number in range(patients)], name="sample")
    labels = pd.Series(random.permutation(np.resize(["A", "B"], patients)), samples)
    lengths = 1 / (np.arange(len(GENES)) + 15)
    burden = random.lognormal(2.5, 0.6, patients) * np.where(labels == "B", burden_ratio, 1)
    table = pd.DataFrame(random.poisson(np.outer(burden, lengths / lengths.sum())) > 0, samples, GENES)
    table.loc[labels == "B", PATHWAY] |= random.random((patients // 2, len(PATHWAY))) < pathway_rate
    return table.astype(np.float32), labels


def write_maf(path, table):
    """Each tumour also gets a silent call, which shows that it was sequenced."""
    calls = [f"{gene}\t{sample}\tMissense_Mutation" for (sample, gene), cell in table.stack().items() if cell]
    calls += [f"G0\t{sample}\tSilent" for sample in table.index]
    path.write_text("\n".join(["Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification", *calls]) + "\n")
    return path
