"""A study as one offline page, with each of its charts as a file of its own."""

from pathlib import Path
from typing import Any

from oncoprior.report.blocks import charts_in
from oncoprior.report.page import build_sections, render
from oncoprior.report.results import TaskResults
from oncoprior.storage import atomic, read_by_sample, read_parquet, write_tsv


def write_report(
    tables: list[str],
    predictions: list[str],
    sheets: list[str],
    tasks: list[dict[str, Any]],
    about: dict[str, Any],
    page: str,
    figures: str,
) -> None:
    study = {Path(path).stem: read_parquet(path) for path in tables}
    results = [
        TaskResults(**task, study=study, predictions=read_parquet(calls), sheet=read_by_sample(sheet))
        for task, calls, sheet in zip(tasks, predictions, sheets, strict=True)
    ]
    sections = build_sections(results, study, about)
    html = render(sections, results, study, about)
    for chart in charts_in(sections):
        write_tsv(chart.data, Path(figures, f"{chart.name}.tsv"))
        with atomic(Path(figures, f"{chart.name}.svg")) as scratch:
            scratch.write_bytes(chart.svg)
    with atomic(page) as scratch:
        scratch.write_text(html, encoding="utf-8")
