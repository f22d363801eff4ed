"""A study as one offline page, with each of its charts as a file of its own."""

from pathlib import Path
from typing import Any

from oncoprior.cohort.targets import stored_target
from oncoprior.report.blocks import Gaps, charts_in
from oncoprior.report.page import build_sections, render
from oncoprior.report.results import TaskResults
from oncoprior.runtime.figures import write_figures
from oncoprior.storage import atomic, read_by_sample, read_details, read_parquet, write_tsv


def write_report(
    tables: dict[str, str],
    predictions: dict[str, str],
    sheets: dict[str, str],
    tasks: list[dict[str, Any]],
    about: dict[str, Any],
    page: str,
    charts: str,
    gaps: Gaps | None = None,
) -> None:
    """`charts` is a folder that belongs to this job. People find copies in `figures/`, beside the page."""
    study = {name: read_parquet(path) for name, path in tables.items()}
    results = [
        TaskResults(
            **task,
            study=study,
            predictions=read_parquet(predictions[task["name"]]),
            sheet=read_by_sample(sheets[task["name"]]),
            target=stored_target(read_details(predictions[task["name"]])),
        )
        for task in tasks
    ]
    sections = build_sections(results, study, about)
    html = render(sections, results, study, about, gaps)
    drawn: dict[str, bytes] = {}
    for chart in charts_in(sections):
        write_tsv(chart.data, numbers := Path(charts, f"{chart.name}.tsv"))
        Path(charts, f"{chart.name}.svg").write_bytes(chart.svg)
        drawn |= {f"{chart.name}.svg": chart.svg, f"{chart.name}.tsv": numbers.read_bytes()}
    write_figures(Path(page).with_name("figures"), drawn)
    with atomic(page) as scratch:
        scratch.write_text(html, encoding="utf-8")
