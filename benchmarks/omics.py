"""The figures of docs/omics.md: python -m benchmarks.omics DATA [CASE ...]."""

import resource
import sys
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from sklearn.metrics import roc_auc_score

from oncoprior import InputError, make_model
from oncoprior.cohort.duplicates import duplicate_pairs
from oncoprior.cohort.kinds import table_kind
from oncoprior.cohort.splits import TEST
from oncoprior.cohort.tables import read_table
from oncoprior.cohort.task import plan_task
from oncoprior.enrich.label_link import link_p_values
from oncoprior.enrich.top_genes import TopGenes
from oncoprior.explain.importance import ALL_CLASSES, rank_units
from oncoprior.explain.traits import unit_traits
from oncoprior.knowledge.libraries import read_gene_sets
from oncoprior.models import MIN_COVERAGE
from oncoprior.predict.input_checks import check_table, describe
from oncoprior.sources.gene_names import GeneNames

SEED = 2027  # not used while the recipe was chosen
_GENES = "kb/genes/hgnc_complete_set.2018-11.txt.gz"


def _read(data: Path, table: str, kind: str, sheet: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    names = GeneNames.read(data / _GENES)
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


def _pancancer(data: Path) -> Iterator[pd.DataFrame]:
    """Each type's table, as its own MAF would give it."""
    table, sheet = _read(data, "tcga_mutations/pancan.maf.gz", "mutation", "tcga_mutations/pancan_samples.tsv.gz")
    for _, own in table.groupby(sheet["cancer"]):
        yield own.loc[:, own.any()]


def quiet_checks(data: Path) -> Iterator[str]:
    """Ordinary tables: how many duplicates are found, and how many of a held-out fifth `predict` would refuse."""
    proteins = _read(data, "cptac_brca/protein.tsv.gz", "protein", "cptac_brca/samples.tsv.gz")[0]
    counts = []
    for kind, table in chain((("mutation", own) for own in _pancancer(data)), [("protein", proteins)]):
        new = table.sample(frac=0.2, random_state=SEED)
        known = describe(table.drop(new.index), kind, pd.Series("all", table.index).drop(new.index))
        refused = (check_table("new", new, known, False, MIN_COVERAGE).rejections != "").sum()
        identifying = table_kind(kind).identifying
        copies = set(duplicate_pairs(identifying(pd.concat([table, table[:5].add_suffix("+", axis=0)]))))
        found = sum((sample, f"{sample}+") in copies for sample in table.index[:5])
        counts.append((kind, len(table), len(duplicate_pairs(identifying(table))), 5, found, len(new), refused))
    columns = ["kind", "samples", "duplicates", "copies planted", "found", "new", "refused"]
    yield from pd.DataFrame(counts, columns=columns).groupby("kind").sum().to_string().splitlines()


def long_genes(data: Path, draws: int = 20) -> Iterator[str]:
    """Real breast tumours under made-up labels, with genes ranked by the gap between the classes."""
    table = _read(data, "tcga_mutations/brca.maf.gz", "mutation", "tcga_mutations/pancan_samples.tsv.gz")[0]
    names = GeneNames.read(data / _GENES)
    library = read_gene_sets(data / "kb/enrichr/DisGeNET.gmt.gz", names)
    random, burden, members = np.random.default_rng(SEED), np.log1p(table.sum(axis=1)), {gene: [gene] for gene in table}
    pathways = [term for term, genes in library.items() if 20 <= len(table.columns.intersection(genes)) <= 40]

    def terms(calls: pd.DataFrame, labels: pd.Series, allow: bool) -> set[str]:
        link = link_p_values(calls, labels, pd.Series(range(len(calls))), 199, SEED, calls=allow)
        counts, gap = calls.sum() if allow else None, calls.groupby(labels).mean().diff().iloc[1].abs()
        units = rank_units(
            [gap.to_frame(ALL_CLASSES)], None, unit_traits(members, {}, dict.fromkeys(calls, ""), counts)
        )
        top = TopGenes(units.rename(columns={"unit": "gene"}), units, members, link, 100, SEED, calls=counts)
        return set(top.terms(library).query("fdr < 0.05")["term"])

    found = []
    for pathway in random.choice(pathways, draws, replace=False):
        noisy = burden + random.normal(0, 0.3, len(table))
        labels, planted = (noisy > noisy.median()).astype(str), table.copy()
        genes = table.columns.intersection(library[pathway])[:10]
        planted.loc[labels == "True", genes] += random.random(((labels == "True").sum(), len(genes))) < 0.15
        quiet = [bool(terms(table, labels, allow)) for allow in (False, True)]
        found.append([*quiet, pathway in terms(planted.clip(upper=1), labels, True)])
    plain, allowed, loud = np.sum(found, axis=0)
    yield f"of {draws} labels that follow burden, {plain} have a term without the allowance and {allowed} with it"
    yield f"with ten genes of a term each mutated in 15% of one class, that term is found for {loud}"


def array(data: Path, probes: int = 485_000, samples: int = 100) -> Iterator[str]:
    """A simulated whole array, read with its manifest and refused without."""
    random, ids = np.random.default_rng(SEED), [f"cg{number:08}" for number in range(probes)]
    genes = pd.read_csv(data / _GENES, sep="\t", usecols=["symbol"])["symbol"].sample(20_000, random_state=SEED)
    with TemporaryDirectory() as folder:
        file, manifest, names = Path(folder, "beta.csv"), Path(folder, "manifest.csv"), GeneNames.read(data / _GENES)
        columns = {f"S{number}": random.random(probes, np.float32).round(3) for number in range(samples)}
        csv.write_csv(pa.table({"ID_REF": ids} | columns), file)
        csv.write_csv(pa.table({"IlmnID": ids, "UCSC_RefGene_Name": random.choice(genes, probes)}), manifest)
        start = time.process_time()
        shape = read_table(file, names, "methylation", probes=manifest).values.shape
        yield f"{probes:,} probes become {shape} in {time.process_time() - start:.0f} s of CPU"
        start = time.process_time()
        try:
            read_table(file, names, "methylation")
        except InputError:
            yield f"without the manifest, refused in {time.process_time() - start:.2f} s"


CASES = {case.__name__: case for case in (nbs2, protein, tumour_type, quiet_checks, long_genes, array)}

if __name__ == "__main__":
    for case in sys.argv[2:] or CASES:
        for line in CASES[case](Path(sys.argv[1])):
            print(f"{case}: {line}", flush=True)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")
