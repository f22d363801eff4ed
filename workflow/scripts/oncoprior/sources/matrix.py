"""The numbers of a large table, read block by block into one float32 array."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from oncoprior.errors import InputError
from oncoprior.sources.cells import MISSING_NUMBER, decimal_mark, is_missing, looks_numeric, trimmed, with_points
from oncoprior.sources.table_file import Block, TableFile

MAX_CELLS = 750_000_000
_MOST_WORDS = 2_000_000


class Word(NamedTuple):
    """A cell among the numbers that is none, by its place in the array."""

    row: int
    column: int
    cell: str


Labels = dict[int, list[str]]
Parsed = tuple[list[pa.ChunkedArray], np.ndarray, list[Word]]


def word_columns(table: TableFile) -> np.ndarray:
    """For each column, whether most of its filled cells at the top of the table are words."""
    cells = _preview_cells(table, range(len(table.header)))
    numeric = looks_numeric(cells).reshape(-1, len(table.header))
    words = ~numeric & ~is_missing(cells).reshape(numeric.shape)
    return words.sum(0) > numeric.sum(0)


def read_numbers(
    table: TableFile, labels: list[int], numbers: list[int], words: list[Word] | None = None
) -> tuple[Labels, np.ndarray]:
    """The `labels` columns as text, and `numbers` as an array. A word among those is added to `words`, or refused."""
    expected = table.estimate_rows()
    if expected * len(numbers) > 1.5 * MAX_CELLS:
        raise _too_large(table)
    top = _preview_cells(table, numbers)
    mark = decimal_mark(top, table.separator, str(table.path))
    text: Labels = {position: [] for position in labels}
    # Spare rows cost no memory until they are written.
    values, filled = np.empty((int(1.25 * expected), len(numbers)), np.float32), 0

    def parse(block: Block) -> Parsed:
        return _plain(table, block, labels, numbers, mark) or _spelled(table, block, labels, numbers, top)

    for names, rows, strays in table.map_blocks(parse):
        if filled * len(numbers) + rows.size > MAX_CELLS:
            raise _too_large(table)
        for row, column, cell in strays:
            if words is None or len(words) > _MOST_WORDS:
                raise not_a_number(table, cell, names[0][row].as_py(), table.header[numbers[column]])
            words.append(Word(filled + row, column, cell))
        for position, cells in zip(labels, names, strict=True):
            text[position] += map(str.strip, cells.to_pylist())
        start, filled = filled, filled + len(rows)
        if filled > len(values):
            # Growing in place remaps pages, where joining blocks would hold the matrix twice.
            values.resize((filled, len(numbers)), refcheck=False)
        values[start:filled] = rows
    return text, values[:filled]


def _too_large(table: TableFile) -> InputError:
    return InputError(f"{table.path} has over {MAX_CELLS:,} values, the limit; select fewer genes or samples.")


def _preview_cells(table: TableFile, positions: range | list[int]) -> pa.Array:
    return pa.array([row[position] for row in table.preview for position in positions], pa.string())


def _plain(table: TableFile, block: Block, labels: list[int], numbers: list[int], mark: str) -> Parsed | None:
    """A block whose numbers are all finite and plainly spelled, or None."""
    types = dict.fromkeys(labels, pa.string()) | dict.fromkeys(numbers, pa.float32())
    try:
        columns = table.parse(block, types, MISSING_NUMBER, mark).columns
    except pa.ArrowInvalid:
        return None
    cells = _stacked(columns[len(labels) :], pa.float32()).to_numpy(zero_copy_only=False)
    return None if np.isinf(cells).any() else (columns[: len(labels)], cells.reshape(len(numbers), -1).T, [])


def _spelled(table: TableFile, block: Block, labels: list[int], numbers: list[int], top: pa.Array) -> Parsed:
    """The slow way, for numbers with grouping or padding, and to find the cells that are no numbers."""
    parsed = table.parse(block, dict.fromkeys(labels + numbers, pa.string()))
    cells = trimmed(_stacked(parsed.columns[len(labels) :], pa.string()))
    plain = with_points(cells, decimal_mark(pa.concat_arrays([top, cells]), table.separator, str(table.path)))
    values = plain.cast(pa.float32()).to_numpy(zero_copy_only=False, writable=True)
    strays = np.flatnonzero(~np.isfinite(values) & ~is_missing(cells))
    values[strays] = np.nan
    words = [Word(int(at % len(parsed)), int(at // len(parsed)), cells[at].as_py()) for at in strays]
    return parsed.columns[: len(labels)], values.reshape(len(numbers), -1).T, words


def _stacked(columns: list[pa.ChunkedArray], kind: pa.DataType) -> pa.Array:
    return pa.chunked_array([chunk for column in columns for chunk in column.chunks], kind).combine_chunks()


def not_a_number(table: TableFile, cell: str, row: str, column: str) -> InputError:
    return InputError(
        f"{table.path}: {cell[:40]!r} in row {row!r}, column {column!r} is not a finite number; leave the cell empty "
        "if the value is missing, or remove its row or column if that holds no measurements."
    )


def compact(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The rising `rows`, moved up in place so that the matrix is never held twice."""
    kept = values[: len(rows)]
    for start in range(0, len(rows), 256) if len(rows) < len(values) else ():
        kept[start : start + 256] = values[rows[start : start + 256]]
    return kept
