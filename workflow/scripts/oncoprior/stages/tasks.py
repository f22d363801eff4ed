"""A task's labels and splits."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.leaks import plan_with_exclusions
from oncoprior.cohort.targets import TARGETS, chosen_target
from oncoprior.knowledge.gene_lists import read_gene_list
from oncoprior.sources.gene_names import GeneNames
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_by_sample, read_matrix, write_parquet


def plan_from_config(
    sheet: pd.DataFrame,
    tables: dict[str, pd.DataFrame],
    kinds: dict[str, str],
    names: GeneNames,
    options: dict[str, Any],
    exclusion_file: str | None = None,
    globs: Sequence[str] = (),
) -> tuple[pd.DataFrame, list[Step], list[str]]:
    """`plan_with_exclusions`, where `exclude_genes` is a list of any names or refers to `exclusion_file`."""
    options = options | {"target": (target := chosen_target(options))}
    options["label"] = options.pop(TARGETS[target].keys[0])
    listed = options.pop("exclude_genes", [])
    unwanted = read_gene_list(exclusion_file, names) if exclusion_file else names.harmonise(listed).tolist()
    trusted, follow_up = options.pop("trusted_features", []), options.pop("survival", {}).values()
    return plan_with_exclusions(sheet, tables, kinds, options, unwanted, names, trusted, follow_up, globs)


def prepare_task(
    sheet: str,
    tables: list[str],
    kinds: dict[str, str],
    options: dict[str, Any],
    target: str,
    gene_names: str | None = None,
    exclusion_file: str | None = None,
    globs: Sequence[str] = (),
) -> None:
    matrices = dict(zip(kinds, map(read_matrix, tables), strict=True))
    names = load_names(gene_names)
    plan, steps, excluded = plan_from_config(
        read_by_sample(sheet), matrices, kinds, names, options, exclusion_file, globs
    )
    details = {"target": chosen_target(options), "kinds": kinds, "excluded": excluded, "steps": steps}
    write_parquet(plan, target, samples=list(plan.index), **details)
