"""A task's models side by side."""

from collections.abc import Iterator

import pandas as pd

from oncoprior.cohort.targets.metrics import Metrics, metric_named
from oncoprior.evaluate import ALPHA
from oncoprior.report.blocks import Block, Cell, Chart, Table, section
from oncoprior.report.canvas import BLUE, GREY, PALE, draw_intervals, finish, row_axes
from oncoprior.report.conclusions import chance
from oncoprior.report.reporting import Reporting
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import ABSENT, heading, interval, listed, number, p_value


def leaderboard_blocks(task: TaskResults) -> Iterator[Block]:
    yield _chart(task)
    if len(task.behind_best):
        yield _paired_tests(task)
    yield from section("Every metric", [_every_metric(task)], folded=True)


def _what_is_shown(task: TaskResults) -> str:
    return f"{'Mean over the test folds' if task.has_folds else 'Score on the test set'}, with its 95% interval."


def _chart(task: TaskResults) -> Chart:
    ranking = task.ranking.join(task.behind_best[["adjusted_p", "p_not_best"]])
    axes = row_axes(ranking.index, xlabel=heading(task.metric))
    draw_intervals(axes, ranking, [PALE if p < ALPHA else BLUE for p in ranking["p_not_best"]])
    caption = _what_is_shown(task)
    if (ranking["p_not_best"] < ALPHA).any():
        caption += " Grey models are ruled out as the best."
    # Far from chance, its line would only squeeze the intervals together.
    level, sign = chance(task, task.metric), metric_named(task.metric).sign
    if level is not None and (sign * (ranking[["low", "high"]] - level) < 0.1).any(axis=None):
        axes.axvline(level, color=GREY, linestyle=":", linewidth=1)
        caption += " The dotted line is a constant guess."
    return finish(axes, f"{task.name}/leaderboard", "Leaderboard", caption, ranking.reset_index())


def _paired_tests(task: TaskResults) -> Table:
    rows = [(task.best, number(task.ranking["mean"].iloc[0]), ABSENT, ABSENT, ABSENT)]
    rows += [
        (
            test.Index,
            number(task.ranking.loc[test.Index, "mean"]),
            number(test.difference),
            interval(test.low, test.high),
            p_value(test.p_not_best),
        )
        for test in task.behind_best.itertuples()
    ]
    return Table(
        f"Paired tests against {task.best}",
        f"A model is ruled out as the best when its adjusted p is below {ALPHA}. The p allows for the number of "
        "models and for the leader being chosen by its score; the interval does not. "
        "A gap that fails the test may still be real, but these test samples don't show it.",
        pd.DataFrame(rows, columns=["Model", "Score", "Gap", "95% interval", "Adjusted p"]),
        wide=False,
    )


def _aside(score: pd.Series) -> str:
    if pd.notna(floor := score.get("noise_floor")):
        return f"noise floor {floor:.3f}"
    return "" if pd.isna(score["low"]) else interval(score["low"], score["high"])


def _every_metric(task: TaskResults) -> Table:
    rows, shown = [], {name: metric for name, metric in Metrics.of(task.target).by_name.items() if metric.reported}
    for model in task.ranking.index:
        scores = task.scores.loc[model].loc[list(shown)]
        rows.append([model, *(Cell(number(row["mean"]), _aside(row)) for _, row in scores.iterrows())])
    errors = listed(metric.title + metric.caveat for metric in shown.values() if not metric.higher_is_better)
    direction = f"Higher is better, except for {errors}." if errors else "Higher is better."
    notes = [_what_is_shown(task), direction, *Reporting.of(task.target).score_notes(task)]
    return Table("", " ".join(notes), pd.DataFrame(rows, columns=["Model", *map(heading, shown)]))
