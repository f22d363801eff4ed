"""What a cell means: missing, a number in some spelling, or text."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from oncoprior.errors import InputError

_TCGA_GAPS = ["Not Available", "Not Applicable", "Not Evaluated", "Unknown", "Discrepancy", "Completed", "Pending"]
MISSING = [
    "",
    "NA",
    "N/A",
    "n/a",
    "NaN",
    "nan",
    "NULL",
    "null",
    "#N/A",
    "<NA>",
    "\\N",
    "?",
    *map("[{}]".format, _TCGA_GAPS),
]
# Among words these can be real values: METABRIC writes a negative receptor as "-".
MISSING_NUMBER = [*MISSING, "-", "--", ".", "None", "na", "NAN", "\u2013", "\u2014"]

_NUMBER = r"^[+-]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?$"
_PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def key(name: str) -> str:
    """A column name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold())


def fold(text: str) -> str:
    """Text without the differences that typing makes: case, spacing, a final full stop and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def is_total(label: str) -> bool:
    """Whether a row or column is a spreadsheet's sum."""
    return label.casefold().rstrip(":") in ("total", "totals", "grand total")


def few(names: Iterable[object], count: int = 3) -> str:
    """Some names for a one-line message."""
    return ", ".join(repr(str(name)[:40]) for name in islice(names, count)) or "none"


def trimmed(cells: pa.Array) -> pa.Array:
    return pc.utf8_trim(cells, " \t\r\n\xa0\u200b\ufeff")


def is_missing(cells: pa.Array, words: list[str] = MISSING_NUMBER) -> np.ndarray:
    return pc.is_in(cells, pa.array(words, cells.type)).to_numpy(zero_copy_only=False)


def looks_numeric(cells: pa.Array) -> np.ndarray:
    return matches(_ungrouped(cells), _NUMBER)


def decimal_mark(cells: pa.Array, separator: str, where: str) -> str:
    """Whether the numbers among `cells` have a decimal point or comma; the other mark groups thousands."""
    cells = _ungrouped(cells)
    cells = cells.filter(matches(cells, _NUMBER))
    marked = {mark: cells.filter(pc.match_substring(cells, mark)) for mark in ".,"}
    for mark, other in (".,", ",."):
        grouped = matches(marked[mark], _grouped(mark))
        if not grouped.all():
            several = matches(marked[mark], rf"\{mark}.*\{mark}").any()
            return other if several else mark
    for mark, other in (".,", ",."):
        if matches(marked[mark], rf"\{mark}.*[.,]").any():
            return other
    # Only forms such as 1,234 are left. The separator tells which mark is usual, and the other is decimal too if
    # nearly all of many numbers have it. Beside whole numbers in the hundreds, either may well group thousands.
    usual, unusual = ",." if separator == ";" else ".,"
    mark = unusual if len(marked[unusual]) else usual
    if not len(marked[mark]):
        return "."
    expected = mark == usual or (not len(marked[usual]) and len(marked[mark]) >= max(20, 0.9 * len(cells)))
    if not separator or (expected and not matches(cells, r"^[1-9]\d\d$").any()):
        return mark
    raise InputError(
        f"{where}: {marked[mark][0].as_py()!r} could be a decimal or have a thousands separator; "
        "save the numbers without grouping, and with more or fewer than three decimals."
    )


def with_points(cells: pa.Array, mark: str) -> pa.Array:
    """Numbers spelled with a decimal point and no grouping. Whatever else is in `cells` becomes null."""
    other = "," if mark == "." else "."
    cells = _ungrouped(cells)
    cells = pc.if_else(matches(cells, _grouped(other)), pc.replace_substring(cells, other, ""), cells)
    # A lone point among decimal commas, or the reverse, can only be decimal once grouping is ruled out.
    cells = pc.replace_substring(cells, ",", ".")
    return pc.if_else(matches(cells, _PLAIN), cells, None)


def _grouped(mark: str) -> str:
    other = "," if mark == "." else "."
    return rf"^[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{other}\d+)?$"


def _ungrouped(cells: pa.Array) -> pa.Array:
    """Without typographic minus signs, or spaces and apostrophes between thousands."""
    if not matches(cells, r"\x{2212}|\d[ '\x{a0}\x{202f}\x{2019}]\d").any():
        return cells
    cells = pc.replace_substring(cells, "\u2212", "-")
    spaced = matches(cells, r"^[+-]?\d{1,3}([ '\x{a0}\x{202f}\x{2019}]\d{3})+([.,]\d+)?$")
    return pc.if_else(spaced, pc.replace_substring_regex(cells, r"[^\d.,+-]", ""), cells)


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)
