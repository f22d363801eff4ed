"""What is known about the top genes of a task's explained models."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from oncoprior.enrich.enrichment import enrich
from oncoprior.enrich.enrichr import enrich_live
from oncoprior.enrich.evidence import citation_counts
from oncoprior.evaluate.controls import SCRAMBLED
from oncoprior.explain.importance import ALL_CLASSES
from oncoprior.knowledge.build import read_gene_list
from oncoprior.knowledge.gene_sets import GeneSets, load_sets
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_parquet, tagged, write_parquet
from oncoprior.study.config import lookup

_TERMS_KEPT = 25
_EVIDENCE_TOPS = (10, 20, 50, 100)
_FDR = 0.05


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
) -> None:
    ranked = dict(list(pd.concat(map(read_parquet, rankings)).groupby("model", sort=False)))
    sets = {Path(path).stem: load_sets(path) for path in libraries}
    nulls = _null_lists(controls)
    results = [
        tagged(found, task=task, model=model, library=library)
        for model, genes in ranked.items()
        for library, found in _terms(genes, sets, nulls.get(model, []), options)
    ]
    write_parquet(pd.concat(results) if results else pd.DataFrame(), enrichment)

    overall = {model: genes[genes["class"] == ALL_CLASSES] for model, genes in ranked.items()}
    orders = {model: _used_genes(genes) for model, genes in overall.items()}
    known: set[str] = set()
    if "uniprot" in disease:
        asked = {gene for order in orders.values() for gene in order[: _EVIDENCE_TOPS[-1]]}
        counts = citation_counts(sorted(asked), disease["uniprot"], Path(evidence).with_name("citations"))
        known = {gene for gene, count in counts.items() if count}
    elif evidence_file:
        known = set(read_gene_list(evidence_file, load_names(gene_names)))
    elif evidence_library:
        known = set(lookup(load_sets(evidence_library), disease["term"], f"term of {disease['library']}:"))
    rows = []
    for model, order in orders.items() if disease else ():
        background = float("nan") if "uniprot" in disease else overall[model]["gene"].isin(known).mean()
        tops = [top for top in _EVIDENCE_TOPS if top <= len(order)]
        rows += [(task, model, top, order[:top].isin(known).mean(), background) for top in tops]
    write_parquet(pd.DataFrame(rows, columns=["task", "model", "top", "share", "background_share"]), evidence)


def _terms(
    genes: pd.DataFrame, sets: dict[str, GeneSets], nulls: list[list[str]], options: dict[str, Any]
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each library's top terms for one model, with the share of its null fits in which each is significant."""
    seen = genes["gene"].unique().tolist()
    # A list that is most of the background could not be enriched in anything.
    size = min(options["top_genes"], len(seen) // 5 + 1)
    used = genes[genes["importance"] > 0].groupby("class", sort=False)
    lists = {name: rows["gene"].head(size).tolist() for name, rows in used}
    null_lists = {str(number): null[: len(lists.get(ALL_CLASSES, []))] for number, null in enumerate(nulls)}
    for library in [*sets, *options["enrichr"]]:
        found = enrich(lists, sets[library], seen) if library in sets else enrich_live(lists, library, seen)
        found = found.groupby("list", sort=False).head(_TERMS_KEPT).rename(columns={"list": "class"})
        found["null_share"] = float("nan")
        if library in sets and nulls:
            hits = enrich(null_lists, sets[library], sorted(set(seen).union(*nulls)))
            shares = hits["term"][hits["fdr"] < _FDR].value_counts() / len(nulls)
            found["null_share"] = found["term"].map(shares).fillna(0.0)
        yield library, found


def _null_lists(controls: Sequence[str]) -> dict[str, list[list[str]]]:
    """The top genes of each null fit that recorded any, by model."""
    lists: dict[str, list[list[str]]] = {}
    for fits in map(read_parquet, controls):
        for fit in fits[fits["prior"].isin(list(SCRAMBLED)) & (fits["genes"] != "")].itertuples():
            lists.setdefault(fit.model, []).append(fit.genes.split("\t"))
    return lists


def _used_genes(genes: pd.DataFrame) -> pd.Series:
    """From the top, without the unused, whose order is arbitrary. Trees go by splits, as in the X2Graph paper."""
    used = genes[(genes["importance"] > 0) | (genes["splits"] > 0)]
    return used.sort_values("splits", ascending=False, kind="stable")["gene"]
