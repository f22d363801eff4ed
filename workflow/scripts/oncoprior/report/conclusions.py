"""What each task found, in plain sentences."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from oncoprior.evaluate.controls import SCRAMBLED
from oncoprior.evaluate.metrics import guess_levels
from oncoprior.report.results import TaskResults, where
from oncoprior.report.wording import ALPHA, METRICS, interval, listed, number

_PRIOR_KEYS = {"network", "complexes"}
_WARNING = "WARNING: "
_HOW_TO_TEST = {
    "x2graph": "Running the target “verdict” tests each X2Graph model that has a single network.",
    "gincco": "The task's “nulls” lists the GINCCo models to test.",
    "graphreg": "GraphReg has no such test.",
}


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
        verdicts(task, scrambled_only=True),
        _untested(task),
        list(_warnings(task)),
    )


def verdicts(task: TaskResults, scrambled_only: bool = False) -> list[Verdict]:
    return [
        Verdict(row.model, row.outcome, row.sentence.replace(row.metric, METRICS[row.metric]))
        for row in task.rows("verdicts").itertuples()
        if row.null in SCRAMBLED or not scrambled_only
    ]


def chance(task: TaskResults) -> float | None:
    """The task's metric for a model that always calls the largest class, where that has a simple value."""
    return guess_levels(task.class_sizes.to_numpy()).get(task.metric)


def _best(task: TaskResults) -> str:
    top, level = task.ranking.iloc[0], chance(task)
    role = "best" if len(task.ranking) > 1 else "only"
    within = f" (95% interval {interval(top['low'], top['high'])})" if top.notna().all() else ""
    words = f"The {role} model is {task.best}: {METRICS[task.metric]} {number(top['mean'])}{within}."
    if level is not None:
        words += f" Always calling the largest class gives {level:.3f}."
    if not _beats_a_guess(task):
        allowance = f"Allowing for the {len(task.ranking)} models tried, " if role == "best" else ""
        words += f" {allowance}{task.best} has not been shown to beat a guess."
    return words


def _beats_a_guess(task: TaskResults) -> bool:
    """The best of many guesses looks better than one, which `p_chance` allows for and the interval does not."""
    # What a guess scores in F1 depends on how it guesses, but its kappa is always 0.
    metric, level = ("kappa", 0.0) if (level := chance(task)) is None else (task.metric, level)
    own = task.scores.loc[(task.best, metric)]
    return own["low"] > level and not own.get("p_chance", 0) >= ALPHA


def _rivals(task: TaskResults) -> list[str]:
    tests = task.behind_best
    worse = tests["p_not_best"] < ALPHA
    sentences = []
    if not worse.all():
        opening = "Allowing for the number of models, the" if len(tests) > 1 else "The"
        sentences.append(f"{opening} paired test can't tell {task.best} apart from {listed(tests.index[~worse])}.")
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
    types = {task.models[name]["type"] for name in untested}
    advice = [words for kind, words in _HOW_TO_TEST.items() if kind in types]
    return " ".join([f"Whether the prior helped was not tested for {listed(untested)}.", *advice])


def _warnings(task: TaskResults) -> Iterator[str]:
    """Reasons to distrust the score, which belong beside it."""
    files = [f"tasks/{task.name}/splits", *(f"cohorts/{task.cohort}/{table}/table" for table in task.tables)]
    for step in pd.concat([where(task.study["audit"], of=file) for file in files]).itertuples():
        if step.reason.startswith(_WARNING):
            yield f"{step.step[0].upper()}{step.step[1:]}: {step.reason.removeprefix(_WARNING)}."
