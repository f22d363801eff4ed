"""What each task found, in plain sentences."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from oncoprior.report.results import TaskResults, where
from oncoprior.report.wording import ALPHA, METRICS, interval, listed, number

_PRIOR_KEYS = {"network", "complexes"}
_WARNING = "WARNING: "


class Verdict(NamedTuple):
    model: str
    outcome: str
    sentence: str


class Conclusion(NamedTuple):
    task: str
    question: str
    score: str
    metric: str
    sentences: list[str]
    verdicts: list[Verdict]
    untested: str
    warnings: list[str]


def conclude(task: TaskResults) -> Conclusion:
    sizes = task.class_sizes
    return Conclusion(
        task.name,
        f"{task.label} from {listed(task.tables)}: {sizes.sum():,} samples, {len(sizes)} classes",
        number(task.ranking["mean"].iloc[0]),
        METRICS[task.metric],
        [_best(task), *_rivals(task)],
        # Only scrambled priors test the biology; the comparison with no prior at all is in the task's section.
        verdicts(task, least_nulls=2),
        _untested(task),
        list(_warnings(task)),
    )


def verdicts(task: TaskResults, least_nulls: int = 1) -> list[Verdict]:
    return [
        Verdict(row.model, row.outcome, row.sentence.replace(row.metric, METRICS[row.metric]))
        for row in task.rows("verdicts").itertuples()
        if row.nulls >= least_nulls
    ]


def chance(task: TaskResults) -> float | None:
    """The task's metric for a model that always calls the largest class, where that has a simple value."""
    sizes = task.class_sizes
    levels = {"accuracy": sizes.max() / sizes.sum(), "balanced_accuracy": 1 / len(sizes), "kappa": 0.0}
    return (levels | {"macro_auc": 0.5, "weighted_auc": 0.5}).get(task.metric)


def _best(task: TaskResults) -> str:
    top, level = task.ranking.iloc[0], chance(task)
    role = "best" if len(task.ranking) > 1 else "only"
    within = f" (95% interval {interval(top['low'], top['high'])})" if top.notna().all() else ""
    words = f"The {role} model is {task.best}: {METRICS[task.metric]} {number(top['mean'])}{within}."
    if level is None:
        return words
    doubt = ", so it has not been shown to beat a guess" if top["low"] <= level else ""
    return f"{words} Always calling the largest class gives {level:.3f}{doubt}."


def _rivals(task: TaskResults) -> list[str]:
    tests = task.behind_best
    worse = tests["p_not_best"] < ALPHA
    sentences = []
    if not worse.all():
        sentences.append(f"The paired test can't tell {task.best} apart from {listed(tests.index[~worse])}.")
    if worse.any():
        sentences.append(f"Ruled out as the best: {listed(tests.index[worse])}.")
    return sentences


def _untested(task: TaskResults) -> str:
    with_prior = [name for name, entry in task.models.items() if entry.keys() & _PRIOR_KEYS]
    if not with_prior:
        return "No model here is built on a network or on complexes, so there is no prior to judge."
    judged = {verdict.model for verdict in verdicts(task)}
    untested = [name for name in with_prior if name not in judged]
    if not untested:
        return ""
    is_x2graph = any(task.models[name]["type"] == "x2graph" for name in untested)
    advice = "Running the target “verdict” tests X2Graph." if is_x2graph else "The task's “nulls” lists those to test."
    return f"Whether the prior helped was not tested for {listed(untested)}. {advice}"


def _warnings(task: TaskResults) -> Iterator[str]:
    """Reasons to distrust the score, which belong beside it."""
    files = [f"tasks/{task.name}/splits", *(f"cohorts/{task.cohort}/{table}/table" for table in task.tables)]
    for step in pd.concat([where(task.study["audit"], of=file) for file in files]).itertuples():
        if step.reason.startswith(_WARNING):
            yield f"{step.step[0].upper()}{step.step[1:]}: {step.reason.removeprefix(_WARNING)}."
