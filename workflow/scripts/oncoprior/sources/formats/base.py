"""What a format is shown, and what it hands over."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from oncoprior.audit import Step
from oncoprior.sources.formats.platform import Platform
from oncoprior.sources.gene_names import GeneNames
from oncoprior.sources.table_file import TableFile, Types
from oncoprior.sources.text import magic, open_lines

FORMAT = "format"  # the step that announces what was recognised
LARGEST_LOG = 50  # no log2 of a count or an intensity is larger
_TOP_LINES = 60
_TOP_CHARACTERS = 1 << 17


class Source:
    """A file whose signature is wanted. Each view of it is read once, however many formats look."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def lines(self) -> list[str]:
        """The first lines that hold anything."""
        if magic(self.path).startswith(b"PAR1"):
            return []
        with open_lines(self.path) as text:
            lines = text.read(_TOP_CHARACTERS).split("\n", _TOP_LINES)[:_TOP_LINES]
        return [line.strip() for line in lines if line.strip(' \t,;"')]

    @cached_property
    def table(self) -> TableFile:
        return TableFile.open(self.path)

    def has(self, *columns: str) -> bool:
        return all(self.table.find(column) is not None for column in columns)

    def has_any(self, *columns: str) -> bool:
        return self.table.find(*columns) is not None

    def starts(self, *marks: str) -> bool:
        """Whether one of the first lines starts with one of `marks`, in quotes or not."""
        return any(line.lstrip('"').startswith(marks) for line in self.lines)


@dataclass(frozen=True)
class Request:
    """What the user, or a saved model, asks of a format."""

    names: GeneNames
    scale: str = "auto"
    ids: str = "auto"
    prefer: str = "auto"  # the scale to take from a file that has several, where `scale` is not set
    probes: Path | None = None
    sheet: pd.DataFrame | None = None  # the cohort's, which may say whose each file of a folder is
    features: Sequence[str] | None = None  # a saved model's columns

    @cached_property
    def platform(self) -> Platform | None:
        return Platform.read(self.probes) if self.probes else None


@dataclass
class Measurements:
    """Genes x samples as float32, with the ids and the scale that the format declares."""

    path: Path
    values: np.ndarray
    samples: list[str]
    symbol: list[str] | None = None
    entrez: list[str] | None = None
    ensembl: list[str] | None = None
    scale: str = "auto"
    steps: list[Step] = field(default_factory=list)


@dataclass(frozen=True)
class Sheet(TableFile):
    """A sample sheet that a format has put together. Its first column holds the ids."""

    columns: tuple[pa.Array, ...] = ()
    steps: tuple[Step, ...] = ()

    def read(self, types: Types) -> pa.Table:
        return pa.table({str(position): self.columns[position].cast(kind) for position, kind in types.items()})


def sheet_of(path: Path, columns: Iterable[tuple[str, Iterable[str]]], *steps: Step, separator: str = "\t") -> Sheet:
    """`separator` is the file's, which tells its decimal mark."""
    titles, cells = zip(*columns, strict=True)
    arrays = tuple(pa.array(list(column), pa.string()) for column in cells)
    return Sheet(path, list(titles), [], separator, columns=arrays, steps=steps)


class Format(NamedTuple):
    name: str  # as it reads after "is"
    recognise: Callable[[Source], bool]
    read: Callable[[Source, Request], Measurements] | None = None
    sheet: Callable[[Source], Sheet] | None = None
    kinds: tuple[str, ...] = ()  # the kinds of table that it can be, the usual one first; none for any
    # Reads several files as one table, given the sample that each holds. None where a folder of them makes no table.
    gather: Callable[[Path, dict[str, Source], Request], Measurements] | None = None


def note(reason: str) -> Step:
    """A choice that a format made, for the audit."""
    return Step(FORMAT, "", None, None, reason)
