"""A table of measurements, as people have it, turned into samples x features."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from oncoprior.audit import Step
from oncoprior.cohort.barcodes import choose
from oncoprior.cohort.kinds.registry import DEFAULT_KIND, table_kind
from oncoprior.cohort.reading import ReadOptions, Table
from oncoprior.cohort.samples import match_samples
from oncoprior.cohort.scales import SCALES
from oncoprior.cohort.table_options import refuse_idle_option
from oncoprior.errors import InputError
from oncoprior.sources.cells import few
from oncoprior.sources.formats.base import Request
from oncoprior.sources.formats.registry import open_sheet, open_table
from oncoprior.sources.gene_names import GeneNames
from oncoprior.sources.table_file import TableFile, sheet_steps
from oncoprior.storage import PathLike

__all__ = ["Table", "keep_genes", "read_table"]


def read_table(
    path: PathLike,
    names: GeneNames,
    kind: str | None = None,
    orientation: str = "auto",
    scale: str = "auto",
    ids: str = "auto",
    barcodes: str = "auto",
    columns: str | Sequence[str] | None = None,
    samples: Iterable[str] | None = None,
    features: Sequence[str] | None = None,
    probes: PathLike | None = None,
    prefer: str = "auto",
    sheet: pd.DataFrame | None = None,
    genes: Iterable[str] | None = None,
    trained: Mapping[str, str] | None = None,
) -> Table:
    """Read a table; docs/input-files.md has the rules.

    Without a `kind`, the table is of the kind that its format holds, or else expression. `columns` is a list or a glob,
    and `genes` are those to keep once the values are scaled. `probes` is a platform's table from probes to genes,
    `prefer` the scale to take from a file that has several, and `sheet` the cohort's. For a saved model, `features`
    are its columns and `trained` is what was inferred of its own table.
    """
    choose("orientation", orientation, ("auto", "genes_in_rows", "samples_in_rows"))
    choose("scale", scale, ("auto", *SCALES))
    choose("ids", ids, ("auto", "symbol", "entrez", "ensembl", "as_is"))
    hint = list(samples) if samples is not None else None if sheet is None else list(sheet.index)
    fields = [] if sheet is None else list(sheet.columns)
    request = Request(names, scale, ids, prefer, Path(probes) if probes else None, sheet, features)
    options = ReadOptions(names, orientation, scale, ids, barcodes, columns, hint, features, fields, trained or {})
    if kind is not None and not table_kind(kind).has_genes:
        for option, given in (("scale", scale not in ("auto", "none")), ("probes", probes)):
            if given:
                refuse_idle_option(Path(path).name, table_kind(kind), option, given)
        table = table_kind(kind).read(open_sheet(path), options)
    else:
        file, kind = open_table(path, kind, request)
        options = replace(options, platform=request.platform, prefer=prefer)
        if not isinstance(file, TableFile):
            _refuse_layout(path, columns, orientation)
        reader = table_kind(kind or DEFAULT_KIND)
        table = reader.read(file, options) if isinstance(file, TableFile) else reader.take(file, options)
    table.steps[:0] = sheet_steps(path)
    if sheet is not None:
        _join_sheet(table, sheet)
    if genes is not None:
        keep_genes(table, list(genes), names, path)
    return table


def _refuse_layout(path: PathLike, columns: str | Sequence[str] | None, orientation: str) -> None:
    if columns or orientation == "samples_in_rows":
        raise InputError(
            f"The format of {path} says where its genes and samples are, so "
            f"{'columns' if columns else 'orientation'} has no effect; leave it out."
        )


def _join_sheet(table: Table, sheet: pd.DataFrame) -> None:
    """Where the table knows its samples by another column of the sheet, give them the sheet's ids."""
    samples = table.values.index
    if 2 * (matched := len(match_samples(samples, sheet.index))) >= min(len(samples), len(sheet)):
        return
    for title, column in sheet.items():
        ids = column.dropna().astype(str).drop_duplicates(keep=False)
        pairs = match_samples(samples, ids) if 2 * len(ids) > column.count() else {}
        if len(pairs) > max(2 * matched, min(len(samples), len(ids)) / 2):
            owners = pd.Series(ids.index, ids)[list(pairs.values())]
            table.values = table.values.loc[list(pairs)].set_axis(pd.Index(owners, name="sample"))
            reason = f"the table's samples are in the sheet's column {title!r}; set id_column to name them by it"
            table.steps.append(Step("sample ids", "samples", len(samples), len(pairs), reason))
            return


def keep_genes(table: Table, genes: list[str], names: GeneNames, path: PathLike) -> None:
    kept = table.values.columns.isin([*genes, *names.harmonise(genes)])
    if not kept.any():
        raise InputError(f"{path} has none of the listed genes ({few(genes)}); list some such as {few(table.values)}.")
    table.steps.append(Step("listed genes", "genes", len(kept), int(kept.sum()), f"on the list of {len(genes)} genes"))
    table.values = table.values.loc[:, kept]
