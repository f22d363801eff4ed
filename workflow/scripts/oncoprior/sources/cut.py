"""A few text columns of a block of plain tab-separated rows.

Arrow's reader copies every cell of a row before it picks any. This finds the tabs, and copies only what is wanted.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

_TAB, _LF, _CR = b"\t\n\r"


def cut_columns(block: bytearray, width: int, positions: Iterable[int]) -> list[pa.Array] | None:
    """None unless every line has `width` cells and a bare line feed at its end. Quotes are text like any other."""
    text = np.frombuffer(block, np.uint8)
    stops = np.flatnonzero(text <= _CR)
    line_ends = stops[width - 1 :: width]
    tab_count = np.count_nonzero(text == _TAB)
    if len(stops) % width or (text[line_ends] != _LF).any() or tab_count + len(line_ends) != len(stops):
        return None
    columns = []
    for position in positions:
        # Offsets that alternate between a wanted cell and all that lies before the next.
        offsets = np.empty(2 * len(line_ends), np.int32)
        offsets[::2] = 1 + (stops[position - 1 :: width] if position else np.r_[-1, line_ends[:-1]])
        offsets[1::2] = stops[position::width]
        pieces = pa.Array.from_buffers(pa.string(), len(offsets) - 1, [None, *map(pa.py_buffer, (offsets, block))])
        columns.append(pieces.take(np.arange(0, len(offsets), 2)))
    for column in () if block.isascii() else columns:
        column.validate(full=True)
    return columns
