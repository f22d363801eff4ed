"""What a page is made of. Every string is plain text: only the template writes markup."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd


@dataclass
class Chart:
    name: str  # its path under the figures folder, made of task and model names only
    title: str
    caption: str
    svg: bytes
    data: pd.DataFrame
    wide: bool


class Cell(NamedTuple):
    text: str
    aside: str  # a second, fainter line


@dataclass
class Table:
    title: str
    caption: str
    cells: pd.DataFrame  # of strings or cells
    text_columns: Sequence[int] = (0,)  # the others hold numbers
    wide: bool = True


@dataclass
class Paragraph:
    text: str


@dataclass
class Section:
    title: str
    blocks: Sequence["Block"]
    folded: bool = False
    anchor: str = ""


class Gaps(NamedTuple):
    """What a failed run left undone, and why, in sentences."""

    missing: list[str]
    causes: list[str]


Block = Chart | Table | Paragraph | Section


def section(title: str, blocks: Iterable[Block], folded: bool = False, anchor: str = "") -> list[Section]:
    """The section, or nothing if it would be empty."""
    held = list(blocks)
    return [Section(title, held, folded, anchor)] if held else []


def charts_in(blocks: Iterable[Block]) -> Iterator[Chart]:
    for block in blocks:
        if isinstance(block, Section):
            yield from charts_in(block.blocks)
        elif isinstance(block, Chart):
            yield block
