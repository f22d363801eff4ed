"""Models trained on one cohort and scored on another."""

from collections.abc import Iterator

import pandas as pd

from oncoprior.cohort.targets import TARGETS
from oncoprior.report.blocks import Block, Cell, Table
from oncoprior.report.canvas import FULL, draw_intervals, finish, row_axes
from oncoprior.report.reporting import Reporting
from oncoprior.report.results import where
from oncoprior.report.wording import count, heading, interval, listed, number, title


def external_sentences(external: pd.DataFrame) -> Iterator[str]:
    for own, rows in _by_target(external):
        metric = own.external_metrics[0]
        for name, scores in where(rows, metric=metric).groupby("validation", sort=False):
            reached = listed(
                f"{row.mean:.3f} for {row.model} (95% interval {interval(row.low, row.high)})"
                for row in scores.itertuples()
            )
            samples = count(scores["samples"].iloc[0])
            seen = scores["seen_in_training"].iloc[0]
            overlap = f" {count(seen)} more were left out, because the training cohort has them too." if seen else ""
            yield f"{name}: on {samples} samples of another cohort, {title(metric)} is {reached}.{overlap}"


def external_blocks(external: pd.DataFrame) -> Iterator[Block]:
    for position, (own, rows) in enumerate(_by_target(external)):
        metric = own.external_metrics[0]
        leading = where(rows, metric=metric)
        axes = row_axes(leading["validation"] + ": " + leading["model"], FULL, 50, xlabel=heading(metric))
        draw_intervals(axes, leading)
        caption = (
            "The hardest test: each model is trained on one cohort and scored on another, on the "
            f"{listed(own.external_counts)} that they share. The 95% intervals allow for the second cohort's "
            "patients, and not for another training cohort."
        )
        yield finish(
            axes, f"external_{metric}" if position else "external", "Scores on another cohort", caption, leading
        )
        yield _table(own, rows)


def _by_target(external: pd.DataFrame) -> Iterator[tuple[Reporting, pd.DataFrame]]:
    for own in map(Reporting.of, TARGETS) if len(external) else ():
        if len(rows := external[external["metric"].isin(own.external_metrics)]):
            yield own, rows


def _table(own: Reporting, external: pd.DataFrame) -> Table:
    rows, counts = [], {"samples": "Samples", "seen_in_training": "In both"}
    counts |= {name: name.capitalize() for name in own.external_counts}
    for (validation, model), found in external.groupby(["validation", "model"], sort=False):
        scores = found.set_index("metric").loc[list(own.external_metrics)].itertuples()
        cells = [Cell(number(score.mean), interval(score.low, score.high)) for score in scores]
        rows.append([validation, model, *map(count, found[list(counts)].iloc[0]), *cells])
    columns = ["Validation", "Model", *counts.values(), *map(heading, own.external_metrics)]
    caption = "“In both” counts further samples that the training cohort has too. They are not scored."
    return Table("", caption, pd.DataFrame(rows, columns=columns), (0, 1))
