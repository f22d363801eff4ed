"""A model's gene lists, their terms beside those of its null fits, and their share of known disease genes."""

from collections.abc import Callable, Iterable

import pandas as pd

from oncoprior.evaluate.controls import SCRAMBLED
from oncoprior.explain.importance import ALL_CLASSES
from oncoprior.knowledge.gene_sets import GeneSets

# What starts the name of a complex's list, in the column where the other lists have their class.
COMPLEX = "(complex) "
EVIDENCE_TOPS = (10, 20, 50, 100)

_TOP_COMPLEXES = 5
_TERMS_KEPT = 25
_FDR = 0.05


def class_lists(genes: pd.DataFrame, top_genes: int) -> GeneSets:
    # A list that is most of the background could not be enriched in anything.
    size = min(top_genes, genes["gene"].nunique() // 5 + 1)
    used = genes[genes["importance"] > 0].groupby("class", sort=False)
    return {name: rows["gene"].head(size).tolist() for name, rows in used}


def complex_lists(units: pd.DataFrame, complexes: GeneSets) -> GeneSets:
    """The most important complexes over all classes. In a task with several tables, some units are no complex."""
    used = units["unit"][(units["class"] == ALL_CLASSES) & (units["importance"] > 0)]
    return {COMPLEX + name: complexes[name] for name in used[used.isin(list(complexes))].head(_TOP_COMPLEXES)}


def null_lists(controls: Iterable[pd.DataFrame], models: list[str]) -> list[list[str]]:
    """The top genes of each null fit of `models` that recorded any."""
    return [
        genes.split("\t")
        for fits in controls
        for genes in fits["genes"][fits["model"].isin(models) & fits["prior"].isin(list(SCRAMBLED))]
        if genes
    ]


def top_terms(
    test: Callable[..., pd.DataFrame], lists: GeneSets, seen: list[str], nulls: list[list[str]]
) -> pd.DataFrame:
    """Each list's best terms. `test` is `enrich` or `enrich_live`, with its library bound."""
    found = test(lists, background=seen).groupby("list", sort=False).head(_TERMS_KEPT)
    found = found.rename(columns={"list": "class"}).assign(null_share=float("nan"))
    if nulls and ALL_CLASSES in lists:
        cut = {str(number): null[: len(lists[ALL_CLASSES])] for number, null in enumerate(nulls)}
        hits = test(cut, background=sorted(set(seen).union(*nulls)))
        shares = hits["term"][hits["fdr"] < _FDR].value_counts() / len(nulls)
        # Null fits record only their list over all classes, which says nothing of any other list.
        comparable = (found["class"] == ALL_CLASSES) & found["fdr"].notna()
        found["null_share"] = found["term"].map(shares).fillna(0.0).where(comparable)
    return found


def used_genes(genes: pd.DataFrame) -> pd.Series:
    """From the top, without the unused, whose order is arbitrary. Trees go by splits, as in the X2Graph paper."""
    used = genes[(genes["class"] == ALL_CLASSES) & ((genes["importance"] > 0) | (genes["splits"] > 0))]
    return used.sort_values("splits", ascending=False, kind="stable")["gene"]


def evidence_shares(ranked: dict[str, pd.DataFrame], known: set[str], complete: bool) -> pd.DataFrame:
    """The share of `known` among each model's top genes and, if `known` is `complete`, among all that it could see."""
    rows = []
    for model, genes in ranked.items():
        hits = used_genes(genes).isin(known)
        background = genes["gene"].drop_duplicates().isin(known).mean() if complete else float("nan")
        rows += [(model, top, hits.head(top).mean(), background) for top in EVIDENCE_TOPS if top <= len(hits)]
    return pd.DataFrame(rows, columns=["model", "top", "share", "background_share"])
