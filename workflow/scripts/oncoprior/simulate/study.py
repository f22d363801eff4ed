"""Write a whole simulated study, each file laid out as its upstream lays it out."""

import csv
import gzip
import json
from pathlib import Path

import numpy as np
import pandas as pd

from oncoprior.knowledge.gene_sets import GeneSets
from oncoprior.simulate.genome import DISTANT_RELAPSE, EARLY_RELAPSE, GRADE, IC10, PAM50, simulate_genome
from oncoprior.simulate.knowledge import knowledge_tables, library
from oncoprior.simulate.metabric import clinical_preamble, metabric_tables
from oncoprior.simulate.tcga import brca_tables, hnsc_tables
from oncoprior.storage import PathLike, atomic

# The names in resources/sources.yaml, so that the folder can stand in for the download cache.
FILES = {
    "hgnc": "hgnc_complete_set.txt",
    "brca_rna": "BRCA_HiSeqV2.gz",
    "brca_cnv": "BRCA_Gistic2_all_thresholded.by_genes.gz",
    "brca_clinical": "BRCA_clinicalMatrix",
    "brca_survival": "BRCA_survival.txt",
    "brca_subtypes": "TCGASubtype.20170308.tsv.gz",
    "metabric_expression": "data_mrna_illumina_microarray.txt",
    "metabric_patients": "data_clinical_patient.txt",
    "metabric_labels": "41586_2019_1007_MOESM8_ESM.txt",
    "hnsc_rna": "HNSC_HiSeqV2.gz",
    "hnsc_clinical": "HNSC_clinicalMatrix",
    "hnsc_survival": "HNSC_survival.txt",
    "string_links": "9606.protein.links.v12.0.txt.gz",
    "string_info": "9606.protein.info.v12.0.txt.gz",
    "biogrid": "BIOGRID-ORGANISM-Homo_sapiens-5.0.261.tab3.txt",
    "reactome": "NCBI2Reactome.97.txt",
    "monarch_causal": "gene_disease.9606.2026-04-14.tsv.gz",
    "monarch_noncausal": "gene_disease.noncausal.2026-04-14.tsv.gz",
    "disgenet": "DisGeNET.gmt",
    "hallmark": "MSigDB_Hallmark_2020.gmt",
}
_MARKS = {
    "brca": {"Subtype_mRNA": PAM50},
    "metabric": {"Pam50Subtype": PAM50, "iC10": IC10, "DR": DISTANT_RELAPSE},
    "hnsc": {"neoplasm_histologic_grade": GRADE, "PFI": EARLY_RELAPSE},
}


def simulate_study(directory: PathLike, seed: int = 0, patients: int = 240, genes: int = 600) -> None:
    """Write every source, `known_complexes.gmt`, `disease_genes.txt`, and the planted genes in `truth.json`."""
    rng = np.random.default_rng(seed)
    genome = simulate_genome(rng, genes)
    levels = rng.uniform(6, 12, genes)
    tables = knowledge_tables(rng, genome)
    for cohort_tables in (brca_tables, metabric_tables, hnsc_tables):
        tables |= cohort_tables(rng, genome, levels, patients)
    truth = {
        cohort: {label: genome.planted(marks) for label, marks in labels.items()} for cohort, labels in _MARKS.items()
    }
    complexes = {f"module_{number}": genome.symbols(module) for number, module in enumerate(genome.modules)}
    disease_genes = sorted({gene for planted in genome.planted(PAM50).values() for gene in planted})

    texts = {FILES[name]: _native_text(name, table) for name, table in tables.items()} | {
        FILES["disgenet"]: _gmt(library(rng, genome, "disease")),
        FILES["hallmark"]: _gmt(library(rng, genome, "process")),
        "known_complexes.gmt": _gmt(complexes),
        "disease_genes.txt": "\n".join(disease_genes) + "\n",
        "truth.json": json.dumps(truth, indent=1),
    }
    for file, text in texts.items():
        with atomic(Path(directory, file)) as scratch:
            scratch.write_bytes(gzip.compress(text.encode(), 1, mtime=0) if file.endswith(".gz") else text.encode())


def _native_text(name: str, table: pd.DataFrame) -> str:
    text = table.to_csv(
        sep=" " if name == "string_links" else "\t",
        header=name != "reactome",
        na_rep="NA" if name == "metabric_expression" else "",
        index=False,
        quoting=csv.QUOTE_NONE,
        quotechar=None,
        lineterminator="\n",
    )
    return clinical_preamble(table) + text if name == "metabric_patients" else text


def _gmt(sets: GeneSets) -> str:
    return "".join("\t".join([name, "", *members]) + "\n" for name, members in sets.items())
