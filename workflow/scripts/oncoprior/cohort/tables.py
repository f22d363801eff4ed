"""A table of measurements, as people have it, turned into samples x features."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from oncoprior.cohort.barcodes import choose
from oncoprior.cohort.kinds.registry import DEFAULT_KIND, table_kind
from oncoprior.cohort.reading import ReadOptions, Table
from oncoprior.cohort.scales import SCALES
from oncoprior.sources.formats.base import Request
from oncoprior.sources.formats.registry import open_sheet, open_table
from oncoprior.sources.gene_names import GeneNames
from oncoprior.sources.table_file import TableFile
from oncoprior.storage import PathLike

__all__ = ["Table", "read_table"]


def read_table(
    path: PathLike,
    names: GeneNames,
    kind: str | None = None,
    orientation: str = "auto",
    scale: str = "auto",
    ids: str = "auto",
    barcodes: str = "auto",
    columns: Sequence[str] | None = None,
    samples: Iterable[str] | None = None,
    features: Sequence[str] | None = None,
    probes: PathLike | None = None,
    prefer: str = "auto",
    sheet: pd.DataFrame | None = None,
) -> Table:
    """Read a table; docs/input-files.md has the rules. `columns` and `features` apply to the kind `features`.

    Without a `kind`, the table is of the kind that its format holds, or else expression. `probes` is a platform's table
    from probes to genes, `prefer` the scale to take from a file that has several, and `sheet` the cohort's.
    """
    choose("orientation", orientation, ("auto", "genes_in_rows", "samples_in_rows"))
    choose("scale", scale, ("auto", *SCALES))
    choose("ids", ids, ("auto", "symbol", "entrez", "ensembl", "as_is"))
    hint = None if samples is None else list(samples)
    options = ReadOptions(names, orientation, scale, ids, barcodes, columns, hint, features)
    if kind is not None and not table_kind(kind).has_genes:
        return table_kind(kind).read(open_sheet(path), options)
    file, kind = open_table(path, kind, Request(names, scale, ids, prefer, Path(probes) if probes else None, sheet))
    reader = table_kind(kind or DEFAULT_KIND)
    return reader.read(file, options) if isinstance(file, TableFile) else reader.take(file, options)
