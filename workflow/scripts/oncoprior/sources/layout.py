"""Where a text table starts, and what separates its cells."""

import csv
import re
from collections import Counter
from typing import NamedTuple

Rows = list[list[str]]

# In order of precedence: decimal commas make a semicolon file look comma-separated too.
_SEPARATORS = "\t;,| "
_NUMBER = re.compile(r"[+-]?[\d.,]+([eE][+-]?\d+)?")


class Layout(NamedTuple):
    separator: str
    start: int  # lines above the first row
    body: int  # lines above the second row
    rows: Rows  # the first rows, trimmed


def is_comment(line: str) -> bool:
    return line.lstrip('" ').startswith(("#", "!", "```"))


def split_lines(lines: list[str], separator: str, quoted: bool = True) -> tuple[Rows, list[int]]:
    """Trimmed cells, and the number of lines that have been used up by the end of each row."""
    reader = csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    rows, ends = [], []
    for row in reader:
        rows.append([cell.strip() for cell in row])
        ends.append(reader.line_num)
    return rows, ends


def find_layout(lines: list[str], quoted: bool = True) -> Layout | None:
    """The layout of a table that starts with `lines`, or None if they hold no rows."""
    separator, width = _separator([line for line in lines if line.strip() and not is_comment(line)], quoted)
    rows, ends = split_lines(lines, separator, quoted)
    filled = [number for number, row in enumerate(rows) if any(row)]
    content = [number for number in filled if not is_comment(rows[number][0])]
    full = [number for number in content if len(rows[number]) == width]
    if not full:
        return None
    first = next((number for number in full if not _is_title(rows[number])), full[0])
    below = [rows[number] for number in full if number >= first]
    # A banner over groups of columns leaves gaps that the real header below it fills.
    if len(below) > 2 and 2 * below[0][1:].count("") >= width - 1 > 0 and all(below[1][1:]) and _is_header(below[1:]):
        first, below = full[full.index(first) + 1], below[1:]
    above = [number for number in filled if number < first]
    if above:
        last = rows[above[-1]]
        marked = [number for number in above if len(rows[number]) == width and not _is_title(rows[number])]
        # STRING and BioGRID start their header with "#". cBioPortal has four such lines above its header.
        if marked == above[-1:] and re.match(r"#\w", last[0]):
            first, below = above[-1], [[last[0][1:], *last[1:]], *below]
        # R leaves out the header cell above its row names, and some programs end every data row with a separator.
        elif above[-1] in content and len(last) == width - 1 and all(last) and not _is_header(below):
            padded = ["", *last] if any(row[-1] for row in below) else [*last, ""]
            first, below = above[-1], [padded, *below]
        elif above[-1] in content and len(last) == width + 1 and not last[-1] and all(last[1:-1]):
            first, below = above[-1], [last[:-1], *below]
        # Most rows are short of the header. Reading names the first of them, where skipping would lose the header.
        elif (
            wider := [number for number in above if number in content and len(rows[number]) > width]
        ) and not _is_header(below):
            first = wider[0]
            below = [rows[first], *(row + [""] * (len(rows[first]) - width) for row in below)]
    return Layout(separator, ends[first - 1] if first else 0, ends[first], below)


def _separator(lines: list[str], quoted: bool) -> tuple[str, int]:
    """The separator that gives the most rows one width, and that width."""
    best, best_share = ("\t", 1), 0.0
    for separator in _SEPARATORS:
        if separator in "| " and best_share >= 0.5:
            break
        if 4 * sum(separator in line for line in lines) < max(len(lines), 1):
            continue
        try:
            rows = split_lines(lines, separator, quoted)[0]
        except csv.Error:  # a whole long line in one cell
            continue
        widths = Counter(len(row) for row in reversed(rows))
        width, count = max(((w, n) for w, n in widths.items() if w > 1), key=lambda pair: pair[1], default=(1, 0))
        needed = 0.9 if separator in "| " and len(rows) > 10 else 0.25
        if count / len(rows) > best_share and count / len(rows) >= needed:
            best, best_share = (separator, width), count / len(rows)
    return best


def _is_title(row: list[str]) -> bool:
    """A spreadsheet pads a title with empty cells to the width of the table."""
    filled = sum(map(bool, row))
    return not row[-1] and (filled == 1 or (filled == 2 and not any(row[2:]) and len(row) > 3))


def _is_header(rows: Rows) -> bool:
    """Whether the first row has words where the others have numbers or repeat themselves."""
    first, *others = rows
    if not others or any(_NUMBER.fullmatch(cell) for cell in first):
        return False
    for position, name in enumerate(first[:50]):
        column = [row[position] for row in others]
        if name in column or name == "NA":
            return False
    columns = [[row[position] for row in others] for position in range(1, min(len(first), 50))]
    return any(_NUMBER.fullmatch(column[0]) or 2 * len(set(column)) <= len(column) for column in columns)
