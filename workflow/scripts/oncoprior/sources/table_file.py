"""The one place where a file, however it was saved, becomes a table."""

import fnmatch
import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from oncoprior.audit import READ_AS, Step
from oncoprior.errors import InputError
from oncoprior.sources.cells import few, key, trimmed
from oncoprior.sources.layout import Rows, find_layout, is_comment
from oncoprior.sources.text import magic, open_utf8, reading, sheet_names
from oncoprior.sources.workbook import split_sheet
from oncoprior.storage import PathLike

MAX_COLUMNS = 250_000
MAX_LINE_BYTES = 16 << 20

_PREVIEW_LINES = 200
_PREVIEW_BYTES = 1 << 18
_BLOCK_BYTES = 2 << 20
_MOST_LINES_IN_CELL = 1000
_MOST_THREADS = 4

T = TypeVar("T")
Block: TypeAlias = bytearray | pa.RecordBatch
Types = dict[int, pa.DataType]


@dataclass(frozen=True)
class TableFile:
    """A table whose top has been looked at. Columns are known by position, since names repeat or are empty."""

    path: Path
    header: list[str]
    preview: Rows
    separator: str = ""  # none for Parquet
    start: int = 0  # lines above the header
    body: int = 0  # lines above the data
    quoted: bool = True

    @classmethod
    def open(cls, path: PathLike, quoted: bool = True) -> Self:
        # Every message about a workbook of several sheets then names the one that was read.
        if len(sheets := sheet_names(path)) > 1:
            path = f"{split_sheet(path)[0]}#{sheets[0]}"
        if magic(path).startswith(b"PAR1"):
            return cls(Path(path), *_parquet_top(path))
        with reading(path):
            lines = _first_lines(path)
            # A provider's file has no quoting until R or a spreadsheet saves it again.
            quoted = quoted or any(line.startswith('"') for line in lines[:2])
            layout = find_layout(lines, quoted)
        if layout is None:
            raise InputError(f"{path} holds no table; give a file with a header row and data below it.")
        header, *rows = layout.rows
        if len(header) > MAX_COLUMNS:
            raise InputError(f"{path} has {len(header):,} columns, over the limit of {MAX_COLUMNS:,}; select fewer.")
        return cls(Path(path), header, rows, layout.separator, layout.start, layout.body, quoted)

    def matching(self, columns: str | Sequence[str], required: bool = True) -> dict[int, str]:
        """The columns of a list or a glob, in any case. A glob's fixed prefix and suffix are cut from their names."""
        if not isinstance(columns, str):
            return {self.require(name): name for name in columns}
        fixed = re.split(r"[*?]|\[.+?\]", columns)
        start, end = (len(fixed[0]), len(fixed[-1])) if len(fixed) > 1 else (0, 0)
        matches = re.compile(fnmatch.translate(columns), re.IGNORECASE).match
        found = {p: name[start : len(name) - end] for p, name in enumerate(self.header) if matches(name)}
        if required and not found:
            raise InputError(f"No column of {self.path} matches {columns!r}; its last are {few(self.header[-3:])}.")
        return found

    def without_header(self) -> Self:
        """The same table, with its first row taken as data."""
        if not self.separator:
            return self
        return replace(self, header=[""] * len(self.header), preview=[self.header, *self.preview], body=self.start)

    def find(self, *names: str) -> int | None:
        """The position of the first of `names` that is a column, whatever its case and punctuation."""
        return next((self.keys.index(key(name)) for name in names if key(name) in self.keys), None)

    @cached_property
    def keys(self) -> list[str]:
        return [key(name) for name in self.header]

    def require(self, *names: str) -> int:
        position = self.find(*names)
        if position is None:
            raise InputError(
                f"{self.path} has no column {names[0]!r} (it has {few(self.header, 5)}); check the file and its format."
            )
        return position

    def estimate_rows(self) -> float:
        """From the size of the file and of its first rows. Too low for a compressed file."""
        if not self.separator:
            return float(pq.read_metadata(self.path).num_rows)
        longest = max((sum(map(len, row)) + len(row) for row in self.preview), default=1)
        return split_sheet(self.path)[0].stat().st_size / longest

    def text(self, positions: Iterable[int] | None = None) -> list[pa.Array]:
        """Columns as trimmed text, without comments and the rows that are empty in all of them."""
        wanted = list(range(len(self.header)) if positions is None else positions)
        table = self.read(dict.fromkeys(wanted, pa.string()))
        columns = [trimmed(table[str(position)].combine_chunks()) for position in wanted]
        filled = np.sum([pc.binary_length(column).to_numpy() > 0 for column in columns], axis=0)
        kept = filled > 0
        if wanted[0] == 0:
            kept &= ~((filled == 1) & pc.starts_with(columns[0], "#").to_numpy(zero_copy_only=False))
        return columns if kept.all() else [column.filter(kept) for column in columns]

    def frame(self, positions: Mapping[str, int | None]) -> pd.DataFrame:
        """As `text`, under the caller's names. A name without a position is left out."""
        present = {name: position for name, position in positions.items() if position is not None}
        return pa.table(self.text(present.values()), names=list(present)).to_pandas()

    def read(self, types: Types) -> pa.Table:
        """The columns in `types`, each named by its position."""
        parts = list(self.map_blocks(lambda block: self.parse(block, types)))
        return pa.concat_tables(parts) if parts else _schema(types).empty_table()

    def map_blocks(self, parse: Callable[[Block], T]) -> Iterator[T]:
        """Parse blocks in order while the next are read and unpacked, on as many threads as the job may use."""
        threads = min(pa.cpu_count(), _MOST_THREADS)
        with reading(self.path), ThreadPoolExecutor(threads) as pool:
            if threads == 1:
                yield from map(parse, self._blocks())
                return
            pending: deque[Future[T]] = deque()
            for block in self._blocks():
                pending.append(pool.submit(parse, block))
                if len(pending) == threads:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)

    def _blocks(self) -> Iterator[Block]:
        """The rows below the header in pieces: whole lines that end with a line feed, or Parquet's columns."""
        if not self.separator:
            with pq.ParquetFile(self.path) as file:
                order = _parquet_order(file.schema_arrow)
                for batch in file.iter_batches(batch_size=max(1024, 20_000_000 // len(order)), use_threads=False):
                    yield batch.select(order)
            return
        # Arrow builds an array for every column of every block, so a wide table needs larger blocks.
        block_bytes = _BLOCK_BYTES * min(1 + len(self.header) // 500, 32)
        with open_utf8(self.path) as stream:
            for _ in range(self.body):
                _skip_line(stream)
            while size := stream.readinto(block := bytearray(block_bytes)):
                block[size:] = stream.readline()
                # A quoted cell may hold line ends.
                quotes = np.count_nonzero(np.frombuffer(block, np.uint8) == ord('"')) if self.quoted else 0
                for _ in range(_MOST_LINES_IN_CELL):
                    if not quotes % 2 or not (line := stream.readline()):
                        break
                    block += line
                    quotes += line.count(b'"')
                if not block.endswith(b"\n"):
                    block += b"\n"
                yield block

    def parse(self, block: Block, types: Types, missing: Sequence[str] = (), decimal: str = ".") -> pa.Table:
        """The columns in `types` of one block. Raises ArrowInvalid for a cell that does not fit its type."""
        schema = _schema(types)
        if not isinstance(block, bytearray):
            return pa.table([_cast(block.column(position), kind) for position, kind in types.items()], schema=schema)
        quoted = self.quoted and b'"' in block
        ragged: list[arrow_csv.InvalidRow] = []

        def skip_notes(row: arrow_csv.InvalidRow) -> str:
            if not is_comment(row.text) and row.text.strip(f" \t\x1a{self.separator}"):
                ragged.append(row)
            return "skip"

        table = arrow_csv.read_csv(
            pa.py_buffer(block),
            arrow_csv.ReadOptions(
                column_names=list(map(str, range(len(self.header)))), block_size=len(block) + 1, use_threads=False
            ),
            arrow_csv.ParseOptions(
                delimiter=self.separator,
                quote_char='"' if quoted else False,
                invalid_row_handler=skip_notes,
            ),
            arrow_csv.ConvertOptions(
                column_types=schema, include_columns=schema.names, null_values=list(missing), decimal_point=decimal
            ),
        )
        if quoted and table.num_rows < block.count(b"\n"):
            self._check_quotes(block)
        if ragged:
            row = ragged[0]
            raise InputError(
                f"{self.path}: the row that starts {row.text[:30]!r} has {row.actual_columns} cells where the others "
                f"have {row.expected_columns}; mend or remove it, or fetch the file again if it is cut short."
            )
        return table

    def _check_quotes(self, block: bytearray) -> None:
        """A quote that opens a cell and never closes it would silently swallow the rows below."""
        edge = re.escape(self.separator) + r"\r\n"
        for cell in re.finditer(rf'"(?<![^{edge}]")[^"]*(?:""[^"]*)*(" *[{edge}])?'.encode(), block):
            if not cell[1] and b"\n" in cell[0]:
                start = cell[0].splitlines()[0].decode()[:30]
                raise InputError(
                    f"{self.path}: the cell that starts {start!r} has no closing quote; add or remove one."
                )


def sheet_steps(path: PathLike) -> list[Step]:
    """The record of which sheet of a workbook is read, where there is a choice."""
    if Path(path).is_dir() or len(sheets := sheet_names(path)) < 2:
        return []
    other = f"{split_sheet(path)[0].name}#{sheets[1]}"
    reason = f"{sheets[0]}, and not {few(sheets[1:], 8)}; to read another, name it as in {other}"
    return [Step(READ_AS, "", None, None, reason, subject="sheet")]


def _schema(types: Types) -> pa.Schema:
    return pa.schema({str(position): kind for position, kind in types.items()})


def _cast(column: pa.Array, kind: pa.DataType) -> pa.Array:
    if pa.types.is_floating(kind):
        return column.cast(kind, safe=False)
    return column.cast(pa.string()).fill_null("").cast(kind)


def _skip_line(stream: io.BufferedReader) -> None:
    """Pass one line, whichever way it ends."""
    while ahead := stream.peek(1):
        end = re.search(rb"[\r\n]", ahead)
        passed = stream.read(end.end() if end else len(ahead))
        if end:
            stream.read(passed.endswith(b"\r") and stream.peek(1).startswith(b"\n"))
            return


def _first_lines(path: PathLike) -> list[str]:
    lines: list[str] = []
    rows = size = 0
    with open_utf8(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8")
        while (
            rows < _PREVIEW_LINES and (size < _PREVIEW_BYTES or rows < 12) and (line := text.readline(MAX_LINE_BYTES))
        ):
            if len(line) == MAX_LINE_BYTES:
                raise InputError(
                    f"{path} has a line of over {MAX_LINE_BYTES >> 20} MB; give a table with fewer columns."
                )
            # Excel's own note on the separator.
            lines.append("\n" if not lines and line.startswith("sep=") else line)
            rows += bool(line.strip()) and not is_comment(line)
            size += len(line)
    return lines


def _parquet_top(path: PathLike) -> tuple[list[str], Rows]:
    with reading(path), pq.ParquetFile(path) as file:
        schema = file.schema_arrow
        if not len(schema):
            raise InputError(f"{path} holds no table; give a file with named columns.")
        top = next(file.iter_batches(batch_size=12, use_threads=False), None) or schema.empty_table()
        top = top.select(_parquet_order(schema))
    header = ["" if name.startswith("__index_level_") else name.strip() for name in top.column_names]
    rows = zip(*(column.to_pylist() for column in top.columns), strict=True)
    return header, [["" if cell is None else str(cell).strip() for cell in row] for row in rows]


def _parquet_order(schema: pa.Schema) -> list[int]:
    """Column positions with pandas' index first, as it would be in a text file."""
    index = [name for name in (schema.pandas_metadata or {}).get("index_columns", []) if isinstance(name, str)]
    names = schema.names
    return sorted(range(len(names)), key=lambda position: names[position] not in index)
