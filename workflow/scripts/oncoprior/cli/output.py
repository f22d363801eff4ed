"""The file that a command's --output names. Only what a command itself wrote, unchanged since, is ever replaced."""

import csv
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import pandas as pd

from oncoprior.errors import InputError
from oncoprior.sources.workbook import split_sheet
from oncoprior.storage import as_text, atomic, sha256, write_delimited

_NOT_TEXT = (".xlsx", ".xls", ".ods", ".parquet")


@dataclass(frozen=True)
class Output:
    path: Path

    @property
    def separator(self) -> str:
        return "," if re.search(r"\.csv(\.(gz|bz2|xz|zip|zst))?$", self.path.name.lower()) else "\t"

    @property
    def is_stdout(self) -> bool:
        return self.path.is_symlink() and self.path.exists() and os.path.samestat(self.path.stat(), os.fstat(1))

    @property
    def messages(self) -> TextIO:
        """Where the command's remarks go, so that they stay out of its table."""
        return sys.stderr if self.is_stdout else sys.stdout

    def check(self, *inputs: Path | str) -> None:
        """Raise InputError unless the path can be written without loss."""
        path = self.path
        if self._is_stream:
            return
        if path.is_dir():
            raise InputError(f"{path} is a folder; name a file to write, such as {path / 'output.tsv'}.")
        if any(os.path.realpath(path) == os.path.realpath(split_sheet(file)[0]) for file in inputs):
            raise InputError(f"{path} is an input too; choose another output file.")
        if path.is_symlink():
            raise InputError(f"{path} is a link, and will not be replaced; choose another output file.")
        if path.exists() and not self._is_replaceable:
            raise InputError(
                f"{path} exists, and oncoprior has no record of writing it as it is; choose another name, or remove it."
            )
        if path.suffix.lower() in _NOT_TEXT:
            raise InputError(f"The output is text, not {path.suffix}; name it {path.with_suffix('.csv')} instead.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise InputError(f"Cannot write {path}: {folder} is no folder that you may write in; choose another.")

    def write_table(self, table: pd.DataFrame) -> None:
        with self._open() as target:
            write_delimited(table, target, self.separator)

    def write_rows(self, rows: Iterable[Iterable[str]]) -> None:
        """Rows of any lengths, with no header."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator="\n").writerows(map(as_text, row) for row in rows)
        with self._open() as target:
            if isinstance(target, Path):
                target.write_text(text.getvalue(), "utf-8")
            else:
                target.write(text.getvalue())

    @contextmanager
    def _open(self) -> Iterator[Path | TextIO]:
        """A stream to write to, or a scratch file that takes the path's place if the block finishes."""
        self.check()
        if self.is_stdout:
            yield sys.stdout
        elif self._is_stream:
            with self._open_stream() as stream:
                yield stream
        else:
            with atomic(self.path) as scratch:
                yield scratch
            with atomic(self._receipt) as scratch:
                scratch.write_text(sha256(self.path))

    @property
    def _is_stream(self) -> bool:
        return self.is_stdout or self.path.is_fifo() or self.path.is_char_device()

    @property
    def _receipt(self) -> Path:
        return self.path.with_name(f".{self.path.name}.oncoprior")

    @property
    def _is_replaceable(self) -> bool:
        with suppress(FileNotFoundError):
            empty = self.path.stat().st_size == 0
            return self.path.is_file() and (empty or self._receipt.read_bytes() == sha256(self.path).encode())
        return False

    def _open_stream(self) -> TextIO:
        try:
            # A blocking open would wait for ever on a pipe that nobody reads.
            descriptor = os.open(self.path, os.O_WRONLY | os.O_NONBLOCK)
        except OSError as error:
            raise InputError(f"Cannot write to {self.path} ({error.strerror}); start a pipe's reader first.") from None
        os.set_blocking(descriptor, True)
        return os.fdopen(descriptor, "w", encoding="utf-8", newline="")
