"""A task's labels and splits."""

from typing import Any

import pandas as pd

from oncoprior.audit import Step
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
    if not listed:
        return plan, steps, []
    unwanted = {
        str(gene).casefold()
        for gene in (read_gene_list(exclusion_file, names) if exclusion_file else names.harmonise(listed))
    }
    columns = {column for table in tables.values() for column in table}
    # One-hot columns go with their feature.
    excluded = sorted(
        column for column in columns if {column.casefold(), column.partition("=")[0].casefold()} & unwanted
    )
    if not excluded:
        raise InputError("The tables have none of the genes under exclude_genes; correct the names, or remove the key.")
    reason = f"{len(unwanted)} are listed under exclude_genes"
    return plan, [*steps, Step("excluded genes", "genes", len(columns), len(columns) - len(excluded), reason)], excluded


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
