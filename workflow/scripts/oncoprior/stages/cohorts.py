"""A cohort's sample sheet and tables."""

import hashlib
from pathlib import Path
from typing import Any

import pandas as pd

from oncoprior.cohort.samples import match_samples, read_samples
from oncoprior.cohort.tables import keep_genes, read_table
from oncoprior.errors import InputError
from oncoprior.knowledge.gene_lists import read_gene_list
from oncoprior.sources.formats.base import Source
from oncoprior.sources.formats.files import folder_files
from oncoprior.sources.formats.registry import recognise
from oncoprior.sources.gene_names import GeneNames
from oncoprior.sources.workbook import split_sheet
from oncoprior.stages.gene_names import load_names
from oncoprior.storage import read_by_sample, sha256, write_matrix, write_parquet


def prepare_sheet(sources: list[str], options: dict[str, Any], target: str) -> None:
    sheet, steps = read_samples(sources, **options)
    # The ids go beside the columns, any of which may be called "sample".
    write_parquet(sheet, target, samples=list(sheet.index), steps=steps)


def prepare_table(
    source: str,
    sheet: str,
    options: dict[str, Any],
    target: str,
    gene_names: str | None = None,
    columns: str | None = None,
    genes: str | None = None,
    probes: str | None = None,
) -> None:
    """A table whose samples are spelled as in the sheet. `columns`, `genes` and `probes` are files."""
    fields, names = read_by_sample(sheet), load_names(gene_names)
    if columns:
        options = options | {"columns": read_gene_list(columns, GeneNames.empty())}
    table = read_table(source, names, sheet=fields, probes=probes, **options)
    if genes:
        keep_genes(table, _listed_genes(genes, names, table.values.columns), names, source)
    values = table.values.rename(index=match_samples(table.values.index, fields.index))
    origin = {"file": Path(source).name, "sha256": _content_sha256(split_sheet(source)[0])}
    write_matrix(values, target, kind=options["kind"], steps=table.steps, inferred=table.inferred, origin=origin)


def _content_sha256(source: Path) -> str:
    """Of a folder, that of its files' hashes."""
    if not source.is_dir():
        return sha256(source)
    return hashlib.sha256("".join(map(sha256, folder_files(source))).encode()).hexdigest()


def _listed_genes(path: str, names: GeneNames, measured: pd.Index) -> list[str]:
    """The genes of a list, or of another cohort's table in any layout."""
    source = Source(Path(path))
    if source.path.is_dir() or recognise(source):
        try:
            return list(read_table(path, names, barcodes="none").values.columns)
        except InputError as error:
            # The reader's advice is about settings, which a file of genes does not have.
            cause = str(error).partition(";")[0]
            raise InputError(f"{cause}; to keep its genes, give a list with one on each line in its place.") from error
    down, across = read_gene_list(path, names), names.harmonise(source.table.header[1:]).tolist()
    return max(down, across, key=lambda axis: measured.isin(axis).sum())
