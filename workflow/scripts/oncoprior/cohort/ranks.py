"""Ranks and means of wide tables with gaps, a block at a time."""

from collections.abc import Iterator

import numpy as np

MAX_CALLS = 10

_BLOCK_CELLS = 1 << 20


def row_ranks(values: np.ndarray) -> np.ndarray:
    """Ranks within each row, with ties averaged and gaps kept. scipy's and pandas' sorts take several times as long."""
    values = np.ascontiguousarray(values)
    width = values.shape[1]
    order = (np.argsort(values) + np.arange(0, values.size, width)[:, None]).ravel()
    ordered = values.ravel()[order]
    new = np.r_[True, ordered[1:] != ordered[:-1]]
    new[::width] = True
    starts = np.flatnonzero(new)
    ties = np.diff(starts, append=values.size)
    ranks = np.empty(values.size, np.float32)
    ranks[order] = np.repeat(starts % width + (ties + 1) / 2, ties)
    return np.where(np.isnan(values), np.nan, ranks.reshape(values.shape))


def column_means(values: np.ndarray) -> np.ndarray:
    """Of each column's known values, or zero where it has none."""
    return (np.nansum(values, 0, np.float64) / np.maximum((~np.isnan(values)).sum(0), 1)).astype(np.float32)


def are_measured(values: np.ndarray) -> np.ndarray:
    """Which columns have more different values than calls or codes have."""
    return (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(0) >= MAX_CALLS


def blocks(count: int, cells_each: int) -> Iterator[slice]:
    step = max(1, _BLOCK_CELLS // cells_each)
    return (slice(start, start + step) for start in range(0, count, step))
