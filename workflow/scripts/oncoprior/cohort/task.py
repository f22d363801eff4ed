"""A task's patients: their labels, groups and roles in each fold."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from oncoprior.audit import Step
from oncoprior.cohort.barcodes import patient_of
from oncoprior.cohort.labels import column, make_labels
from oncoprior.cohort.samples import PATIENT_COLUMNS
from oncoprior.cohort.screening import duplicate_pairs
from oncoprior.cohort.splits import make_splits
from oncoprior.errors import InputError
from oncoprior.sources.cells import key

_NO_ID = r"\W*(unk|unknown|missing|none|pending|anonymous|unavailable|not[ _]\w+|)\W*"


def plan_task(
    sheet: pd.DataFrame,
    tables: dict[str, pd.DataFrame],
    kinds: dict[str, str],
    label: str,
    splits: dict[str, Any],
    seed: int,
    group: str | None = None,
    **class_rules: Any,
) -> tuple[pd.DataFrame, list[Step]]:
    """Samples x (label, group, a role per fold). The first table sets the samples; the others may lack some."""
    (first_name, first), *others = tables.items()
    samples = first.index[first.index.isin(sheet.index)].sort_values()
    if samples.empty:
        raise InputError(
            f"Table {first_name!r} (with {first.index[0]!r}) and the sample sheet (with {sheet.index[0]!r}) share no "
            "sample; spell the ids alike, or set the cohort's id_column."
        )
    steps = [
        Step("in the table", "samples", len(sheet), len(samples), f"rows of the sheet that {first_name} has"),
        Step("in the sheet", "samples", len(first), len(samples), f"samples of {first_name} that the sheet has"),
    ]
    labels, label_steps = make_labels(sheet, label, samples, **class_rules)
    count = len(labels)
    steps += label_steps
    steps += [Step(f"class {name}", "samples", count, int(size), "") for name, size in labels.value_counts().items()]
    for name, table in others:
        if not (shared := int(labels.index.isin(table.index).sum())):
            raise InputError(f"Table {name!r} has none of the labelled samples of {first_name!r}; spell the ids alike.")
        steps.append(Step(f"also in {name}", "samples", count, shared, "the others stay, without this table"))

    gene_tables = [table for name, table in tables.items() if kinds[name] != "features"]
    twins = [pair for table in gene_tables for pair in duplicate_pairs(table) if set(pair) <= set(labels.index)]
    ties = patient_ids(sheet.loc[labels.index])
    if group:
        ties[f"a value of {group}"] = column(sheet, group)[labels.index]
    groups = _link(labels.index, twins + [pair for values in ties.values() for pair in _groupmates(values)])
    causes = [f"share {what}" for what in ties]
    causes += [f"look like duplicates ({len(twins)} pairs, such as {' and '.join(twins[0])})"] if twins else []
    linked = " or ".join(causes)
    if linked:
        steps.append(Step("groups", "samples", count, groups.nunique(), f"one fold holds those that {linked}"))
    try:
        roles = make_splits(labels, groups, splits["scheme"], splits["folds"], seed)
    except InputError as error:
        raise InputError(f"{error} A group is the samples that {linked}." if linked else str(error)) from None
    return pd.DataFrame({"label": labels, "group": groups}).join(roles), steps


def patient_ids(sheet: pd.DataFrame) -> dict[str, pd.Series]:
    """Whatever shows that some samples are from one patient, who must not be both trained and tested on."""
    titles = set(map(key, PATIENT_COLUMNS))
    found = {
        f"a value of {name}": values.mask(values.str.fullmatch(_NO_ID, case=False, na=False))
        for name, values in sheet.items()
        if key(str(name)) in titles
    }
    found["a patient's barcode"] = sheet.index.to_series().map(patient_of)
    # A column called "patient" may only say yes, no or unknown.
    return {what: values for what, values in found.items() if 3 < values.nunique() < values.count()}


def _groupmates(groups: pd.Series) -> list[tuple[str, str]]:
    named = groups.dropna().str.casefold()
    leaders = named.index.to_series().groupby(named).transform("first")
    return list(leaders.items())


def _link(samples: pd.Index, pairs: list[tuple[str, str]]) -> pd.Series:
    """A number per sample, shared by all samples that a chain of pairs connects."""
    ends = samples.get_indexer([sample for pair in pairs for sample in pair]).reshape(-1, 2)
    links = sparse.coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(samples),) * 2)
    return pd.Series(connected_components(links, directed=False)[1], samples)
