"""A cohort's sample sheet and tables."""

from pathlib import Path
from typing import Any

import pandas as pd

from oncoprior.cohort.samples import match_samples, read_samples
from oncoprior.cohort.tables import Table, read_table
from oncoprior.knowledge.gene_lists import read_gene_list
from oncoprior.sources.gene_names import GeneNames
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_details, sha256, write_matrix, write_parquet


def prepare_sheet(sources: list[str], options: dict[str, Any], target: str) -> None:
    sheet, steps = read_samples(sources, **options)
    # The ids go beside the columns, any of which may be called "sample".
    write_parquet(sheet, target, samples=list(sheet.index), steps=steps)


def table_for_sheet(
    source: str, samples: pd.Index, names: GeneNames, options: dict[str, Any], column_file: str | None = None
) -> Table:
    """A table whose samples are spelled as in the sheet."""
    if column_file:
        options = options | {"columns": read_gene_list(column_file, GeneNames.empty())}
    table = read_table(source, names, samples=samples, **options)
    table.values = table.values.rename(index=match_samples(table.values.index, samples))
    return table


def prepare_table(
    source: str,
    sheet: str,
    options: dict[str, Any],
    target: str,
    gene_names: str | None = None,
    column_file: str | None = None,
) -> None:
    samples = pd.Index(read_details(sheet)["samples"])
    table = table_for_sheet(source, samples, load_names(gene_names), options, column_file)
    origin = {"file": Path(source).name, "sha256": sha256(source)}
    write_matrix(table.values, target, kind=options["kind"], steps=table.steps, inferred=table.inferred, origin=origin)
