"""The figures of docs/omics.md: python -m benchmarks.omics DATA [CASE ...]."""

import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from oncoprior import make_model
from oncoprior.cohort.kinds import table_kind
from oncoprior.cohort.splits import TEST
from oncoprior.cohort.tables import read_table
from oncoprior.cohort.task import plan_task
from oncoprior.sources.gene_names import GeneNames

SEED = 2027  # not used while the recipe was chosen
MUTATIONS = {"mutations": "mutation"}


def _read(data: Path, table: str, kind: str, sheet: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    names = GeneNames.read(data / "kb/genes/hgnc_complete_set.2018-11.txt.gz")
    return read_table(data / table, names, kind).values, pd.read_csv(data / sheet, sep="\t", index_col=0, dtype=str)


def _scores(table: pd.DataFrame, labels: pd.Series, tests: list[pd.Index], kind: str) -> Iterator[str]:
    """Each model's mean accuracy and macro AUC over the `tests`, with classes weighed as they come."""
    for name in ("ensemble", *table_kind(kind).baselines):
        start, scores = time.process_time(), []
        for tested in tests:
            fitted = labels.index.difference(tested)
            model = make_model(
                name, tables={"table": kind}, seed=SEED, **{} if name == "ensemble" else {"class_balance": 0}
            )
            model.fit(table.loc[fitted], labels[fitted], np.zeros(len(fitted), bool))
            probabilities, truth = model.predict_proba(table.loc[tested]), labels[tested].to_numpy()
            accuracy = (model.classes_[probabilities.argmax(1)] == truth).mean()
            scores.append((accuracy, roc_auc_score(truth, probabilities, multi_class="ovr")))
        accuracy, auc = np.mean(scores, axis=0)
        yield f"{name}: accuracy {accuracy:.3f}, macro AUC {auc:.3f}, {time.process_time() - start:.0f} s of CPU"


def _five_folds(table: pd.DataFrame, sheet: pd.DataFrame, label: str, kind: str) -> Iterator[str]:
    plan, _ = plan_task(sheet[[label]], {"table": table}, {"table": kind}, label, {"scheme": "kfold", "folds": 5}, SEED)
    yield f"{len(plan)} samples in {plan['group'].nunique()} groups, {plan['label'].nunique()} classes"
    yield from _scores(table, plan["label"], [plan.index[plan[str(fold)] == TEST] for fold in range(5)], kind)


def tumour_type(data: Path) -> Iterator[str]:
    table, sheet = _read(data, "tcga_mutations/pancan.maf.gz", "mutation", "tcga_mutations/pancan_samples.tsv.gz")
    yield from _five_folds(table, sheet[sheet["caller"] == "MC3"], "cancer", "mutation")


def nbs2(data: Path) -> Iterator[str]:
    table, sheet = _read(data, "nbs2/brca_altered.tsv.gz", "mutation", "nbs2/brca_samples.tsv.gz")
    yield from _scores(table, sheet["subtype"], [sheet.index[sheet["split"] == "validation"]], "mutation")


def protein(data: Path) -> Iterator[str]:
    table, sheet = _read(data, "cptac_brca/protein.tsv.gz", "protein", "cptac_brca/samples.tsv.gz")
    yield from _five_folds(table, sheet[sheet["PAM50"] != "Normal-like"], "PAM50", "protein")


CASES = {case.__name__: case for case in (nbs2, protein, tumour_type)}

if __name__ == "__main__":
    for case in sys.argv[2:] or CASES:
        for line in CASES[case](Path(sys.argv[1])):
            print(f"{case}: {line}", flush=True)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")
