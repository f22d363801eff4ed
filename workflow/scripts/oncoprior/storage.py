"""Files that pass between stages (versioned Parquet) and files for people (TSV)."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from oncoprior.errors import InputError

FORMAT_VERSION = 1
PathLike = str | os.PathLike[str]

_METADATA_KEY = b"oncoprior"
_MATRIX_ROWS = 128  # Small batches keep Parquet's buffers far below the size of a matrix.
# Spreadsheets run a cell that starts like this, unless it is a plain number.
_FORMULA = re.compile(r"[=+\-@\t\r](?![\d.]+$)")


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{os.getpid()}.{target.name}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def sha256(path: PathLike) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_version(version: int, path: PathLike, newest: int) -> None:
    if version > newest:
        raise InputError(f"{path} has format version {version}, from a newer oncoprior; upgrade to open it.")


def write_parquet(table: pd.DataFrame | pa.Table, path: PathLike, **details: Any) -> None:
    """Write a table without its index. `details` must be JSON values, and come back from `read_details`."""
    if isinstance(table, pd.DataFrame):
        table = pa.Table.from_pandas(table, preserve_index=False)
    with _writer(path, table.schema, details) as writer:
        writer.write_table(table)


@contextmanager
def _writer(path: PathLike, schema: pa.Schema, details: dict[str, Any], **options: Any) -> Iterator[pq.ParquetWriter]:
    metadata = {_METADATA_KEY: json.dumps({"format_version": FORMAT_VERSION, **details})}
    with atomic(path) as scratch, pq.ParquetWriter(scratch, schema.with_metadata(metadata), **options) as writer:
        yield writer


def read_details(path: PathLike) -> dict[str, Any]:
    metadata = pq.read_schema(path).metadata or {}
    if _METADATA_KEY not in metadata:
        raise InputError(f"{path} was not written by oncoprior; give a file from a study's results folder.")
    details: dict[str, Any] = json.loads(metadata[_METADATA_KEY])
    check_version(details["format_version"], path, FORMAT_VERSION)
    return details


def read_arrow(path: PathLike) -> tuple[pa.Table, dict[str, Any]]:
    details = read_details(path)
    with pq.ParquetFile(path) as file:
        return file.read(), details


def read_parquet(path: PathLike) -> pd.DataFrame:
    return read_arrow(path)[0].to_pandas()


def read_by_sample(path: PathLike) -> pd.DataFrame:
    """A table that was written with `samples=` among its details, indexed by them."""
    table, details = read_arrow(path)
    return table.to_pandas().set_axis(pd.Index(details["samples"], name="sample"))


def write_matrix(matrix: pd.DataFrame, path: PathLike, **details: Any) -> None:
    """Write samples x features as one list column, since Parquet is slow with 20,000 columns."""
    values, details = matrix.to_numpy(np.float32), {"features": list(matrix.columns), **details}
    schema = pa.schema({"sample": pa.array(list(matrix.index)).type, "values": pa.list_(pa.float32(), values.shape[1])})
    # A dictionary shrinks copy number twentyfold, but only slows expression down.
    few_values = len(np.unique(values[:1])) < 256
    with _writer(path, schema, details, use_dictionary=few_values, write_statistics=False) as writer:
        for start in range(0, len(values), _MATRIX_ROWS):
            rows = slice(start, start + _MATRIX_ROWS)
            lists = pa.FixedSizeListArray.from_arrays(pa.array(values[rows].ravel()), values.shape[1])
            writer.write_table(pa.table([list(matrix.index[rows]), lists], schema=schema))


def read_matrix(path: PathLike) -> pd.DataFrame:
    features = read_details(path)["features"]
    with pq.ParquetFile(path) as file:
        values = np.empty((file.metadata.num_rows, len(features)), np.float32)
        samples: list[str] = []
        for batch in file.iter_batches(batch_size=_MATRIX_ROWS):
            block = batch["values"].flatten().to_numpy().reshape(len(batch), -1)
            values[len(samples) : len(samples) + len(batch)] = block
            samples += batch["sample"].to_pylist()
    return pd.DataFrame(values, index=pd.Index(samples, name="sample"), columns=features, copy=False)


def as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def write_delimited(table: pd.DataFrame, target: Path | TextIO, separator: str) -> None:
    """Write a table for people. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    table = table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        table[column] = table[column].map(as_text)
    table.rename(columns=as_text).to_csv(target, sep=separator, index=False, float_format="%.6g")


def write_tsv(table: pd.DataFrame, path: PathLike) -> None:
    with atomic(path) as scratch:
        write_delimited(table, scratch, "\t")


def tagged(table: pd.DataFrame, **tags: Any) -> pd.DataFrame:
    """`table` with leading columns that say what it belongs to, so that tables of a kind can be stacked."""
    return pd.DataFrame(tags, table.index).join(table)
