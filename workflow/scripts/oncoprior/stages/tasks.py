"""A task's labels and splits."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.screening import giveaway_features
from oncoprior.cohort.task import plan_task
from oncoprior.errors import InputError
from oncoprior.knowledge.build import read_gene_list
from oncoprior.sources.gene_names import GeneNames
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_by_sample, read_matrix, write_parquet


def plan_with_exclusions(
    sheet: pd.DataFrame,
    tables: dict[str, pd.DataFrame],
    kinds: dict[str, str],
    names: GeneNames,
    options: dict[str, Any],
    exclusion_file: str | None = None,
) -> tuple[pd.DataFrame, list[Step], list[str]]:
    """The task's plan, its audit, and the columns that it leaves out."""
    options = dict(options)
    listed = options.pop("exclude_genes", [])
    plan, steps = plan_task(sheet, tables, kinds, **options)
    columns = {column for table in tables.values() for column in table}
    unwanted = read_gene_list(exclusion_file, names) if exclusion_file else names.harmonise(listed)
    excluded = _columns_of(unwanted, columns)
    if listed and not excluded:
        raise InputError("The tables have none of the genes under exclude_genes; correct the names, or remove the key.")
    if listed:
        reason = f"{len(unwanted)} are listed under exclude_genes"
        steps.append(Step("excluded genes", "genes", len(columns), len(columns) - len(excluded), reason))

    # The sample sheet often doubles as the clinical table.
    defining = [options["label"], options.get("group"), options.get("event_by", {}).get("time")]
    fields = {column for name, table in tables.items() if kinds[name] == "features" for column in table}
    if answers := _columns_of(filter(None, defining), fields):
        reason = f"they define the task: {', '.join(sorted(answers)[:5])}"
        steps.append(Step("excluded fields", "features", len(fields), len(fields) - len(answers), reason))
    excluded |= answers

    for name, table in tables.items():
        found = giveaway_features(table, plan["label"][plan.index.isin(table.index)])
        suspects = {feature: label for feature, label in found if feature not in excluded}
        examples = ", ".join(f"{feature} (for {label})" for feature, label in list(suspects.items())[:5])
        warning = f"WARNING: a near-perfect marker alone: {examples}; if it derives from the label, use exclude_genes"
        count = table.shape[1]
        steps.append(Step(f"label leaks in {name}", "features", count, count, warning if suspects else "none found"))
    return plan, steps, sorted(excluded)


def _columns_of(features: Iterable[str], columns: set[str]) -> set[str]:
    """One-hot columns go with their feature."""
    wanted = {str(feature).strip().casefold() for feature in features}
    return {column for column in columns if {column.casefold(), column.partition("=")[0].casefold()} & wanted}


def prepare_task(
    sheet: str,
    tables: list[str],
    kinds: dict[str, str],
    options: dict[str, Any],
    target: str,
    gene_names: str | None = None,
    exclusion_file: str | None = None,
) -> None:
    matrices = dict(zip(kinds, map(read_matrix, tables), strict=True))
    names = load_names(gene_names)
    plan, steps, excluded = plan_with_exclusions(read_by_sample(sheet), matrices, kinds, names, options, exclusion_file)
    write_parquet(plan, target, samples=list(plan.index), kinds=kinds, excluded=excluded, steps=steps)
