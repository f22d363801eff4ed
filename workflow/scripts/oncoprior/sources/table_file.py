"""The one place where a file, however it was saved, becomes a table."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from oncoprior.errors import InputError
from oncoprior.sources.cells import few, key
from oncoprior.sources.layout import Rows, find_layout, is_comment
from oncoprior.sources.text import magic, open_utf8, reading
from oncoprior.storage import PathLike

MAX_COLUMNS = 250_000
MAX_LINE_BYTES = 16 << 20

_PREVIEW_LINES = 200
_PREVIEW_BYTES = 1 << 20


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
        if magic(path).startswith(b"PAR1"):
            with reading(path), pq.ParquetFile(path) as file:
                order = _parquet_order(file.schema_arrow)
                top = next(file.iter_batches(batch_size=20), pa.RecordBatch.from_pylist([], file.schema_arrow))
                columns = [top.column(position).to_pylist() for position in order]
            names = [top.schema.names[position] for position in order]
            header = ["" if name.startswith("__index_level_") else name.strip() for name in names]
            rows = [["" if cell is None else str(cell).strip() for cell in row] for row in zip(*columns, strict=True)]
            return cls(Path(path), header, rows)
        with reading(path):
            layout = find_layout(_first_lines(path), quoted)
        if layout is None:
            raise InputError(f"{path} holds no table; give a file with a header row and data below it.")
        header, *rows = layout.rows
        if len(header) > MAX_COLUMNS:
            raise InputError(f"{path} has {len(header):,} columns, over the limit of {MAX_COLUMNS:,}; select fewer.")
        return cls(Path(path), header, rows, layout.separator, layout.start, layout.body, quoted)

    def without_header(self) -> Self:
        """The same table, with its first row taken as data."""
        if not self.separator:
            return self
        return replace(self, header=[""] * len(self.header), preview=[self.header, *self.preview], body=self.start)

    def find(self, *names: str) -> int | None:
        """The position of the first of `names` that is a column, whatever its case and punctuation."""
        keys = [key(name) for name in self.header]
        return next((keys.index(key(name)) for name in names if key(name) in keys), None)

    def require(self, *names: str) -> int:
        position = self.find(*names)
        if position is None:
            raise InputError(
                f"{self.path} has no column {names[0]!r} (it has {few(self.header, 5)}); check the file and its format."
            )
        return position

    def text(self, positions: Iterable[int] | None = None) -> list[pa.Array]:
        """Columns as trimmed text, without the rows that are empty in all of them."""
        wanted = list(range(len(self.header)) if positions is None else positions)
        batches = list(self.batches(dict.fromkeys(wanted, pa.string())))
        columns = [
            pc.utf8_trim_whitespace(
                pa.chunked_array([batch[str(position)] for batch in batches], pa.string()).fill_null("")
            ).combine_chunks()
            for position in wanted
        ]
        filled = sum(pc.binary_length(column).to_numpy() > 0 for column in columns)
        kept = filled > 0
        if wanted[0] == 0:
            kept &= ~((filled == 1) & pc.starts_with(columns[0], "#").to_numpy(zero_copy_only=False))
        return columns if kept.all() else [column.filter(kept) for column in columns]

    def batches(
        self, types: dict[int, pa.DataType], missing: Sequence[str] = (), decimal: str = "."
    ) -> Iterator[pa.RecordBatch]:
        """Stream the columns in `types`, each named by its position."""
        schema = pa.schema({str(position): kind for position, kind in types.items()})
        if not self.preview:
            return
        if not self.separator:
            with reading(self.path), pq.ParquetFile(self.path) as file:
                order = _parquet_order(file.schema_arrow)
                for batch in file.iter_batches(batch_size=max(1024, 20_000_000 // len(order))):
                    columns = [batch.column(order[position]).cast(kind, safe=False) for position, kind in types.items()]
                    yield pa.RecordBatch.from_arrays(columns, schema=schema)
            return
        ragged: list[arrow_csv.InvalidRow] = []

        def skip_notes(row: arrow_csv.InvalidRow) -> str:
            if is_comment(row.text) or not row.text.strip(f" \t\x1a{self.separator}"):
                return "skip"
            ragged.append(row)
            return "error"

        line_bytes = sum(map(len, self.preview[0])) + len(self.header)
        read = arrow_csv.ReadOptions(
            column_names=[str(position) for position in range(len(self.header))],
            skip_rows=self.body,
            block_size=min(max(1 << 20, 256 * line_bytes), 2 * MAX_LINE_BYTES),
            use_threads=False,
        )
        parse = arrow_csv.ParseOptions(
            delimiter=self.separator,
            quote_char='"' if self.quoted else False,
            newlines_in_values=self.quoted,
            invalid_row_handler=skip_notes,
        )
        convert = arrow_csv.ConvertOptions(
            column_types=schema, include_columns=schema.names, null_values=list(missing), decimal_point=decimal
        )
        with open_utf8(self.path) as stream:
            try:
                yield from arrow_csv.open_csv(stream, read, parse, convert)
            except pa.ArrowInvalid as error:
                if not ragged:
                    raise
                row = ragged[0]
                raise InputError(
                    f"{self.path}: the row that starts {row.text[:30]!r} has {row.actual_columns} cells where the "
                    f"others have {row.expected_columns}; mend or remove it, or fetch the file again if it is cut short."
                ) from error


def _first_lines(path: PathLike) -> list[str]:
    lines: list[str] = []
    rows = size = 0
    with open_utf8(path) as stream:
        text = io.TextIOWrapper(stream, "utf-8")
        while rows < _PREVIEW_LINES and (size < _PREVIEW_BYTES or rows < 8) and (line := text.readline(MAX_LINE_BYTES)):
            if len(line) == MAX_LINE_BYTES:
                raise InputError(
                    f"{path} has a line of over {MAX_LINE_BYTES >> 20} MB; give a table with fewer columns."
                )
            # Excel's own note on the separator.
            lines.append("\n" if not lines and line.startswith("sep=") else line)
            rows += bool(line.strip()) and not is_comment(line)
            size += len(line)
    return lines


def _parquet_order(schema: pa.Schema) -> list[int]:
    """Column positions with pandas' index first, as it would be in a text file."""
    index = [name for name in (schema.pandas_metadata or {}).get("index_columns", []) if isinstance(name, str)]
    names = schema.names
    return sorted(range(len(names)), key=lambda position: names[position] not in index)
