"""One table from files of one sample each."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from oncoprior.errors import InputError
from oncoprior.sources.cells import few
from oncoprior.sources.formats.base import Measurements, Source
from oncoprior.sources.table_file import TableFile

Columns = tuple[TableFile, int, int]  # a file's table, and the positions of its ids and its values


def side_by_side(
    folder: Path,
    files: dict[str, Source],
    read: Callable[[Source], Measurements],
    columns: Callable[[Source], Columns] | None = None,
) -> Measurements:
    """`read` gives one file's rows under their own ids, as `symbol` or `ensembl`. Every file must have the same.

    With `columns`, a file whose rows are plainly the first's is taken without making a string of each of its ids.
    """
    first = read(next(iter(files.values())))
    ids = first.ensembl or first.symbol or []
    values = np.empty((len(files), len(ids)), np.float32)
    packed = pa.chunked_array([ids], pa.string())
    for row, source in enumerate(files.values()):
        if columns and row and (plain := _values_if_alike(*columns(source), packed)) is not None:
            values[row] = plain
            continue
        path, part = source.path, read(source) if row else first
        if len(part.samples) != 1:
            raise InputError(f"{path} holds {len(part.samples)} samples; give that file itself, and not its folder.")
        own = part.ensembl or part.symbol or []
        if own == ids:
            values[row] = part.values[:, 0]
        elif len(own) == len(ids) == len(set(ids)) and set(own) == set(ids):
            values[row] = part.values[pd.Index(own).get_indexer(pd.Index(ids)), 0]
        else:
            raise InputError(
                f"{path} lists other genes than {first.path} ({len(own):,} against {len(ids):,}, with "
                f"{few(sorted(set(own) ^ set(ids)), 2)} in one only); fetch it again if it is cut short, or keep "
                "only the files of one annotation in the folder."
            )
    return replace(first, path=folder, values=np.ascontiguousarray(values.T), samples=list(files))


def _values_if_alike(table: TableFile, ids: int, numbers: int, expected: pa.ChunkedArray) -> np.ndarray | None:
    types = {ids: pa.string(), numbers: pa.float32()}
    # The usual reader names whatever is amiss, and knows the decimal commas of a spreadsheet.
    with suppress(InputError):
        blocks = (
            list(table.map_blocks(lambda block: table.parse(block, types, [""]))) if table.separator == "\t" else []
        )
        if blocks and (whole := pa.concat_tables(blocks)).column(0).equals(expected):
            values: np.ndarray = whole.column(1).to_numpy()
            return None if np.isinf(values).any() else values
    return None
