"""A task's classes, from a column of the sample sheet."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from oncoprior.audit import CLASS, Step
from oncoprior.cohort.kinds import TableKind
from oncoprior.cohort.labels import class_names, column, time_to_event
from oncoprior.cohort.splits import Stratum
from oncoprior.cohort.targets.classes.leakage import find_leakage, repeats_label
from oncoprior.cohort.targets.outcome import Leakage, Outcome, Overlap
from oncoprior.errors import InputError
from oncoprior.sources.cells import few
from oncoprior.sources.gene_names import GeneNames

MAX_CLASSES = 100


class Classes(Outcome):
    stratum = Stratum(CLASS, "classes", "list it under the task's merge or drop")
    leak_words = "they repeat the label or one of its classes"
    marker_words = "each alone all but separates a class"

    def read(self, sheet: pd.DataFrame, label: str, samples: pd.Index, **rules: Any) -> tuple[pd.Series, list[Step]]:
        return make_labels(sheet, label, samples, **rules)

    def sheet_columns(self, label: str, rules: dict[str, Any]) -> list[str]:
        return [label, *([rules["event_by"]["time"]] if rules.get("event_by") else [])]

    def strata(self, labels: pd.Series) -> pd.Series:
        return labels

    def find_leakage(self, table: pd.DataFrame, kind: TableKind, labels: pd.Series, names: GeneNames) -> Leakage:
        return find_leakage(table, kind, labels, names)

    def overlap(self, training: pd.Series, outside: pd.Series) -> Overlap:
        shared = set(training) & set(outside)
        fitted, scored = (labels.index[labels.isin(shared)] for labels in (training, outside))
        return Overlap(fitted, scored, {"classes": len(shared)}, ["name the classes alike with merge"])

    def check_gaps(self, table: str, present: np.ndarray, labels: pd.Series) -> None:
        if repeats_label(present, labels):
            lacking = labels[~present]
            raise InputError(
                f"Table {table!r} lacks {len(lacking)} samples, nearly all those of {few(lacking.mode(), 1)}, so its "
                "gaps give the label away; take it out of the task's tables, or drop the classes that it lacks."
            )


def make_labels(
    sheet: pd.DataFrame,
    label: str,
    samples: pd.Index,
    keep: Iterable[Any] = (),
    drop: Iterable[Any] = (),
    merge: dict[Any, list[Any]] | None = None,
    event_by: dict[str, Any] | None = None,
) -> tuple[pd.Series, list[Step]]:
    """The class of each of `samples` that has one. Spellings that differ only by case or spacing are one class."""
    written = column(sheet, label).dropna()
    spelled = partial(class_names, written)
    labels = pd.Series(spelled(written), written.index, name=written.name).reindex(samples).dropna()
    steps = [Step("label", "samples", len(samples), len(labels), f"have a value in column {label}")]

    def narrow(kept: pd.Series, step: str, reason: str) -> pd.Series:
        steps.append(Step(step, "samples", len(labels), len(kept), reason))
        return kept

    if event_by:
        follow_up, limit = time_to_event(sheet.loc[labels.index], event_by["time"], label), event_by["limit"]
        early = (follow_up["time"] <= limit) & (follow_up["event"] == 1)
        outcomes = pd.Series(np.where(early, "event", "event-free"), labels.index)
        labels = narrow(outcomes[early | (follow_up["time"] >= limit)], "follow-up", f"not censored before {limit:g}")
    if keep:
        labels = narrow(labels[labels.isin(spelled(keep))], "kept classes", ", ".join(spelled(keep)))
    if drop:
        labels = narrow(labels[~labels.isin(spelled(drop))], "dropped classes", f"not {', '.join(spelled(drop))}")
    if merge:
        renaming = {old: str(new) for new, names in merge.items() for old in spelled(names)}
        reason = "; ".join(f"{old} becomes {new}" for old, new in renaming.items())
        labels = narrow(labels.replace(renaming), "merged classes", reason)
    if not 2 <= labels.nunique() <= MAX_CLASSES:
        raise InputError(
            f"Column {label!r} gives {labels.nunique()} classes among the table's samples; "
            f"choose a column with 2 to {MAX_CLASSES}."
        )
    return labels.astype(str), steps
