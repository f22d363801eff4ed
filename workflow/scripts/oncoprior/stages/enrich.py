"""What is known about the top genes of a task's explained models."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from oncoprior.cohort.dataset import Dataset
from oncoprior.cohort.kinds.registry import table_kind
from oncoprior.config import lookup
from oncoprior.enrich.evidence import citation_counts
from oncoprior.enrich.label_link import link_p_values
from oncoprior.enrich.top_genes import EVIDENCE_COLUMNS, EVIDENCE_TOPS, TopGenes
from oncoprior.explain.traits import call_counts
from oncoprior.knowledge.gene_lists import read_gene_list
from oncoprior.knowledge.gene_sets import load_sets
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_details, read_parquet, tagged, write_parquet


def enrich_task(
    splits: str,
    tables: list[str],
    explanations: dict[str, dict[str, str]],
    task: str,
    with_complexes: list[str],
    options: dict[str, Any],
    seed: int,
    disease: dict[str, str],
    enrichment: str,
    evidence: str,
    libraries: dict[str, str],
    evidence_library: str | None = None,
    evidence_file: str | None = None,
    gene_names: str | None = None,
) -> None:
    """`explanations` has each model's files of `genes`, `units` and `members`."""
    data, names = Dataset.load(splits, tables), load_names(gene_names)
    reads = {model: _gene_tables(data, files["genes"]) for model, files in explanations.items()}
    explanations = {model: files for model, files in explanations.items() if reads[model]}
    # A gene counts for a model only if it follows the labels in a table that the model reads.
    links = {own: _gene_links(data.only(own), options["shuffles"], seed) for own in set(reads.values()) if own}
    positions = names.positions() if any(table_kind(kind).along_genome for kind in data.kinds.values()) else None
    counts = call_counts(data)
    calls = None if counts is None else counts.groupby(data.features["gene"]).sum()
    models = {}
    for model, files in explanations.items():
        link = (links[reads[model]] * len(links)).clip(upper=1)  # The task's lists share one chance of error.
        by_gene, by_unit, sets = read_parquet(files["genes"]), read_parquet(files["units"]), files["members"]
        models[model] = TopGenes(
            by_gene,
            by_unit,
            load_sets(sets),
            link,
            options["top_genes"],
            seed,
            positions,
            model in with_complexes,
            calls,
        )

    tests = {name: partial(TopGenes.terms, library=load_sets(path)) for name, path in libraries.items()}
    for name in options["enrichr"]:
        # Imported here, since gseapy takes a second to load.
        from oncoprior.enrich.enrichr import ask_service, fetch_library

        tests.setdefault(
            name, partial(TopGenes.terms, library=fetch_library(name), test=partial(ask_service, library_name=name))
        )
    results = [
        tagged(test(top), task=task, model=model, library=library)
        for model, top in models.items()
        for library, test in tests.items()
    ]
    write_parquet(pd.concat(results) if results else pd.DataFrame(), enrichment)

    known: set[str] = set()
    if "uniprot" in disease:
        asked = {gene for top in models.values() for gene in top.used[: EVIDENCE_TOPS[-1]]}
        counts = citation_counts(sorted(asked), disease["uniprot"], Path(evidence).with_name("citations"))
        known = {gene for gene, count in counts.items() if count}
    elif evidence_file:
        known = set(read_gene_list(evidence_file, names))
    elif evidence_library:
        known = set(lookup(load_sets(evidence_library), disease["term"], f"term of {disease['library']}:"))
    shares = [
        tagged(top.evidence(known, complete="uniprot" not in disease), task=task, model=model)
        for model, top in (models if disease else {}).items()
    ]
    write_parquet(pd.concat(shares) if shares else pd.DataFrame(columns=["task", "model", *EVIDENCE_COLUMNS]), evidence)


def _gene_tables(data: Dataset, genes: str) -> tuple[str, ...]:
    return tuple(table for table in read_details(genes)["tables"] if table_kind(data.kinds[table]).has_genes)


def _gene_links(data: Dataset, shuffles: int, seed: int) -> pd.DataFrame:
    """A gene is as closely linked to the labels as the closest of its columns."""
    genes = data.features.dropna(subset="gene")
    # A table of mutations is shuffled by its own burden, and shares the chance of error with the others.
    apart = genes["table"].map({name: name * table_kind(kind).has_burden for name, kind in data.kinds.items()})
    parts = [
        link_p_values(data.table[own.index], data.labels, data.groups, shuffles, seed, data.target, calls=bool(name))
        for name, own in genes.groupby(apart)
    ]
    return (pd.concat(parts) * len(parts)).clip(upper=1).groupby(genes["gene"]).min()
