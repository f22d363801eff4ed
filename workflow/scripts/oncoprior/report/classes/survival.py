"""Survival by predicted class."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.duration.survfunc import survdiff

from oncoprior.cohort.labels import time_to_event
from oncoprior.cohort.patients import patient_ids
from oncoprior.report.blocks import Block, Paragraph
from oncoprior.report.canvas import FULL, MAX_SERIES, add_legend, finish, new_axes, series_style, short
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import p_value

MIN_PATIENTS = 5
# Curves are read at even steps, so that no patient's own time is published.
_STEPS = 200
_FEW_EVENTS, _SHUFFLES = 30, 4999


def survival_blocks(task: TaskResults) -> Iterator[Block]:
    if not task.survival:
        return
    time, event, calls = task.survival["time"], task.survival["event"], task.once_each["call"]
    known = time_to_event(task.sheet.loc[calls.index], time, event).assign(call=calls).dropna()
    followed = known[known["time"] >= 0]
    known = one_per_patient(followed, task.sheet, task.once_each.get("group", calls.index.to_series()))
    sizes = known["call"].value_counts()
    shown = sizes.index[sizes >= MIN_PATIENTS][:MAX_SERIES]
    patients = known[known["call"].isin(shown)]
    if not patients["time"].any():
        yield Paragraph(f"No predicted class has {MIN_PATIENTS} patients with follow-up in {time} and {event}.")
        return
    grid = np.linspace(0, patients["time"].max(), _STEPS + 1)
    axes = new_axes(3.6, FULL, xlabel=f"Time, in the unit of column {short(time, 60)}", ylim=(0, 1.02))
    axes.set(ylabel="Share without the event", xlim=(0, grid[-1]))
    lines, labels, parts = [], [], []
    for position, name in enumerate(shown):
        own = patients[patients["call"] == name]
        curve = kaplan_meier(own, grid)
        lines += axes.step(curve["time"], curve["survival"], where="post", **series_style(position))
        labels.append(f"{short(name)}: {len(own):,} patients, {own['event'].sum():,.0f} events")
        parts.append(curve.assign(call=name))
    add_legend(axes, lines, labels)
    p = log_rank(patients)
    caption = f"Time until the event in column {event}, for {len(patients):,} tested patients, each counted once. "
    if repeats := len(followed) - len(known):
        caption += f"A patient's earliest sample gives the class; {repeats:,} further samples are not used. "
    if np.isnan(p):
        caption += "A log-rank test needs two or more classes, with events while both are followed."
    else:
        outcome = "The curves differ" if p < 0.05 else "The curves can't be told apart"
        caption += f"{outcome} (log-rank p {'' if p < 0.001 else '= '}{p_value(p)}), with no allowance for age, "
        caption += "stage or treatment. The right end of a curve rests on few patients."
    if left_out := len(known) - len(patients):
        caption += f" The smallest predicted classes are left out ({left_out:,} of {len(known):,} patients)."
    title = f"Kaplan-Meier curves by the class that {task.best} predicts"
    yield finish(axes, f"{task.name}/survival", title, caption, pd.concat(parts).assign(log_rank_p=p))


def one_per_patient(follow_up: pd.DataFrame, sheet: pd.DataFrame, groups: pd.Series) -> pd.DataFrame:
    """The rows of `follow_up` (time, event), with only the earliest sample of a patient: the one followed longest.

    A group may be a patient or a whole site, so it counts as a patient only if its samples share one follow-up.
    """
    rows = follow_up.sort_index().sort_values("time", ascending=False, kind="stable")
    for ids in patient_ids(sheet).values():
        patients = ids[rows.index].str.casefold()
        rows = rows[patients.isna() | ~patients.duplicated()]
    groups = groups[rows.index]
    alike = rows[["time", "event"]].groupby(groups).transform("nunique").eq(1).all(axis=1)
    return rows[~(alike & groups.duplicated())]


def kaplan_meier(patients: pd.DataFrame, grid: np.ndarray) -> pd.DataFrame:
    """The estimate at each time of `grid` that some patient was followed to."""
    times = grid[grid <= patients["time"].max()]
    sample = stats.CensoredData.right_censored(patients["time"], patients["event"] == 0)
    return pd.DataFrame({"time": times, "survival": stats.ecdf(sample).sf.evaluate(times)})


def log_rank(patients: pd.DataFrame) -> float:
    # A class whose follow-up ends before the first event says nothing, and makes the covariance singular.
    first_event = patients.loc[patients["event"] == 1, "time"].min()
    patients = patients[patients.groupby("call")["time"].transform("max") >= first_event]
    if patients["call"].nunique() < 2:
        return np.nan
    calls = pd.factorize(patients["call"])[0]
    try:
        p = float(survdiff(patients["time"], patients["event"], calls)[1])
    except np.linalg.LinAlgError:
        return np.nan
    time, event = patients["time"].to_numpy(), patients["event"].to_numpy(float)
    times, position = np.unique(time, return_inverse=True)
    at_risk = len(time) - np.searchsorted(np.sort(time), times)
    expected = np.cumsum(np.bincount(position, event) / at_risk)[position]
    # The chi-squared p is too small where a class expects few events.
    return max(p, _shuffled_p(event, expected, calls)) if np.bincount(calls, expected).min() < _FEW_EVENTS else p


def _shuffled_p(event: np.ndarray, expected: np.ndarray, calls: np.ndarray) -> float:
    """How often shuffled classes leave observed and expected events as far apart."""
    random = np.random.default_rng(0)

    def distance(classes: np.ndarray) -> float:
        observed, due = np.bincount(classes, event), np.bincount(classes, expected)
        return (np.square(observed - due) / np.maximum(due, 1e-12)).sum()

    found = distance(calls) - 1e-9
    return (1 + sum(distance(random.permutation(calls)) >= found for _ in range(_SHUFFLES))) / (1 + _SHUFFLES)
