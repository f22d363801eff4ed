"""Which new patients a saved model may call. Each check compares a table with the model's description of it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from oncoprior.cohort.kinds.mutation_files import to_flags
from oncoprior.cohort.kinds.registry import table_kind
from oncoprior.errors import InputError
from oncoprior.models import MIN_COVERAGE
from oncoprior.predict.gaps import class_centroids
from oncoprior.predict.mutations import describe_burden, unlike_burden
from oncoprior.predict.placeholders import Ranges, find_placeholders
from oncoprior.predict.profile import Profile, rounded

Description = dict[str, Any]


class Checked(NamedTuple):
    values: pd.DataFrame  # the model's columns
    coverage: pd.Series
    rejections: pd.Series  # why a patient is refused, or empty text
    placeholders: pd.Series  # how many of a patient's values stood for missing ones


def describe(table: pd.DataFrame, kind: str, labels: pd.Series) -> Description:
    """What `check_table` needs to know of a training table, as JSON values."""
    description: Description = {
        "kind": kind,
        "features": list(table.columns),
        "centroids": rounded(class_centroids(table, labels)),
    }
    if table_kind(kind).has_fields:
        numeric = table[[column for column in table if "=" not in column]].dropna(axis=1, how="all").astype(float)
        ranges = {field: [values.min(), values.max()] for field, values in numeric.items()}
        return description | {"ranges": ranges, "least_filled": _filled_share(table).min()}
    if table_kind(kind).has_burden or table_kind(kind).has_gaps:
        description["least_filled"] = float(table.notna().mean(axis=1).quantile(0.02))
    if table_kind(kind).has_burden:
        return description | {"burden": describe_burden(table, labels)}
    whole_calls = bool(table_kind(kind).has_calls and _is_whole(table).mean() > 0.5)
    ranges = Ranges.of(table.to_numpy(np.float32), labels.reindex(table.index).to_numpy()).to_json()
    return description | {"profile": Profile.of(table, labels).to_json(), "ranges": ranges, "whole_calls": whole_calls}


def check_table(name: str, given: pd.DataFrame, known: Description, adapt: bool, min_coverage: float) -> Checked:
    """A table that is wrong as a whole raises InputError."""
    features, kind = known["features"], table_kind(known["kind"])
    if not kind.has_fields and "least_filled" in known:
        # Where training patients had gaps, a new one may have somewhat more than the emptier of them.
        min_coverage *= min(1.0, known["least_filled"] * 0.9 / MIN_COVERAGE)
    present = pd.Index(features).isin(given.columns)
    if present.mean() < min_coverage:
        advice = "give the MAF, or a 0 for each gene that was sequenced and has no call; or " * kind.has_burden
        if kind.has_genes and not (advice or present.any()):
            advice = "if its rows are probes, give their platform's table as probes (--probes FILE); or "
        raise InputError(
            f"Table {name!r} has {present.sum()} of the model's {len(features)} features ({present.mean():.0%}; "
            f"{features[present.argmin()]!r} is absent), below {min_coverage:.0%}; "
            f"{advice}train on the shared {kind.unit}s."
        )
    table = given.reindex(columns=features)
    if kind.has_fields:
        # Clinical records have many gaps, so the bar is no higher than the emptiest training record.
        coverage, needed = _filled_share(table), min(min_coverage, known["least_filled"])
        rejections, placeholders = _odd_fields(given, known), pd.Series(0, table.index)
    else:
        table, placeholders = _as_calls(name, table) if kind.has_burden else _without_placeholders(table, known, adapt)
        coverage, needed = pd.Series(1 - np.isnan(table.to_numpy()).mean(1), table.index), min_coverage
        if kind.has_burden:
            unlike = unlike_burden(name, table, known["burden"])
        else:
            table, unlike = _match_scale(name, table, known, adapt)
        rejections = pd.Series(
            np.where(unlike, f"The {name} values are unlike any training patient's.", ""), table.index
        )
    too_few = (coverage < needed) | (coverage == 0)
    rejections[too_few] = f"Under {needed:.0%} of the {name} features have values."
    rejections[too_few & (placeholders > 0)] += " Some hold a constant in place of a measurement."
    return Checked(table, coverage, rejections, placeholders)


def _as_calls(name: str, table: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    """A caller's frame may hold counts. A 0 is never a placeholder, and calls have no scale to adapt."""
    values = table.to_numpy(np.float32, copy=True)
    to_flags(values, f"Table {name!r}")
    return pd.DataFrame(values, table.index, table.columns, copy=False), pd.Series(0, table.index)


def _without_placeholders(table: pd.DataFrame, known: Description, adapt: bool) -> tuple[pd.DataFrame, pd.Series]:
    profile, values = Profile.from_json(known["profile"]), table.to_numpy(np.float32)
    if "ranges" in known:
        ranges = Ranges.from_json(known["ranges"])
    else:
        ranges = Ranges.around(profile.mean, profile.spread, known["whole_calls"])
    found = find_placeholders(values, profile, ranges, table_kind(known["kind"]).along_genome, adapt)
    if found.any():
        table = pd.DataFrame(np.where(found, np.nan, values), table.index, table.columns, copy=False)
    return table, pd.Series(found.sum(1), table.index)


def _match_scale(name: str, table: pd.DataFrame, known: Description, adapt: bool) -> tuple[pd.DataFrame, np.ndarray]:
    profile = Profile.from_json(known["profile"])
    table = profile.adapt(table) if adapt else table
    scores = profile.z_scores(table)
    unlike = profile.unlike(scores)
    if table_kind(known["kind"]).has_calls and not adapt:
        # Log ratios and thresholded calls overlap in range, but a ratio of 0.4 is a call of 1.
        unlike |= ((_is_whole(table) != known["whole_calls"]) & table.any(axis=1)).to_numpy()
    if unlike.mean() > 0.5 or profile.shifted(scores[~unlike]):
        raise InputError(
            f"Table {name!r} is on another scale or platform than the training data; process it alike, "
            "set scale (--scale), or adapt (--adapt) a whole, unselected cohort."
        )
    return table, unlike


def _is_whole(table: pd.DataFrame) -> pd.Series:
    return pd.Series([(np.abs(row - row.round()) > 0).mean() < 0.01 for row in table.to_numpy()], table.index, bool)


def _field(column: str) -> str:
    return column.partition("=")[0]


def _filled_share(table: pd.DataFrame) -> pd.Series:
    """The share of fields with a value. An empty text field has none of its one-hot columns set."""
    filled = table.notna() & ((table != 0) | np.array(["=" not in column for column in table]))
    return filled.T.groupby(_field).any().mean()


def _odd_fields(given: pd.DataFrame, known: Description) -> pd.Series:
    rejections = pd.Series("", given.index)
    fields = set(map(_field, known["features"]))
    for column in given.columns.difference(known["features"]):
        if _field(column) in fields:
            rejections[given[column] == 1] = f"No training patient had {column}; use the training's words, or a blank."
    for field, (low, high) in known["ranges"].items():
        if field in given and (margin := high - low):
            far = (given[field] < low - margin) | (given[field] > high + margin)
            rejections[far] = f"Field {field} is far outside the training's {low:g} to {high:g}; check its unit."
            if low > margin / 10:
                blank = ~far & (given[field] <= 0)
                rejections[blank] = (
                    f"Field {field} was {low:g} or more in training; leave a missing value blank, not 0."
                )
    return rejections
