"""The columns that a task leaves out, and a warning of others that give its label away."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.labels import column
from oncoprior.cohort.screening import giveaway_features
from oncoprior.cohort.task import plan_task
from oncoprior.errors import InputError
from oncoprior.sources.gene_names import GeneNames


def plan_with_exclusions(
    sheet: pd.DataFrame,
    tables: dict[str, pd.DataFrame],
    kinds: dict[str, str],
    options: dict[str, Any],
    unwanted: list[str],
    names: GeneNames,
) -> tuple[pd.DataFrame, list[Step], list[str]]:
    """The task's plan, its audit, and the columns that it leaves out. `options` are those of `plan_task`."""
    plan, steps = plan_task(sheet, tables, kinds, **options)
    columns = {title for table in tables.values() for title in table}
    excluded = _columns_of(unwanted, columns)
    if unwanted and not excluded:
        raise InputError("The tables have none of the genes under exclude_genes; correct the names, or remove the key.")
    if unwanted:
        reason = f"{len(unwanted)} are listed under exclude_genes"
        steps.append(Step("excluded genes", "genes", len(columns), len(columns) - len(excluded), reason))

    # The sample sheet often doubles as a table, and among genes a numeric field passes for one more.
    defining = [options["label"], options.get("group"), options.get("event_by", {}).get("time")]
    renamed = _renamed_label(column(sheet, options["label"]), tables.values(), names)
    if answers := _columns_of(filter(None, defining), columns) | renamed:
        reason = f"they define the task: {', '.join(sorted(answers)[:5])}"
        steps.append(Step("excluded fields", "features", len(columns), len(columns) - len(answers), reason))
    excluded |= answers
    steps += [_leak_step(name, table, plan["label"], excluded) for name, table in tables.items()]
    return plan, steps, sorted(excluded)


def _columns_of(features: Iterable[str], columns: set[str]) -> set[str]:
    """One-hot columns go with their feature."""
    wanted = {str(feature).strip().casefold() for feature in features}
    return {title for title in columns if {title.casefold(), title.partition("=")[0].casefold()} & wanted}


def _renamed_label(label: pd.Series, tables: Iterable[pd.DataFrame], names: GeneNames) -> set[str]:
    """A table's column of HER2 status is read as the gene ERBB2. Unlike that gene, it has one value per class."""
    [gene] = names.harmonise([label.name])
    pairs = (pd.DataFrame({"class": label, "value": table[gene]}).dropna() for table in tables if gene in table)
    return {
        gene for both in pairs if 1 < both["value"].nunique() <= both["class"].nunique() == len(both.value_counts())
    }


def _leak_step(name: str, table: pd.DataFrame, labels: pd.Series, excluded: set[str]) -> Step:
    found = giveaway_features(table, labels[labels.index.isin(table.index)])
    suspects = {feature: label for feature, label in found if feature not in excluded}
    examples = ", ".join(f"{feature} (for {label})" for feature, label in list(suspects.items())[:5])
    warning = f"WARNING: a near-perfect marker alone: {examples}; if it derives from the label, use exclude_genes"
    count = table.shape[1]
    return Step(f"label leaks in {name}", "features", count, count, warning if suspects else "none found")
