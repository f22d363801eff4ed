"""A parser for the common block of a wide matrix: a few labels, and plain numbers.

Arrow's reader builds an array for every column of every block, which is slow with thousands of columns.
This one fills rows in a single pass, and declines any block that has something unusual in it.
"""

import numba
import numpy as np

_LF, _CR, _QUOTE, _PLUS, _MINUS, _ZERO, _A, _E, _N = b'\n\r"+-0aen'
_LOWER = 0x20
_POWERS = 10.0 ** np.arange(64)


def scan_block(
    block: bytearray, separator: str, mark: str, width: int, labels: list[int], numbers: list[int]
) -> tuple[list[list[str]], np.ndarray] | None:
    """The label columns and the rows of numbers, or None. `block` ends with a line feed."""
    slots = np.empty(width, np.int64)
    slots[labels], slots[numbers] = ~np.arange(len(labels)), np.arange(len(numbers))
    text = np.frombuffer(block, np.uint8)
    most_rows = np.count_nonzero(text == _LF)
    values, spans = np.empty((most_rows, len(numbers)), np.float32), np.empty((len(labels), most_rows, 2), np.int64)
    rows = _scan(text, ord(separator), ord(mark), slots, values, spans)
    if rows < 0:
        return None
    return [[block[a:b].decode() for a, b in column] for column in spans[:, :rows].tolist()], values[:rows]


# Nothing is allocated here, and counting references to `text` would take over half of the time.
@numba.njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]
def _scan(text: np.ndarray, separator: int, mark: int, slots: np.ndarray, values: np.ndarray, spans: np.ndarray) -> int:
    # No loop passes a line feed and the text ends with one, so no read is out of bounds.
    # Unsigned positions spare numba's check for negative indices.
    one = np.uint64(1)
    at, row = np.uint64(0), 0
    while at < len(text):
        for column in range(len(slots)):
            slot = slots[column]
            if slot < 0:
                quoted = text[at] == _QUOTE
                at += np.uint64(quoted)
                spans[~slot, row, 0] = at
                while text[at] != _QUOTE and text[at] != _LF and text[at] != _CR and (quoted or text[at] != separator):
                    at += one
                spans[~slot, row, 1] = at
                if quoted != (text[at] == _QUOTE):
                    return -1
                at += np.uint64(quoted)
            else:
                values[row, slot], at = _number(text, at, mark)
            if column < len(slots) - 1:
                if text[at] != separator:
                    return -1
            else:
                at += np.uint64(text[at] == _CR)
                if text[at] != _LF:
                    return -1
            at += one
        row += 1
    return row


@numba.njit(cache=True, inline="always")
def _digits(text: np.ndarray, at: np.uint64, total: float) -> tuple[float, np.uint64]:
    """`total` with the run of digits at `at` appended, and the position after them."""
    run, start = np.uint64(0), at
    while np.uint8(text[at] - _ZERO) < 10:
        run = run * np.uint64(10) + np.uint64(text[at] - _ZERO)
        at += np.uint64(1)
    if at - start > 19:  # too long for 64 bits, unless it starts with zeros
        for position in range(start, at):
            total = total * 10 + (text[position] - _ZERO)
        return total, at
    return total * _POWERS[at - start] + run, at


@numba.njit(cache=True, inline="always")
def _number(text: np.ndarray, start: np.uint64, mark: int) -> tuple[float, np.uint64]:
    """A number and the position after it. Where there is none, NaN and `start`, or the position after NA or NaN."""
    one = np.uint64(1)
    negative = text[start] == _MINUS
    first = start + np.uint64(negative)
    value, at = _digits(text, first, 0.0)
    exponent = 0.0
    if at == first:
        if text[start] == _N - _LOWER and text[start + one] == _A - _LOWER:
            return np.nan, start + np.uint64(2)
        if text[start] | _LOWER == _N and text[start + one] == _A and text[start + np.uint64(2)] == text[start]:
            return np.nan, start + np.uint64(3)
        return np.nan, start
    if text[at] == mark:
        first = at + one
        value, at = _digits(text, first, value)
        exponent -= at - first
    if text[at] | _LOWER == _E:
        down = text[at + one] == _MINUS
        first = at + one + np.uint64(down or text[at + one] == _PLUS)
        shift, at = _digits(text, first, 0.0)
        if at == first:
            return np.nan, start
        exponent += -shift if down else shift
    if abs(exponent) >= len(_POWERS):
        return np.nan, start
    value = value / _POWERS[int(-exponent)] if exponent < 0 else value * _POWERS[int(exponent)]
    return (-value if negative else value), at
