"""A table of measurements, as people have it, turned into samples x features."""

from collections.abc import Iterable, Sequence

from oncoprior.cohort.barcodes import choose
from oncoprior.cohort.kinds.registry import DEFAULT_KIND, table_kind
from oncoprior.cohort.reading import ReadOptions, Table
from oncoprior.cohort.scales import SCALES
from oncoprior.sources.gene_names import GeneNames
from oncoprior.sources.table_file import TableFile
from oncoprior.storage import PathLike

__all__ = ["Table", "read_table"]


def read_table(
    path: PathLike,
    names: GeneNames,
    kind: str = DEFAULT_KIND,
    orientation: str = "auto",
    scale: str = "auto",
    ids: str = "auto",
    barcodes: str = "auto",
    columns: Sequence[str] | None = None,
    samples: Iterable[str] | None = None,
    features: Sequence[str] | None = None,
) -> Table:
    """Read a table; docs/input-files.md has the rules. `columns` and `features` apply to the kind `features`."""
    reader = table_kind(kind)
    choose("orientation", orientation, ("auto", "genes_in_rows", "samples_in_rows"))
    choose("scale", scale, ("auto", *SCALES))
    choose("ids", ids, ("auto", "symbol", "entrez", "ensembl", "as_is"))
    hint = None if samples is None else list(samples)
    return reader.read(
        TableFile.open(path), ReadOptions(names, orientation, scale, ids, barcodes, columns, hint, features)
    )
