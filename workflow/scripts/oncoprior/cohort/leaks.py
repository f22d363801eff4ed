"""The columns that a task leaves out: those that it lists, those that define it, and those that repeat its label."""

from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pandas as pd

from oncoprior.audit import INFO, WARNING, Step
from oncoprior.cohort.kinds.base import TableKind
from oncoprior.cohort.kinds.registry import table_kind
from oncoprior.cohort.targets import DEFAULT_TARGET
from oncoprior.cohort.targets.outcome import Leakage, Outcome
from oncoprior.cohort.task import plan_task
from oncoprior.errors import InputError
from oncoprior.sources.cells import few
from oncoprior.sources.gene_names import GeneNames
from oncoprior.sources.table_file import TableFile


def plan_with_exclusions(
    sheet: pd.DataFrame,
    tables: dict[str, pd.DataFrame],
    kinds: dict[str, str],
    options: dict[str, Any],
    unwanted: list[str],
    names: GeneNames,
    trusted: Iterable[str] = (),
    follow_up: Iterable[str] = (),
    globs: Iterable[str] = (),
) -> tuple[pd.DataFrame, list[Step], list[str]]:
    """The task's plan, its audit, and the columns that it leaves out. `options` are those of `plan_task`.

    `trusted` features stay however closely they follow the label. `follow_up` has the sheet's columns of survival, and
    `globs` are those by which the tables' columns were chosen.
    """
    plan, steps = plan_task(sheet, tables, kinds, **options)
    outcome = Outcome.of(options.get("target", DEFAULT_TARGET))
    labels = outcome.labels_in(plan)
    columns = {title for table in tables.values() for title in table}
    excluded = _columns_of(unwanted, columns)
    if unwanted and not excluded:
        raise InputError("The tables have none of the genes under exclude_genes; correct the names, or remove the key.")
    if unwanted:
        reason = f"{len(unwanted)} are listed under exclude_genes"
        steps.append(Step("excluded genes", "genes", len(columns), len(columns) - len(excluded), reason))

    # The sample sheet often doubles as a table, and among genes a numeric field passes for one more.
    defining = [*outcome.sheet_columns(options["label"], options), *options.get("where", ()), *follow_up]
    defining += [options[key] for key in ("group", "folds") if options.get(key)]
    defining += [name for glob in globs for name in _cut(defining, glob)]
    if answers := _columns_of(defining, columns):
        reason = f"they define the task: {', '.join(sorted(answers)[:5])}"
        steps.append(Step("excluded fields", "features", len(columns), len(columns) - len(answers), reason))
    excluded |= answers
    if unknown := [feature for feature in trusted if not _columns_of([feature], columns)]:
        raise InputError(f"The tables have no {few(unknown)}; correct the names under trusted_features.")
    for name, table in tables.items():
        vouched = table.columns.intersection(list(_columns_of(trusted, columns)))
        suspects = table.drop(columns=vouched) if len(vouched) else table
        kind, present = table_kind(kinds[name]), labels.index.isin(table.index)
        outcome.check_gaps(name, present, labels)
        found = outcome.find_leakage(suspects, kind, labels[present], names)
        leaks, leak_steps = _leaks(outcome, name, found, kind, set(suspects.columns), excluded)
        steps += leak_steps
        excluded |= leaks
    for name, table in tables.items():
        if excluded.issuperset(table.columns):
            raise InputError(
                f"Every column of table {name!r} is excluded, defines the task or repeats its label "
                f"({few(table.columns)}); give it other columns, or take it out of the task's tables."
            )
    return plan, steps, sorted(excluded)


def _cut(titles: list[str], glob: str) -> list[str]:
    """The names that these columns of a wide file have in the table that `glob` makes of it."""
    matching = [title for title in titles if fnmatch(title.casefold(), glob.casefold())]
    return list(TableFile(Path(), matching, []).matching(glob).values()) if matching else []


def _columns_of(features: Iterable[str], columns: set[str]) -> set[str]:
    """One-hot columns go with their feature."""
    wanted = {str(feature).strip().casefold() for feature in features}
    return {title for title in columns if {title.casefold(), title.partition("=")[0].casefold()} & wanted}


def _leaks(
    outcome: Outcome, name: str, found: Leakage, kind: TableKind, columns: set[str], excluded: set[str]
) -> tuple[set[str], list[Step]]:
    """The columns to leave out of a table besides `excluded`, and the audit of that."""
    fields = [field for field, own in found.leaks.items() if not excluded.issuperset(own)]
    leaks = {title for field in fields for title in found.leaks[field]} - excluded
    count = len(columns - excluded)
    steps = [Step(f"label leaks in {name}", "features", count, kept := count - len(leaks), "none found")]
    if leaks:
        named = [f"{field} (for {found.leaked[field]})" if field in found.leaked else field for field in fields]
        reason = f"left out, since {outcome.leak_words}: {_listed(named)}"
        reason += "; if one was measured apart from the label, list it under trusted_features"
        steps = [steps[0]._replace(reason=reason, severity=WARNING)]
    if markers := [f"{title} (for {of})" for title, of in found.markers.items() if title not in excluded]:
        reason = f"{outcome.marker_words}, and stays in: {_listed(markers)}"
        reason += "; if one derives from the label, list it under exclude_genes" if kind.has_fields else ""
        steps.append(
            Step(f"strong markers in {name}", "features", kept, kept, reason, WARNING if kind.has_fields else INFO)
        )
    return leaks, steps


def _listed(names: list[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
