"""What each explained model relies on, and what is known of those genes."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from oncoprior.cohort.burden import BURDEN
from oncoprior.explain.importance import ALL_CLASSES, TOP
from oncoprior.report.blocks import Block, Chart, Paragraph, Table, section
from oncoprior.report.canvas import BLUE, FULL, HALF, SKY, finish, row_axes
from oncoprior.report.enrichment import enrichment_blocks, evidence_charts
from oncoprior.report.neighbourhoods import neighbourhood_charts
from oncoprior.report.reporting import Reporting
from oncoprior.report.results import TaskResults, where
from oncoprior.report.wording import count, listed, number, percent

_SHOWN = 10


def explanation_blocks(task: TaskResults) -> Iterator[Block]:
    if not len(importance := task.rows("importance")):
        return
    for position, (model, ranked) in enumerate(importance.groupby("model", sort=False)):
        unit = "complex" if (ranked["members"] != "").any() else "gene"
        unit = "feature" if unit == "gene" and not all(kind.has_genes for kind in task.kinds) else unit
        blocks = [
            *_ranking(task, model, ranked[ranked["importance"] > 0], unit),
            *(
                Paragraph(text)
                for row in task.rows("explanation_checks", model=model).itertuples()
                for text in _trust(row, Reporting.of(task.target).support)
            ),
            *neighbourhood_charts(task, model),
            *enrichment_blocks(task, model),
        ]
        yield from section(model, blocks, folded=position > 0)
    yield from evidence_charts(task)


def _name(row: Any, genes: int) -> str:
    """A unit's name. That of a complex means nothing, so its genes stand for it."""
    members = row.members.split()
    if not members:
        return row.unit
    more = int(row.size) - min(genes, len(members))
    return ", ".join(members[:genes]) + (f" +{more:,}" if more > 0 else "")


def _ranking(task: TaskResults, model: str, ranked: pd.DataFrame, unit: str) -> Iterator[Block]:
    top = where(ranked, **{"class": ALL_CLASSES}).head(_SHOWN)
    if top.empty:
        yield Paragraph(f"No {unit} has any weight in this model's {Reporting.of(task.target).predictions}.")
        return
    chart = _chart(task, model, top, unit)
    yield chart
    of_calls = any(kind.has_burden for kind in task.kinds)
    yield _details(top, unit, chart.wide, task.has_folds, of_calls)
    if ranked["class"].nunique() > 1:
        yield from section(
            "By class, and after correction", [_by_class(ranked, unit, of_calls, len(task.tables) > 1)], folded=True
        )


def _plural(unit: str) -> str:
    return "complexes" if unit == "complex" else f"{unit}s"


def _chart(task: TaskResults, model: str, top: pd.DataFrame, unit: str) -> Chart:
    names = [_name(row, 2) for row in top.itertuples()]
    # Clinical fields have long names, which differ in the middle.
    axes = row_axes(names, FULL if max(map(len, names)) > 34 else HALF, 80, xlabel="Share of all importance (%)")
    colours = [BLUE if share >= 0.5 else SKY for share in top["top_share"]]
    axes.barh(range(len(top)), 100 * top["importance"], 0.7, color=colours)
    caption = (
        f"What moves the model's {Reporting.of(task.target).predictions} most, over all test samples. "
        + (f"Dark bars are in the top {TOP} of at least half the folds. " if task.has_folds else "")
        + "Importance shows what the model uses, not what causes the disease."
    )
    return finish(axes, f"{task.name}/importance_{model}", f"Top {_plural(unit)} of {model}", caption, top)


def _details(top: pd.DataFrame, unit: str, wide: bool, has_folds: bool, of_calls: bool) -> Table:
    title = "Genes in the complex" if unit == "complex" else unit.capitalize()
    cells = pd.DataFrame({title: [_name(row, 8) for row in top.itertuples()]})
    usual = f"that of the average {unit} in its table"
    if top["size"].notna().any():
        cells["Size" if unit == "complex" else "Neighbours"] = list(map(count, top["size"]))
        peers = "a complex of that size" if unit == "complex" else f"a {unit} with as many neighbours"
        usual = f"what is usual for {peers}"
    cells["Corrected"] = [number(value, ".1f") for value in top["corrected"]]
    usual += ", allowing for how often genes are mutated" * of_calls
    caption = f"“Corrected” is importance divided by {usual}: 1 is ordinary, and 3 is three times that."
    if top["unit"].str.endswith(BURDEN).any():
        caption += f" “{BURDEN}” is the number of a tumour's genes that are mutated."
    if has_folds:
        cells["Folds"] = list(map(percent, top["top_share"]))
        caption += f" “Folds” is the share of folds that rank it in their top {TOP}."
    if top["splits"].notna().any():
        cells["Splits"] = list(map(count, top["splits"]))
        caption += " “Splits” is how often the trees branch on it."
    return Table("How far they stand out", caption, cells, wide=wide)


def _by_class(ranked: pd.DataFrame, unit: str, of_calls: bool, several_tables: bool) -> Table:
    shown, sized = 3 if unit == "complex" else 8, ranked["size"].notna().any()

    def names(rows: pd.DataFrame) -> str:
        return ("\n" if unit == "complex" else ", ").join(_name(row, 5) for row in rows.head(shown).itertuples())

    rows = [
        (name, names(own), names(own.sort_values("corrected", ascending=False, kind="stable")))
        for name, own in ranked.groupby("class", sort=False)
    ]
    cells = pd.DataFrame(rows, columns=["Called as", "Most important", "Most important after correction"])
    favoured = ["large complexes", "well-connected genes"] * int(sized) + ["often mutated genes"] * of_calls
    favoured += ["the features of a small table"] * several_tables
    caption = (
        f"{listed(favoured).capitalize()} collect importance easily; the last column allows for that."
        if favoured
        else "This model has no network or complexes, so correction leaves the order as it is."
    )
    return Table("", caption, cells if favoured else cells.iloc[:, :2], (0, 1, 2))


def _trust(check: Any, support: str) -> Iterator[str]:
    if pd.notna(check.rank_correlation):
        reading = "fairly stable" if check.top_overlap >= 0.5 else "unstable, so read it as a group of leads"
        yield (
            f"Rank stability: two folds share {percent(check.top_overlap)} of their top ranks on average, and their "
            f"whole rankings correlate at {check.rank_correlation:.2f} (1 is identical). The top of the list is "
            f"{reading}."
        )
    leans = check.fall_top > max(2 * check.fall_random, 0.01)
    reading = "does lean on the inputs that it names" if leans else "is not shown to need these more than others"
    yield (
        f"Deletion test: hiding the top {count(check.deleted_genes)} inputs changes {support} "
        f"by {-check.fall_top:+.3f}, and hiding as many at random by {-check.fall_random:+.3f}. "
        f"The model {reading}."
    )
