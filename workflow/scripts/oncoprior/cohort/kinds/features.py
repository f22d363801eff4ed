"""Clinical fields, and any other columns that are not genes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oncoprior.cohort.kinds.base import TableKind

if TYPE_CHECKING:
    from oncoprior.cohort.reading import ReadOptions, Table
    from oncoprior.sources.table_file import TableFile


class Features(TableKind):
    name = "features"
    table_names = ("clinical", "features")
    has_genes = False
    has_fields = True

    def read(self, file: TableFile, options: ReadOptions) -> Table:
        from oncoprior.cohort.features import encode_features
        from oncoprior.cohort.reading import Table
        from oncoprior.cohort.samples import read_sheet

        sheet, steps, barcodes = read_sheet(file, None, options.barcodes, options.samples)
        columns = options.columns
        if isinstance(columns, str):
            columns = [file.header[position] for position in file.matching(columns) if file.header[position] in sheet]
        values, encoding = encode_features(sheet.rename_axis("sample"), str(file.path), columns, options.features)
        inferred = {"orientation": "samples_in_rows", "scale": "none", "ids": "as_is", "barcodes": barcodes}
        return Table(values, steps + encoding, inferred)
