"""Signs that a cohort would give scores that are too good: repeated samples, and features that copy the label."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

_PROBES = 2000
_MIN_PROBES = 50
_SIEVE_PROBES = 200
_SAME_SAMPLE = 0.98
_MIN_DISTINCT_VALUES = 10
_GIVEAWAY_AUC = 0.999
_MIN_CLASS = 10
_BLOCK_CELLS = 1 << 20


def duplicate_pairs(table: pd.DataFrame) -> list[tuple[str, str]]:
    """Samples whose departures from the typical sample correlate above 0.98, over some 2,000 evenly spaced genes.

    With few genes, or in a sample that is mostly zeros, different tumours look alike. There only copies count.
    """
    values = table.to_numpy(np.float32)[:, :: max(1, table.shape[1] // _PROBES)].copy()
    telling = ((values > 0) | (values < 0)).mean(1) >= 0.25
    telling &= values.shape[1] >= _MIN_PROBES
    pairs = _copies(values, np.flatnonzero(~telling))
    if telling.any():
        pairs += _correlated(_departures(values), np.flatnonzero(telling))
    return [(table.index[first], table.index[second]) for first, second in sorted(pairs)]


def giveaway_features(table: pd.DataFrame, labels: pd.Series) -> list[tuple[str, str]]:
    """Features that alone separate a class from all others almost perfectly, each with that class."""
    classes = pd.get_dummies(labels).astype(np.float32)
    member, size = classes.to_numpy().T, classes.sum().to_numpy(np.float64)[:, None]
    pair_count = size * (len(labels) - size)
    # Among thousands of genes, some separate a class of a few samples by chance.
    judged = (size >= _MIN_CLASS) & (pair_count > 0)
    if not judged.any():
        return []
    values, rows = table.to_numpy(np.float32), table.index.get_indexer(labels.index)
    allowed = (1 - _GIVEAWAY_AUC) * pair_count
    membership = np.zeros((len(member), len(table)), np.float32)
    membership[:, rows] = member
    # Counting is far cheaper than ranking, and clears nearly every feature.
    least = np.hstack([_least_misordered(values[:, part], membership) for part in _blocks(*values.shape[::-1])])
    suspects = np.flatnonzero(((least <= allowed) & judged).any(0))
    found: list[tuple[str, str]] = []
    for part in _blocks(len(suspects), len(rows)):
        block = values[np.ix_(rows, suspects[part])]
        ranks = _ranks(np.where(np.isnan(block), _means(block), block).T).astype(np.float64)
        ordered = member @ ranks.T - size * (size + 1) / 2
        features, separated = np.nonzero(((np.minimum(ordered, pair_count - ordered) <= allowed) & judged).T)
        found += zip(table.columns[suspects[part][features]], classes.columns[separated], strict=True)
    return found


def _least_misordered(values: np.ndarray, membership: np.ndarray) -> np.ndarray:
    """Classes x features: the pairs of a member and another sample that one cut shows to be against the trend."""
    cuts = _means(values[:: len(values) // 100 + 1])
    high, low = (membership @ side.astype(np.float32) for side in (values > cuts, values <= cuts))
    return np.minimum(low * (high.sum(0) - high), high * (low.sum(0) - low))


def _copies(values: np.ndarray, rows: np.ndarray) -> list[tuple[int, int]]:
    """Equal samples with too many different values to be equal by chance, which whole calls never have."""
    originals: dict[bytes, int] = {}
    pairs = [(originals.setdefault(values[row].tobytes(), row), row) for row in rows.tolist()]
    return [(a, b) for a, b in pairs if a != b and len(np.unique(values[b])) >= _MIN_DISTINCT_VALUES]


def _departures(values: np.ndarray) -> np.ndarray:
    """`values`, overwritten with a unit vector for each sample. Ranks keep one wild gene from deciding."""
    for part in _blocks(*values.shape[::-1]):
        ranks = _ranks(values[:, part].T).T
        ranks /= np.maximum((~np.isnan(ranks)).sum(0), 1)
        values[:, part] = np.where(np.isnan(ranks), 0, ranks - _means(ranks))
    values -= values.mean(1, keepdims=True)
    values /= np.maximum(np.sqrt(np.einsum("ij,ij->i", values, values)), 1e-9)[:, None]
    return values


def _correlated(vectors: np.ndarray, rows: np.ndarray) -> list[tuple[int, int]]:
    """Unit vectors that correlate are close on any few of their genes too, so a few genes clear most samples."""
    close: list[np.ndarray] = []
    for step in (max(1, vectors.shape[1] // _SIEVE_PROBES), 1):
        points = vectors[rows, ::step]
        half_squares = np.einsum("ij,ij->i", points, points) / 2
        close = [np.empty((0, 2), int)]
        for start in range(0, len(rows), 256):
            nearness = points[start : start + 256] @ points[start:].T
            nearness -= half_squares[start:]
            near = nearness > half_squares[start : start + 256, None] - (1 - _SAME_SAMPLE)
            close.append(rows[start + np.argwhere(np.triu(near, 1))])
        rows = np.unique(np.concatenate(close))
    return [(first, second) for first, second in np.concatenate(close).tolist()]


def _ranks(values: np.ndarray) -> np.ndarray:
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


def _means(values: np.ndarray) -> np.ndarray:
    """Of each column's known values, or zero where it has none."""
    return (np.nansum(values, 0, np.float64) / np.maximum((~np.isnan(values)).sum(0), 1)).astype(np.float32)


def _blocks(count: int, cells_each: int) -> Iterator[slice]:
    step = max(1, _BLOCK_CELLS // cells_each)
    return (slice(start, start + step) for start in range(0, count, step))
