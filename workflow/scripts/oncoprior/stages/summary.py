"""A study's tables, gathered from its tasks."""

import pandas as pd

from oncoprior.audit import audit_table, stored_steps
from oncoprior.complexes.summary import describe_complexes, recover_known
from oncoprior.evaluate.controls import judge_priors, summarise_controls, withhold_without_signal
from oncoprior.knowledge.gene_sets import GeneSets, load_sets
from oncoprior.knowledge.libraries import read_gene_sets
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_details, read_parquet, write_parquet, write_tsv

_RANKS_KEPT = 100


def gather_tables(
    parts: dict[str, list[str | list[str]]],
    audited: dict[str, str],
    complexes: dict[str, dict[str, str]],
    verdict_metric: str,
    tables: dict[str, str],
    listings: dict[str, str],
    known_complexes: str | None = None,
    gene_names: str | None = None,
) -> None:
    """`parts`, `tables` and `listings` are by table. `complexes` has the first columns of each file's row."""
    found = {name: _stack(paths) for name, paths in parts.items()}
    if len(ranked := found.get("importance", pd.DataFrame())):
        corrected_rank = ranked.groupby(["task", "model", "class"])["corrected"].rank(method="first", ascending=False)
        found["importance"] = ranked[(ranked["rank"] <= _RANKS_KEPT) | (corrected_rank <= _RANKS_KEPT)]
    if len(fits := found.get("controls", pd.DataFrame())):
        found["verdicts"], found["controls"] = judge_priors(fits, verdict_metric), summarise_controls(fits)
        if len(scores := found.get("metrics", pd.DataFrame())):
            found["verdicts"] = withhold_without_signal(found["verdicts"], scores)
    known = read_gene_sets(known_complexes, load_names(gene_names)) if known_complexes else None
    found["complexes"] = pd.DataFrame([place | _describe(path, known) for path, place in complexes.items()])
    found["audit"] = audit_table((name, stored_steps(read_details(path))) for name, path in audited.items())
    for name, table in tables.items():
        content = found.get(name, pd.DataFrame())
        write_parquet(content, table)
        write_tsv(content, listings[name])


def _stack(parts: list[str | list[str]]) -> pd.DataFrame:
    paths = [path for part in parts for path in ([part] if isinstance(part, str) else part)]
    filled = [table for table in map(read_parquet, paths) if len(table)]
    return pd.concat(filled, ignore_index=True) if filled else pd.DataFrame()


def _describe(path: str, known: GeneSets | None) -> dict[str, object]:
    sets, details = load_sets(path), read_details(path)
    recovery = recover_known(sets, known, details["pool"]) if known else {}
    return {**describe_complexes(sets, details["table_genes"]), **recovery}
