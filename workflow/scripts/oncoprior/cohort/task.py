"""A task's patients: their labels, groups and roles in each fold."""

from contextlib import suppress
from typing import Any

import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.own_folds import OwnFolds
from oncoprior.cohort.selection import select
from oncoprior.cohort.splits import UnevenFoldsError, fewer_folds, make_splits
from oncoprior.cohort.targets import DEFAULT_TARGET
from oncoprior.cohort.targets.outcome import Outcome
from oncoprior.cohort.ties import Tie, find_ties, groups_step, link
from oncoprior.errors import InputError


def plan_task(
    sheet: pd.DataFrame,
    tables: dict[str, pd.DataFrame],
    kinds: dict[str, str],
    label: Any,
    splits: dict[str, Any],
    seed: int,
    group: str | None = None,
    target: str = DEFAULT_TARGET,
    where: dict[str, Any] | None = None,
    folds: str | None = None,
    **rules: Any,
) -> tuple[pd.DataFrame, list[Step]]:
    """Samples x (the labels, group, a role per fold). The first table sets the samples; the others may lack some.

    `label` is the task's setting under the target's first key, and `rules` are those under the others. `folds` is a
    column of the sheet, which takes the place of the scheme of `splits`.
    """
    outcome = Outcome.of(target)
    (first_name, first), *others = tables.items()
    samples = first.index[first.index.isin(sheet.index)].sort_values()
    if samples.empty:
        raise InputError(
            f"Table {first_name!r} (with {first.index[0]!r}) and the sample sheet (with {sheet.index[0]!r}) share no "
            "sample; spell the ids alike, or set id_column."
        )
    steps = [
        Step("in the table", "samples", len(sheet), len(samples), f"rows of the sheet that {first_name} has"),
        Step("in the sheet", "samples", len(first), len(samples), f"samples of {first_name} that the sheet has"),
    ]
    samples, where_steps = select(sheet, samples, where or {})
    steps += where_steps
    if own := OwnFolds.read(sheet, folds, where or {}) if folds else None:
        if (count := len(own.tested)) != splits["folds"]:
            raise InputError(
                f"Column {folds!r} gives {count} folds, not {splits['folds']}; set splits to {{folds: {count}}}."
            )
        steps.append(own.step(samples))
        samples = samples[samples.isin(own.cells.index)]
    labels, label_steps = outcome.read(sheet, label, samples, **rules)
    count, strata, stratum = len(labels), outcome.strata(labels), outcome.stratum
    steps += label_steps
    for name, size in strata.value_counts().items():
        steps.append(Step(stratum.noun, "samples", count, int(size), "", subject=name))
    for name, table in others:
        if not (shared := int(labels.index.isin(table.index).sum())):
            raise InputError(f"Table {name!r} has none of the labelled samples of {first_name!r}; spell the ids alike.")
        steps.append(Step(f"also in {name}", "samples", count, shared, "the others stay, without this table"))

    ties = find_ties(sheet.loc[labels.index], tables, kinds, outcome.sheet_columns(label, rules)[0], group)
    groups = link(labels.index, ties)
    if ties:
        steps.append(groups_step(ties, groups))
    try:
        if own:
            roles = own.roles(strata, ties, seed, stratum)
        else:
            roles = make_splits(strata, groups, splits["scheme"], splits["folds"], seed, stratum)
    except UnevenFoldsError as error:
        raise InputError(
            f"{error} The largest group has {groups.value_counts().max()} of the {count} samples, and a group is "
            f"those that {_causes(ties)}; {_advice(strata, ties, splits, seed)}."
        ) from None
    return outcome.label_columns(labels).assign(group=groups).join(roles), steps


def _causes(ties: list[Tie]) -> str:
    return " or ".join(dict.fromkeys(tie.cause for tie in ties))


def _advice(strata: pd.Series, ties: list[Tie], splits: dict[str, Any], seed: int) -> str:
    """The changes that were tried and give even folds: fewer folds, or undoing one kind of tie. Else, undoing all."""
    folds = splits["folds"] if splits["scheme"] == "kfold" else 5
    fewer = fewer_folds(strata, link(strata.index, ties), folds, seed)
    working = [f"set splits to {{scheme: kfold, folds: {fewer}}}"] if fewer else []
    for undone in reversed(ties):
        others = [tie for tie in ties if tie is not undone]
        with suppress(InputError):
            make_splits(strata, link(strata.index, others), splits["scheme"], splits["folds"], seed)
            working.append(undone.remedy)
    return ", or ".join(working) or ", and ".join(tie.remedy for tie in ties)
