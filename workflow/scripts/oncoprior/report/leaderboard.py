"""A task's models side by side."""

from collections.abc import Iterator

import pandas as pd

from oncoprior.report.blocks import Block, Cell, Chart, Table, section
from oncoprior.report.canvas import BLUE, GREY, PALE, draw_intervals, finish, row_axes
from oncoprior.report.conclusions import chance
from oncoprior.report.results import TaskResults
from oncoprior.report.wording import ABSENT, ALPHA, METRICS, heading, interval, number, p_value


def leaderboard_blocks(task: TaskResults) -> Iterator[Block]:
    yield _chart(task)
    if len(task.behind_best):
        yield _paired_tests(task)
    yield from section("Every metric", [_every_metric(task)], folded=True)


def _chart(task: TaskResults) -> Chart:
    ranking = task.ranking.join(task.behind_best[["adjusted_p", "p_not_best"]])
    axes = row_axes(ranking.index, xlabel=heading(task.metric))
    draw_intervals(axes, ranking, [PALE if p < ALPHA else BLUE for p in ranking["p_not_best"]])
    caption = "Mean over the test folds, with its 95% interval."
    if (ranking["p_not_best"] < ALPHA).any():
        caption += " Grey models are ruled out as the best."
    # Far from chance, its line would only squeeze the intervals together.
    if (level := chance(task)) is not None and ranking["low"].min() < level + 0.1:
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
        "rivals; the interval does not. A gap that fails the test may still be real, but these folds don't show it.",
        pd.DataFrame(rows, columns=["Model", "Score", "Gap", "95% interval", "Adjusted p"]),
        wide=False,
    )


def _every_metric(task: TaskResults) -> Table:
    rows = []
    for model in task.ranking.index:
        scores = task.scores.loc[model].loc[list(METRICS)].itertuples()
        rows.append([model, *(Cell(number(row.mean), "" if pd.isna(row.sd) else f"± {row.sd:.3f}") for row in scores)])
    caption = "Mean ± standard deviation over folds. Higher is better, except for calibration error."
    return Table("", caption, pd.DataFrame(rows, columns=["Model", *map(heading, METRICS)]))
