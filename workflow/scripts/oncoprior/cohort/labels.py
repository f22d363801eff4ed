"""A task's classes, from a column of the sample sheet."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from oncoprior.audit import Step
from oncoprior.config import suggest
from oncoprior.errors import InputError
from oncoprior.sources.cells import fold

MAX_CLASSES = 100

_EVENTS = {"1": 1, "true": 1, "yes": 1, "dead": 1, "deceased": 1, "0": 0, "false": 0, "no": 0, "alive": 0, "living": 0}


def column(sheet: pd.DataFrame, name: str) -> pd.Series:
    """The column of that name, or else the only one that differs from it by letter case."""
    similar = [title for title in sheet if title.casefold() == name.strip().casefold()]
    if name not in sheet and len(similar) != 1:
        raise InputError(f"The sample sheet has no column {name!r}; {suggest(name, sheet.columns)}.")
    return sheet[name if name in sheet else similar[0]]


def time_to_event(sheet: pd.DataFrame, time: str, event: str) -> pd.DataFrame:
    """Columns time and event (1, or 0 if censored), NaN where unknown. cBioPortal's `1:DECEASED` counts as 1."""
    times, events = column(sheet, time), column(sheet, event)
    numbers = pd.DataFrame(
        {
            "time": pd.to_numeric(times, errors="coerce"),
            "event": events.str.replace(r":.*", "", regex=True).str.casefold().map(_EVENTS),
        },
        dtype=float,
    )
    for written, read, wanted in ((times, numbers["time"], "a number"), (events, numbers["event"], "1 or 0")):
        if len(unread := written[written.notna() & read.isna()]):
            raise InputError(f"Column {written.name!r} holds {unread.iloc[0]!r}; write {wanted}, or leave it empty.")
    return numbers


def class_names(written: pd.Series, names: Iterable[Any]) -> list[str]:
    """Each of `names` in its commonest spelling in a column."""
    spelling = {fold(name): name for name in written.value_counts().sort_index().sort_values(kind="stable").index}
    for name in names:
        if fold(str(name)) not in spelling:
            raise InputError(f"Column {written.name!r} has no class {name!r}; {suggest(str(name), spelling.values())}.")
    return [spelling[fold(str(name))] for name in names]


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
