"""The rows of a sample sheet that a task's `where` keeps."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.labels import column
from oncoprior.config import suggest
from oncoprior.errors import InputError
from oncoprior.sources.cells import fold


def select(sheet: pd.DataFrame, samples: pd.Index, where: Mapping[str, Any]) -> tuple[pd.Index, list[Step]]:
    """Those of `samples` that have, in each column of `where`, one of its values."""
    steps = []
    for name, wanted in where.items():
        cells, values = (
            column(sheet, name),
            [str(value) for value in (wanted if isinstance(wanted, list) else [wanted])],
        )
        spelled = cells.map(_spelling, na_action="ignore")
        if unknown := [value for value in values if not (spelled == _spelling(value)).any()]:
            choices = suggest(unknown[0], cells.value_counts().index)
            raise InputError(f"Column {cells.name!r} has no value {unknown[0]!r} for where; {choices}.")
        kept = samples[spelled.loc[samples].isin(map(_spelling, values))]
        reason = f"{cells.name} is {' or '.join(values)}"
        if kept.empty:
            raise InputError(f"No sample is left where {reason}; give where other values, or fewer columns.")
        steps.append(Step("where", "samples", len(samples), len(kept), reason))
        samples = kept
    return samples, steps


def _spelling(value: str) -> str:
    """A sheet is read with 1.0 as 1, whereas the user sees what the file has."""
    whole, point, fraction = value.strip().partition(".")
    is_decimal = point and whole.lstrip("-").isdigit() and fraction.isdigit()
    return f"{float(value):.15g}" if is_decimal else fold(value)
