"""What keeps samples in one fold: a patient, a task's group, or values that repeat."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from oncoprior.audit import Step
from oncoprior.cohort.duplicates import duplicate_pairs
from oncoprior.cohort.features import text_fields
from oncoprior.cohort.kinds.registry import table_kind
from oncoprior.cohort.labels import column
from oncoprior.cohort.patients import is_patient_title, patient_ids
from oncoprior.sources.cells import fold


class Tie(NamedTuple):
    reason: str  # completes "samples that ..."
    remedy: str
    pairs: list[tuple[str, str]]
    examples: str = ""

    @property
    def cause(self) -> str:
        return f"{self.reason}, such as {self.examples}" if self.examples else self.reason


def find_ties(
    sheet: pd.DataFrame, tables: dict[str, pd.DataFrame], kinds: dict[str, str], label: str, group: str | None
) -> list[Tie]:
    """The ties among the samples of `sheet`. A table of features may name patients too."""
    fields = sheet.drop(columns=column(sheet, label).name)
    ids: dict[str, pd.Series] = {}
    for name, table in tables.items():
        ids |= patient_ids(_patient_fields(table).reindex(sheet.index)) if table_kind(kinds[name]).has_fields else {}
    ties = []
    for what, values in (ids | patient_ids(fields)).items():
        remedy = "keep one sample of each patient in the sheet"
        if (title := what.removeprefix("a value of ")) != what:
            remedy = f"add patients (or, if {title} holds something other than patients, empty those cells)"
        ties.append(Tie(f"share {what}", remedy, _groupmates(values)))
    if group:
        values = column(sheet, group).map(fold, na_action="ignore")
        ties.append(Tie(f"share a value of {values.name}", "remove the task's group", _groupmates(values)))
    labelled = set(sheet.index)
    compared = [table_kind(kinds[name]).identifying(table) for name, table in tables.items()]
    if twins := [pair for pair in duplicate_pairs(*compared) if labelled.issuperset(pair)]:
        reason = f"look like duplicates ({len(twins)} pairs)"
        ties.append(Tie(reason, "keep one sample of each duplicate in the sheet", twins, " and ".join(twins[0])))
    return ties


def link(samples: pd.Index, ties: list[Tie]) -> pd.Series:
    """A number per sample, shared by all samples that a chain of ties connects."""
    ends = samples.get_indexer([sample for tie in ties for pair in tie.pairs for sample in pair]).reshape(-1, 2)
    links = sparse.coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(samples),) * 2)
    return pd.Series(connected_components(links, directed=False)[1], samples)


def groups_step(ties: list[Tie], groups: pd.Series) -> Step:
    """The audit's record of the `groups` that `link` made of `ties`."""
    reason = f"one fold holds those that {' or '.join(dict.fromkeys(tie.reason for tie in ties))}"
    examples = "; ".join(f"such as {tie.examples}" for tie in ties if tie.examples)
    return Step("groups", "samples", len(groups), groups.nunique(), reason, examples=examples)


def _patient_fields(table: pd.DataFrame) -> pd.DataFrame:
    titled = table.loc[:, [is_patient_title(str(title).partition("=")[0]) for title in table]]
    numbers = {
        name: cells.map("{:.0f}".format, na_action="ignore") for name, cells in titled.items() if "=" not in str(name)
    }
    texts = {name: cells for name, (_, cells) in text_fields(titled).items()}
    return pd.DataFrame(numbers | texts, table.index).astype("str")


def _groupmates(groups: pd.Series) -> list[tuple[str, str]]:
    named = groups.dropna()
    leaders = named.index.to_series().groupby(named).transform("first")
    return list(leaders.items())
