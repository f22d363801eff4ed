"""A study's tables, gathered from its tasks."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from oncoprior.audit import Step
from oncoprior.complexes.summary import describe_complexes, recover_known
from oncoprior.evaluate.controls import judge_priors, summarise_controls
from oncoprior.knowledge.gene_sets import GeneSets, load_sets
from oncoprior.knowledge.libraries import read_gene_sets
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_details, read_parquet, write_parquet, write_tsv

_RANKS_KEPT = 100


def gather(
    tables: list[str],
    listings: list[str],
    results: str,
    audited: list[str],
    verdict_metric: str,
    complexes: Sequence[str] = (),
    known_complexes: Sequence[str] = (),
    gene_names: str | None = None,
    **parts: list[str],
) -> None:
    found = {name: _stack(paths) for name, paths in parts.items()}
    if len(ranked := found.get("importance", pd.DataFrame())):
        corrected_rank = ranked.groupby(["task", "model", "class"])["corrected"].rank(method="first", ascending=False)
        found["importance"] = ranked[(ranked["rank"] <= _RANKS_KEPT) | (corrected_rank <= _RANKS_KEPT)]
    if len(fits := found.get("controls", pd.DataFrame())):
        found["verdicts"], found["controls"] = judge_priors(fits, verdict_metric), summarise_controls(fits)
    known = read_gene_sets(known_complexes[0], load_names(gene_names)) if known_complexes else None
    found["complexes"] = pd.DataFrame([_describe(Path(path), known) for path in complexes])
    found["audit"] = pd.concat([_audit(Path(path), results) for path in audited] or [pd.DataFrame()])
    for table, listing in zip(tables, listings, strict=True):
        content = found.get(Path(table).stem, pd.DataFrame())
        write_parquet(content, table)
        write_tsv(content, listing)


def _stack(paths: list[str]) -> pd.DataFrame:
    filled = [table for table in map(read_parquet, paths) if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()


def _describe(path: Path, known: GeneSets | None) -> dict[str, object]:
    sets, details = load_sets(path), read_details(path)
    place = {"cohort": path.parents[2].name, "table": path.parents[1].name, "name": path.stem}
    recovery = recover_known(sets, known, details["pool"]) if known else {}
    return {**place, **describe_complexes(sets, details["table_genes"]), **recovery}


def _audit(path: Path, results: str) -> pd.DataFrame:
    details = read_details(path)
    steps = pd.DataFrame(details["steps"], columns=Step._fields)
    inferred = [(f"read as: {name}", value) for name, value in details.get("inferred", {}).items()]
    steps = pd.concat([pd.DataFrame(inferred, columns=["step", "reason"]), steps], ignore_index=True)[
        list(Step._fields)
    ]
    steps.insert(0, "of", path.relative_to(results).with_suffix("").as_posix())
    return steps.astype({"before": "Int64", "kept": "Int64", "unit": "str", "step": "str", "reason": "str"})
