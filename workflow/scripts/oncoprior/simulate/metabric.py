"""METABRIC as cBioPortal serves it, and its labels as in the supplement of Rueda et al. 2019."""

import numpy as np
import pandas as pd

from oncoprior.simulate.cohort import FOLLOW_UP_DAYS, class_signal, draw_classes, expression, survival
from oncoprior.simulate.genome import DISTANT_RELAPSE, IC10, PAM50, Genome
from oncoprior.simulate.tcga import PAM50_MEAN_DAYS, PAM50_SHARES

_DAYS_PER_MONTH = 30.44


def metabric_tables(
    rng: np.random.Generator, genome: Genome, levels: np.ndarray, patients: int
) -> dict[str, pd.DataFrame]:
    names = [f"MB-{number:04d}" for number in range(patients)]
    subtypes = draw_classes(rng, patients, PAM50_SHARES)
    clusters = draw_classes(rng, patients, dict.fromkeys(IC10, 1))
    relapses = draw_classes(rng, patients, {"0": 0.6, "1": 0.4})
    signal = (
        class_signal(genome, subtypes, PAM50)
        # These classes have half the patients and half the genes of the others.
        + class_signal(genome, clusters, IC10, shift=1.4)
        + class_signal(genome, relapses, DISTANT_RELAPSE)
    )
    deaths, days = survival(rng, subtypes, PAM50_MEAN_DAYS)
    recurred = (relapses == "1") | (rng.random(patients) < 0.05)
    relapse_days = np.where(recurred, days * rng.uniform(0.3, 1, patients), days).astype(int).clip(1, FOLLOW_UP_DAYS)
    calls = np.where(np.arange(patients) == patients - 1, "NC", subtypes)
    age = rng.uniform(30, 88, patients).round(2)
    in_fourth = clusters == "4"
    er_positive = np.where(in_fourth, np.cumsum(in_fourth) % 2 == 0, ~np.isin(subtypes, ["Basal", "Her2"]))

    clinical = pd.DataFrame(
        {
            "PATIENT_ID": names,
            "COHORT": rng.integers(1, 6, patients),
            "ER_IHC": np.where(er_positive, "Positve", "Negative"),  # Spelt so upstream.
            "SEX": "Female",
            "INTCLUST": np.where(in_fourth, np.where(er_positive, "4ER+", "4ER-"), clusters),
            "AGE_AT_DIAGNOSIS": age,
            "OS_MONTHS": (days / _DAYS_PER_MONTH).round(2),
            "OS_STATUS": np.where(deaths, "1:DECEASED", "0:LIVING"),
            "CLAUDIN_SUBTYPE": np.where(np.arange(patients) % 16 == 0, "claudin-low", calls),
            "RFS_STATUS": np.where(recurred, "1:Recurred", "0:Not Recurred"),
            "RFS_MONTHS": (relapse_days / _DAYS_PER_MONTH).round(2),
        }
    ).astype(str)
    unprofiled = pd.DataFrame({"PATIENT_ID": [f"MTS-T{number:04d}" for number in range(10)], "SEX": "Female"})
    labels = pd.DataFrame(
        {
            "METABRIC.ID": names,
            "Age.At.Diagnosis": age,
            "Pam50Subtype": calls,
            "iC10": clusters,
            "DR": np.where(np.arange(patients) == 0, "NA", relapses),
            "TDR": np.where(relapses == "1", relapse_days, days),
        }
    )
    return {
        "metabric_expression": _matrix(rng, genome, names, expression(rng, signal, levels)),
        "metabric_patients": pd.concat([clinical, unprofiled]),
        "metabric_labels": labels,
    }


def clinical_preamble(table: pd.DataFrame) -> str:
    """The four lines above a cBioPortal clinical header: label, description, type and priority."""
    labels = [column.replace("_", " ").capitalize() for column in table]
    types = ["NUMBER" if column.endswith(("_MONTHS", "_DIAGNOSIS")) else "STRING" for column in table]
    return "".join("#" + "\t".join(line) + "\n" for line in (labels, labels, types, ["1"] * len(labels)))


def _matrix(rng: np.random.Generator, genome: Genome, names: list[str], values: np.ndarray) -> pd.DataFrame:
    table = pd.DataFrame(values.T, columns=names)
    second_probes = (table.iloc[genome.loose[:4]] + rng.normal(0, 0.2, (4, len(names)))).round(4)
    table = pd.concat([table, second_probes])
    keys = pd.DataFrame({"Hugo_Symbol": genome.genes["symbol"], "Entrez_Gene_Id": genome.genes["entrez"]})
    keys.loc[genome.loose[4], "Hugo_Symbol"] = ""
    keys.loc[genome.loose[5], "Entrez_Gene_Id"] = ""
    table.iloc[genome.loose[6], :3] = np.nan
    return pd.concat([keys.iloc[table.index].reset_index(drop=True), table.reset_index(drop=True)], axis=1)
