"""Models trained on one cohort and scored on another."""

from collections.abc import Iterator

import pandas as pd

from oncoprior.report.blocks import Block, Cell, Table
from oncoprior.report.canvas import FULL, draw_intervals, finish, row_axes
from oncoprior.report.results import where
from oncoprior.report.wording import count, heading, interval, listed, number

_LEADING = "balanced_accuracy"
_METRICS = [_LEADING, "accuracy", "macro_auc", "macro_f1"]
_COUNTS = {"samples": "Samples", "seen_in_training": "In both", "genes": "Genes", "classes": "Classes"}


def external_sentences(external: pd.DataFrame) -> Iterator[str]:
    if not len(external):
        return
    for name, scores in where(external, metric=_LEADING).groupby("validation", sort=False):
        reached = listed(
            f"{row.mean:.3f} for {row.model} (95% interval {interval(row.low, row.high)})"
            for row in scores.itertuples()
        )
        samples = count(scores["samples"].iloc[0])
        seen = scores["seen_in_training"].iloc[0]
        overlap = f" {count(seen)} more were left out, because the training cohort has them too." if seen else ""
        yield f"{name}: on {samples} samples of another cohort, balanced accuracy is {reached}.{overlap}"


def external_blocks(external: pd.DataFrame) -> Iterator[Block]:
    if not len(external):
        return
    leading = where(external, metric=_LEADING)
    axes = row_axes(leading["validation"] + ": " + leading["model"], FULL, 50, xlabel=heading(_LEADING))
    draw_intervals(axes, leading)
    caption = (
        "The hardest test: each model is trained on one cohort and scored on another, on the genes and classes that "
        "they share. The 95% intervals allow for the second cohort's patients, and not for another training cohort."
    )
    yield finish(axes, "external", "Scores on another cohort", caption, leading)
    rows = []
    for (validation, model), own in external.groupby(["validation", "model"], sort=False):
        scores = own.set_index("metric").loc[_METRICS].itertuples()
        cells = [Cell(number(score.mean), interval(score.low, score.high)) for score in scores]
        rows.append([validation, model, *map(count, own[list(_COUNTS)].iloc[0]), *cells])
    columns = ["Validation", "Model", *_COUNTS.values(), *map(heading, _METRICS)]
    caption = "“In both” counts further samples that the training cohort has too. They are not scored."
    yield Table("", caption, pd.DataFrame(rows, columns=columns), (0, 1))
