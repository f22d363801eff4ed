"""Gene expression, from arrays or sequencing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oncoprior.cohort.kinds.base import TableKind

if TYPE_CHECKING:
    from oncoprior.cohort.reading import ReadOptions, Table
    from oncoprior.sources.table_file import TableFile


class Expression(TableKind):
    name = "expression"
    table_names = (
        *("expression", "expr", "exp", "gex", "rna", "mrna", "rnaseq", "transcriptome", "transcriptomics"),
        *("counts", "tpm", "fpkm", "rpkm", "rsem", "array", "microarray", "nanostring"),
    )
    has_scale = True
    max_features = 5000

    def read(self, file: TableFile, options: ReadOptions) -> Table:
        from oncoprior.cohort.plain_table import read_plain
        from oncoprior.sources.formats.xena import restore_counts

        measured, chosen = read_plain(file, options)
        restore_counts(measured, options.scale, options.prefer)
        table = self.take(measured, options)
        table.inferred |= chosen
        return table
