"""The columns that a task leaves out: those that it lists, those that define it, and those that repeat its label."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.giveaways import find_giveaways, repeats_label
from oncoprior.cohort.task import plan_task
from oncoprior.errors import InputError
from oncoprior.sources.cells import few
from oncoprior.sources.gene_names import GeneNames


def plan_with_exclusions(
    sheet: pd.DataFrame,
    tables: dict[str, pd.DataFrame],
    kinds: dict[str, str],
    options: dict[str, Any],
    unwanted: list[str],
    names: GeneNames,
    trusted: Iterable[str] = (),
) -> tuple[pd.DataFrame, list[Step], list[str]]:
    """The task's plan, its audit, and the columns that it leaves out. `options` are those of `plan_task`.

    `trusted` features stay however closely they follow the label.
    """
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
    if answers := _columns_of(filter(None, defining), columns):
        reason = f"they define the task: {', '.join(sorted(answers)[:5])}"
        steps.append(Step("excluded fields", "features", len(columns), len(columns) - len(answers), reason))
    excluded |= answers
    if unknown := [feature for feature in trusted if not _columns_of([feature], columns)]:
        raise InputError(f"The tables have no {few(unknown)}; correct the names under trusted_features.")
    for name, table in tables.items():
        vouched = table.columns.intersection(list(_columns_of(trusted, columns)))
        suspects = table.drop(columns=vouched) if len(vouched) else table
        leaks, leak_steps = _leaks(name, suspects, kinds[name], plan["label"], excluded, names)
        steps += leak_steps
        excluded |= leaks
    for name, table in tables.items():
        if excluded.issuperset(table.columns):
            raise InputError(
                f"Every column of table {name!r} is excluded, defines the task or repeats its label "
                f"({few(table.columns)}); give it other columns, or take it out of the task's tables."
            )
    return plan, steps, sorted(excluded)


def _columns_of(features: Iterable[str], columns: set[str]) -> set[str]:
    """One-hot columns go with their feature."""
    wanted = {str(feature).strip().casefold() for feature in features}
    return {title for title in columns if {title.casefold(), title.partition("=")[0].casefold()} & wanted}


def _leaks(
    name: str, table: pd.DataFrame, kind: str, labels: pd.Series, excluded: set[str], names: GeneNames
) -> tuple[set[str], list[Step]]:
    present = labels.index.isin(table.index)
    if repeats_label(present, labels):
        raise InputError(
            f"Table {name!r} lacks {(~present).sum()} samples, nearly all those of {few(labels[~present].mode(), 1)}, "
            "so its gaps give the label away; take it out of the task's tables, or drop the classes that it lacks."
        )
    found = find_giveaways(table, kind, labels[present], names)
    fields = [field for field, columns in found.leaks.items() if not excluded.issuperset(columns)]
    leaks = {title for field in fields for title in found.leaks[field]} - excluded
    count = len(set(table.columns) - excluded)
    kept, named = count - len(leaks), [field + _marked_class(table, field, labels) for field in fields]
    reason = f"WARNING: left out, since they repeat the label or one of its classes: {_listed(named)}"
    reason += "; if one was measured apart from the label, list it under trusted_features"
    steps = [Step(f"label leaks in {name}", "features", count, kept, reason if leaks else "none found")]
    if markers := [f"{title} (for {of})" for title, of in found.markers.items() if title not in excluded]:
        reason = f"each alone all but separates a class, and stays in: {_listed(markers)}"
        if kind == "features":
            reason = f"WARNING: {reason}; if one derives from the label, list it under exclude_genes"
        steps.append(Step(f"strong markers in {name}", "features", kept, kept, reason))
    return leaks, steps


def _marked_class(table: pd.DataFrame, field: str, labels: pd.Series) -> str:
    """For a column of two values, the class that the rarer one marks."""
    if field not in table or len(counts := (cells := table[field].reindex(labels.index)).value_counts()) != 2:
        return ""
    return f" (for {labels[cells == counts.idxmin()].mode().iloc[0]})"


def _listed(names: list[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
