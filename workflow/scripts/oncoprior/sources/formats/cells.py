"""Tables within a provider's file, which may have other lines above, below or between the header and the data."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from oncoprior.errors import InputError
from oncoprior.sources.annotations import not_samples
from oncoprior.sources.layout import Rows, is_comment
from oncoprior.sources.matrix import Labels, read_numbers, word_columns
from oncoprior.sources.table_file import TableFile
from oncoprior.sources.text import open_lines

_PREVIEW_CELLS = 20_000


class Section(NamedTuple):
    table: TableFile
    above: Rows  # the rows above the header
    between: Rows  # those between the header and the data


def separator_of(line: str) -> str:
    """A provider's tab, or what a spreadsheet has put in its place."""
    return "\t" if "\t" in line else min(";,", key=lambda mark: line.find(mark) if mark in line else len(line))


def split_line(line: str, separator: str = "") -> list[str]:
    """The cells of one line. A stray quote cannot reach the next."""
    separator = separator or separator_of(line)
    cells = next(csv.reader([line], delimiter=separator)) if '"' in line else line.split(separator)
    return [cell.strip() for cell in cells]


def without_padding(cells: Iterable[str]) -> list[str]:
    """Without the empty cells by which a spreadsheet makes all rows equally long."""
    kept = list(cells)
    while kept and not kept[-1]:
        kept.pop()
    return kept


def find_section(path: Path, is_header: Callable[[list[str]], bool], wanted: str, skip: int = 0) -> Section:
    """The table under the first row that `is_header`, whose data begin `skip` rows further down."""
    above: list[str] = []
    with open_lines(path) as lines:
        for line in lines:
            if is_header(split_line(line)):
                break
            above.append(line)
        else:
            raise InputError(f"{path} has no {wanted}; fetch the file again, as it seems to be cut short.")
        separator = separator_of(line)
        header = split_line(line, separator)
        rows = _filled(lines, separator)
        between = list(islice(rows, skip))
        top = [row for _, row in islice(rows, max(12, min(200, _PREVIEW_CELLS // len(header))))]
    preview = [row for row in top if len(row) == len(header) and not is_comment(row[0])]
    body = len(above) + 1 + (between[-1][0] if between else 0)
    table = TableFile(path, header, preview, separator, len(above), body)
    return Section(table, [row for _, row in _filled(above, separator)], [row for _, row in between])


def _filled(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    rows = enumerate((split_line(line, separator) for line in lines), 1)
    return ((number, row) for number, row in rows if any(row))


def sample_columns(table: TableFile, first: int) -> list[int]:
    """From `first` on, the titled columns of numbers, without the totals and statistics that people add."""
    others = word_columns(table) | not_samples(table.header)
    return [position for position in range(first, len(others)) if table.header[position] and not others[position]]


def read_rows(table: TableFile, labels: Sequence[int | None], numbers: Sequence[int]) -> tuple[Labels, np.ndarray]:
    """The `labels` columns as text and the `numbers`, without the blank rows and comments that a spreadsheet pads."""
    if not numbers:
        raise InputError(f"{table.path} has no sample with values; give a file that has some.")
    text, values = read_numbers(table, list(dict.fromkeys(p for p in labels if p is not None)), list(numbers))
    empty = np.flatnonzero(np.isnan(np.fmax.reduce(values, axis=1)))
    if blank := [row for row in empty if all(column[row][:1] in "#!" for column in text.values())]:
        kept = np.delete(np.arange(len(values)), blank)
        text, values = {position: pick(column, kept) for position, column in text.items()}, values[kept]
    if not len(values):
        raise InputError(f"{table.path} has a header but no rows; give a file that has some.")
    return text, values


def pick(labels: Sequence[str], rows: np.ndarray) -> list[str]:
    picked: list[str] = np.array(labels, object)[rows].tolist()
    return picked
