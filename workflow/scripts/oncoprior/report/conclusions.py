"""What each task found, in plain sentences."""

from collections.abc import Iterator
from typing import NamedTuple

from oncoprior.audit import WARNING
from oncoprior.cohort.targets.metrics import Metrics, metric_named
from oncoprior.evaluate import ALPHA
from oncoprior.evaluate.controls import SCRAMBLED
from oncoprior.report.reporting import Reporting
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import interval, listed, number, title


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
    return Conclusion(
        task.name,
        f"{task.label} from {listed(task.tables)}: {Reporting.of(task.target).size(task)}",
        number(task.ranking["mean"].iloc[0]),
        title(task.metric),
        [_best(task), *_rivals(task)],
        # Only scrambled priors test the biology; the comparison with no prior at all is in the task's section.
        verdicts(task, scrambled_only=True),
        _untested(task),
        list(_warnings(task)),
    )


def verdicts(task: TaskResults, scrambled_only: bool = False) -> list[Verdict]:
    return [
        Verdict(row.model, row.outcome, row.sentence.replace(row.metric, title(row.metric)))
        for row in task.rows("verdicts").itertuples()
        if row.null in SCRAMBLED or not scrambled_only
    ]


def chance(task: TaskResults, metric: str) -> float | None:
    """What a constant guess scores, where that has a simple value."""
    return metric_named(metric).chance_level(task.strata.tolist())


def _best(task: TaskResults) -> str:
    top, level = task.ranking.iloc[0], chance(task, task.metric)
    role = "best" if len(task.ranking) > 1 else "only"
    within = f" (95% interval {interval(top['low'], top['high'])})" if top.notna().all() else ""
    words = f"The {role} model is {task.best}: {title(task.metric)} {number(top['mean'])}{within}."
    if level is not None:
        words += f" {Reporting.of(task.target).guess} gives {level:.3f}."
    if not _beats_a_guess(task):
        allowance = f"Allowing for the {len(task.ranking)} models tried, " if role == "best" else ""
        words += f" {allowance}{task.best} has not been shown to beat a guess."
    return words


def _beats_a_guess(task: TaskResults) -> bool:
    """The best of many guesses looks better than one, which `p_chance` allows for and the interval does not."""
    metric = task.metric if metric_named(task.metric).chance else Metrics.of(task.target).for_guesses
    own, level = task.scores.loc[(task.best, metric)], chance(task, metric)
    clear = own["low"] > level if metric_named(metric).higher_is_better else own["high"] < level
    return clear and not own.get("p_chance", 0) >= ALPHA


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
    with_prior = [name for name in task.models if task.spec(name).prior in ("network", "complexes")]
    if not with_prior:
        return "No model here is built on a network or on complexes, so there is no prior to judge."
    judged = {verdict.model for verdict in verdicts(task)}
    untested = [name for name in with_prior if name not in judged]
    if not untested:
        return ""
    advice = dict.fromkeys(filter(None, (task.spec(name).null_advice for name in untested)))
    return " ".join([f"Whether the prior helped was not tested for {listed(untested)}.", *advice])


def _warnings(task: TaskResults) -> Iterator[str]:
    """Reasons to distrust the score, which belong beside it."""
    files = [f"tasks/{task.name}/splits", *(f"cohorts/{task.cohort}/{table}/table" for table in task.tables)]
    for step in (step for file in files for step in task.steps(file) if step.severity == WARNING):
        yield f"{step.title[0].upper()}{step.title[1:]}: {step.reason}."
