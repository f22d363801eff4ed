"""What is known about the top genes of a task's explained models."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from oncoprior.config import lookup
from oncoprior.enrich import top_genes
from oncoprior.enrich.enrichment import enrich
from oncoprior.enrich.enrichr import enrich_live
from oncoprior.enrich.evidence import citation_counts
from oncoprior.knowledge.gene_lists import read_gene_list
from oncoprior.knowledge.gene_sets import GeneSets, load_sets
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_parquet, tagged, write_parquet


def enrich_task(
    rankings: list[str],
    task: str,
    options: dict[str, Any],
    disease: dict[str, str],
    enrichment: str,
    evidence: str,
    libraries: Sequence[str] = (),
    controls: Sequence[str] = (),
    evidence_library: str | None = None,
    evidence_file: str | None = None,
    gene_names: str | None = None,
    complex_rankings: Sequence[str] = (),
    complexes: Sequence[str] = (),
    parts: dict[str, list[str]] | None = None,
    copy_number: bool = False,
) -> None:
    """`parts` has each fusion's members, whose null fits stand for it. `complexes` go with `complex_rankings`."""
    ranked = dict(list(pd.concat(map(read_parquet, rankings)).groupby("model", sort=False)))
    names = load_names(gene_names)
    positions = names.positions() if copy_number else None
    local = {Path(path).stem: partial(enrich, library=load_sets(path), positions=positions) for path in libraries}
    live = {name: partial(enrich_live, library_name=name, positions=positions) for name in options["enrichr"]}
    null_fits = [read_parquet(path) for path in controls]
    top_complexes: dict[str, GeneSets] = {
        units["model"].iloc[0]: top_genes.complex_lists(units, load_sets(path))
        for units, path in zip(map(read_parquet, complex_rankings), complexes, strict=True)
    }
    results = []
    for model, genes in ranked.items():
        lists = top_genes.class_lists(genes, options["top_genes"]) | top_complexes.get(model, {})
        seen = genes["gene"].unique().tolist()
        nulls = top_genes.null_lists(null_fits, (parts or {}).get(model, [model]))
        for library in dict.fromkeys([*local, *live]):
            test, compared = (local[library], nulls) if library in local else (live[library], [])
            found = top_genes.top_terms(test, lists, seen, compared)
            results.append(tagged(found, task=task, model=model, library=library))
    write_parquet(pd.concat(results) if results else pd.DataFrame(), enrichment)

    known: set[str] = set()
    if "uniprot" in disease:
        deepest = top_genes.EVIDENCE_TOPS[-1]
        asked = {gene for genes in ranked.values() for gene in top_genes.used_genes(genes).head(deepest)}
        counts = citation_counts(sorted(asked), disease["uniprot"], Path(evidence).with_name("citations"))
        known = {gene for gene, count in counts.items() if count}
    elif evidence_file:
        known = set(read_gene_list(evidence_file, names))
    elif evidence_library:
        known = set(lookup(load_sets(evidence_library), disease["term"], f"term of {disease['library']}:"))
    shares = top_genes.evidence_shares(ranked if disease else {}, known, complete="uniprot" not in disease)
    write_parquet(tagged(shares, task=task), evidence)
