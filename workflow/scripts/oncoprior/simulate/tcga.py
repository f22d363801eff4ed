"""TCGA's breast and head-and-neck cohorts as UCSC Xena serves them."""

import numpy as np
import pandas as pd

from oncoprior.simulate.clinical import breast_clinical
from oncoprior.simulate.cohort import FOLLOW_UP_DAYS, class_signal, copy_number, draw_classes, expression, survival
from oncoprior.simulate.genome import EARLY_RELAPSE, GRADE, PAM50, Genome

PAM50_SHARES = {"LumA": 0.32, "LumB": 0.22, "Basal": 0.19, "Her2": 0.16, "Normal": 0.11}
PAM50_MEAN_DAYS = {"LumA": 12000, "LumB": 4500, "Basal": 1800, "Her2": 2500, "Normal": 8000}
_GRADE_SHARES = {"G1": 0.25, "G2": 0.38, "G3": 0.29, "G4": 0.05, "GX": 0.03}
_GRADE_MEAN_DAYS = {"G1": 7000, "G2": 3500, "G3": 1500, "G4": 1200, "GX": 3500}
_TWO_YEARS = 730
_SAMPLE_TYPES = {"01": "Primary Tumor", "06": "Metastatic", "11": "Solid Tissue Normal"}


def brca_tables(rng: np.random.Generator, genome: Genome, levels: np.ndarray, patients: int) -> dict[str, pd.DataFrame]:
    subtypes = draw_classes(rng, patients, PAM50_SHARES)
    samples = _samples("BR", patients)
    owner = samples.index.to_numpy()
    # Normal tissue has a subtype too, which misleads a reader that cuts barcodes to patients too early.
    calls = np.where(samples["type"] == "11", "Normal", subtypes[owner])
    clinical = _clinical_matrix(samples, breast_clinical(rng, subtypes))
    clinical["PAM50Call_RNAseq"] = np.where(rng.random(len(calls)) < 0.2, "", calls)
    deaths, days = survival(rng, subtypes, PAM50_MEAN_DAYS)
    progression_days = np.where(deaths, days * rng.uniform(0.4, 1, patients), days).astype(int)

    changes = copy_number(rng, class_signal(genome, subtypes, PAM50, shift=1.0))
    gistic = pd.DataFrame(changes.T, columns=samples["barcode"].iloc[:patients].tolist())
    gistic.insert(0, "Gene Symbol", genome.dated_symbols())
    small_rnas = gistic.iloc[genome.loose[:2]].assign(
        **{"Gene Symbol": ["snoSIM|ENSG80000000001.1", "snoSIM|ENSG80000000002.1"]}
    )
    return {
        "brca_rna": _hiseq(rng, genome, samples, expression(rng, class_signal(genome, calls, PAM50), levels)),
        "brca_cnv": pd.concat([gistic, small_rnas]).sort_index(kind="stable"),
        "brca_clinical": clinical,
        "brca_survival": _survival_table(samples, deaths, days, deaths, progression_days),
        "brca_subtypes": _subtype_table(samples["barcode"].tolist(), calls.tolist()),
    }


def hnsc_tables(rng: np.random.Generator, genome: Genome, levels: np.ndarray, patients: int) -> dict[str, pd.DataFrame]:
    grades = draw_classes(rng, patients, _GRADE_SHARES)
    courses = draw_classes(rng, patients, {"relapse_free": 0.5, "relapse": 0.4, "censored_early": 0.1})
    samples = _samples("HN", patients)
    signal = class_signal(genome, grades, GRADE) + class_signal(genome, courses, EARLY_RELAPSE)
    signal = signal[samples.index] * (samples["type"] != "11").to_numpy()[:, None]

    free = courses == "relapse_free"
    progression_days = rng.integers(np.where(free, _TWO_YEARS + 1, 30), np.where(free, FOLLOW_UP_DAYS, _TWO_YEARS))
    progressed = (courses == "relapse") | (free & (rng.random(patients) < 0.2))
    deaths, days_after = survival(rng, grades, _GRADE_MEAN_DAYS)
    clinical = pd.DataFrame(
        {
            "age_at_initial_pathologic_diagnosis": rng.integers(35, 88, patients),
            "gender": rng.choice(["MALE", "FEMALE"], patients),
            "neoplasm_histologic_grade": grades,
        }
    )
    return {
        "hnsc_rna": _hiseq(rng, genome, samples, expression(rng, signal, levels)),
        "hnsc_clinical": _clinical_matrix(samples, clinical),
        "hnsc_survival": _survival_table(
            samples,
            deaths * progressed,
            progression_days + days_after * progressed,
            progressed.astype(int),
            progression_days,
        ),
    }


def _samples(site: str, patients: int) -> pd.DataFrame:
    """Every patient's primary tumour, then some normal and metastatic samples, indexed by the patient's number."""
    owners = [*range(patients), *range(0, patients, 12), 1, 2]
    types = ["01"] * patients + ["11"] * (len(owners) - patients - 2) + ["06"] * 2
    table = pd.DataFrame({"patient": [f"TCGA-{site}-{owner:04X}" for owner in owners], "type": types}, index=owners)
    return table.assign(barcode=table["patient"] + "-" + table["type"])


def _hiseq(rng: np.random.Generator, genome: Genome, samples: pd.DataFrame, values: np.ndarray) -> pd.DataFrame:
    names = genome.dated_symbols()
    unnamed, silent = genome.loose[:3], genome.loose[3]
    for row in unnamed:
        names[row] = f"?|{genome.genes['entrez'].iloc[row]}"
    values[:, silent] = 0
    table = pd.DataFrame(values.T, index=pd.Index(names, name="sample"), columns=samples["barcode"].tolist())
    table.loc["?|800000001"] = rng.uniform(0, 2, len(samples)).round(4)
    return table.iloc[rng.permutation(len(table)), rng.permutation(len(samples))].reset_index()


def _clinical_matrix(samples: pd.DataFrame, by_patient: pd.DataFrame) -> pd.DataFrame:
    keys = {
        "sampleID": samples["barcode"],
        "_PATIENT": samples["patient"],
        "sample_type": samples["type"].map(_SAMPLE_TYPES),
        "sample_type_id": samples["type"],
    }
    return pd.DataFrame(keys).reset_index(drop=True).join(by_patient.iloc[samples.index].reset_index(drop=True))


def _survival_table(
    samples: pd.DataFrame, deaths: np.ndarray, days: np.ndarray, progressed: np.ndarray, progression_days: np.ndarray
) -> pd.DataFrame:
    table = pd.DataFrame({"sample": samples["barcode"].tolist(), "_PATIENT": samples["patient"].tolist()})
    death, progression = (deaths, days), (progressed, progression_days)
    for endpoint, (events, times) in {"OS": death, "DSS": death, "DFI": progression, "PFI": progression}.items():
        table[endpoint], table[f"{endpoint}.time"] = events[samples.index].astype(str), times[samples.index].astype(str)
    table.loc[::3, ["DFI", "DFI.time"]] = ""
    return table.assign(Redaction="").sort_values("sample")


def _subtype_table(barcodes: list[str], calls: list[str]) -> pd.DataFrame:
    # The table covers all cancers, and other cancers also have a subtype named Basal.
    lung = [f"TCGA-LU-{number:04d}-01" for number in range(5)]
    unused = [f"Subtype_{kind}" for kind in ("DNAmeth", "protein", "miRNA", "CNA", "Integrative", "other")]
    return pd.DataFrame(
        {
            "sampleID": barcodes + lung,
            "Subtype_mRNA": calls + ["basal"] * len(lung),
            **dict.fromkeys(unused, ""),
            "Subtype_Selected": [f"BRCA.{call}" for call in calls] + ["LUSC.basal"] * len(lung),
        }
    )
