"""A wide file as a sample sheet, without the thousands of columns that its tables take."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pyarrow as pa

from oncoprior.sources.cells import key
from oncoprior.sources.table_file import TableFile, Types


@dataclass(frozen=True, kw_only=True)
class _SomeColumns(TableFile):
    whole: TableFile
    positions: list[int]

    def read(self, types: Types) -> pa.Table:
        found = self.whole.read({self.positions[position]: kind for position, kind in types.items()})
        return pa.table({str(position): found[str(self.positions[position])] for position in types})


def without_measurements(table: TableFile, globs: Sequence[str], needed: Iterable[str]) -> TableFile:
    """A glob without a fixed prefix or suffix does not tell genes from fields, and so takes no column away."""
    matches = (pair for glob in globs for pair in table.matching(glob, required=False).items())
    kept = set(map(key, needed))
    taken = {p for p, name in matches if p and name != table.header[p] and table.keys[p] not in kept}
    if not taken or type(table) is not TableFile:
        return table
    positions = [position for position in range(len(table.header)) if position not in taken]
    header, *preview = ([row[p] for p in positions] for row in (table.header, *table.preview))
    return _SomeColumns(table.path, header, preview, table.separator, whole=table, positions=positions)
