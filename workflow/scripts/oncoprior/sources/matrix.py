"""The numbers of a large table, read block by block into one float32 array."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncoprior.errors import InputError
from oncoprior.sources.cells import MISSING_NUMBER, decimal_mark, is_missing, looks_numeric, with_points
from oncoprior.sources.table_file import TableFile

MAX_CELLS = 1_000_000_000

Labels = dict[int, list[str]]


def word_columns(table: TableFile) -> np.ndarray:
    """For each column, whether most of its filled cells at the top of the table are words."""
    cells = _preview_cells(table, range(len(table.header)))
    numeric = looks_numeric(cells).reshape(-1, len(table.header))
    words = ~numeric & ~is_missing(cells).reshape(numeric.shape)
    return words.sum(0) > numeric.sum(0)


def read_numbers(table: TableFile, labels: list[int], numbers: list[int]) -> tuple[Labels, np.ndarray]:
    """The `labels` columns as text, and the `numbers` columns as an array with a row for each of the file's."""
    mark = decimal_mark(_preview_cells(table, numbers), table.separator, str(table.path))
    try:
        return _gather(table, labels, numbers, _plain_blocks(table, labels, numbers, mark))
    except InputError as error:
        if not isinstance(error.__cause__, pa.ArrowInvalid):
            raise
    return _gather(table, labels, numbers, _spelled_blocks(table, labels, numbers))


def _preview_cells(table: TableFile, positions: range | list[int]) -> pa.Array:
    return pa.array([row[position] for row in table.preview for position in positions], pa.string())


def _plain_blocks(
    table: TableFile, labels: list[int], numbers: list[int], mark: str
) -> Iterator[tuple[pa.RecordBatch, np.ndarray]]:
    types = dict.fromkeys(labels, pa.string()) | dict.fromkeys(numbers, pa.float32())
    for batch in table.batches(types, MISSING_NUMBER, mark):
        if len(batch):
            yield batch, batch.select(range(len(labels), len(types))).to_tensor(null_to_nan=True).to_numpy()


def _spelled_blocks(
    table: TableFile, labels: list[int], numbers: list[int]
) -> Iterator[tuple[pa.RecordBatch, np.ndarray]]:
    """The slow way, for numbers with grouping or padding, and to name a cell that is no number."""
    top = _preview_cells(table, numbers)
    for batch in table.batches(dict.fromkeys(labels + numbers, pa.string())):
        cells = pc.utf8_trim_whitespace(pa.concat_arrays(batch.columns[len(labels) :]).fill_null(""))
        plain = with_points(cells, decimal_mark(pa.concat_arrays([top, cells]), table.separator, str(table.path)))
        values = plain.cast(pa.float32()).to_numpy(zero_copy_only=False)
        for stray in np.flatnonzero(np.isnan(values) & ~is_missing(cells))[:1]:
            column, row = divmod(int(stray), len(batch))
            raise _not_a_number(table, cells[stray].as_py(), batch[0][row].as_py(), numbers[column])
        yield batch, values.reshape(len(numbers), -1).T


def _gather(
    table: TableFile, labels: list[int], numbers: list[int], blocks: Iterator[tuple[pa.RecordBatch, np.ndarray]]
) -> tuple[Labels, np.ndarray]:
    text: Labels = {position: [] for position in labels}
    values = np.empty((0, len(numbers)), np.float32)
    for batch, block in blocks:
        if values.size + block.size > MAX_CELLS:
            raise InputError(f"{table.path} has over {MAX_CELLS:,} values, the limit; select fewer genes or samples.")
        if np.isinf(block).any():
            row, column = np.argwhere(np.isinf(block))[0]
            raise _not_a_number(table, str(block[row, column]), batch[0][row].as_py(), numbers[column])
        for position in labels:
            text[position] += [(cell or "").strip() for cell in batch[str(position)].to_pylist()]
        # Growing in place remaps pages, so the matrix is never held twice.
        filled = len(values)
        values.resize((filled + len(block), len(numbers)), refcheck=False)
        values[filled:] = block
    return text, values


def _not_a_number(table: TableFile, cell: str, row: str, position: int) -> InputError:
    return InputError(
        f"{table.path}: {cell[:40]!r} in row {row!r}, column {table.header[position]!r} is not a finite number; "
        "correct it, or leave the cell empty if the value is missing."
    )
