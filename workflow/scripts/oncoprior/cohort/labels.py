"""Columns of the sample sheet, as names or as times to an event."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from oncoprior.config import suggest
from oncoprior.errors import InputError
from oncoprior.sources.cells import fold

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
