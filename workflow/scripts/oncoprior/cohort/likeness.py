"""How alike a table's samples are, measured in the same way for every kind of table."""

from functools import cached_property

import numpy as np
import pandas as pd

from oncoprior.cohort.ranks import are_measured, blocks, column_means, row_ranks

PROBES = 2000
_NEIGHBOURS = 48
_SURVEYED_ROWS = 500
# Ties make rows agree by chance, so that every distance carries about this many more differing calls.
_SPARE_CALLS = 2
_MIN_OVERLAP = 5


class Likeness:
    """A table's distinct rows, on up to 2,000 probe columns, and each row's nearest others.

    A distance is one minus the correlation of two rows' departures from the typical sample, over the columns that both
    have. Departures are bounded, so that units do not matter and no wild gene decides. Columns that move together,
    as the genes of a chromosome arm do, share one weight: the weights count independent features.
    """

    def __init__(self, table: pd.DataFrame) -> None:
        self.samples = table.index
        values = table.to_numpy(np.float32)
        values = values.take(_probes(values), axis=1) + np.float32(0)  # -0 becomes 0
        values[np.isnan(values)] = np.nan
        self.row_of = pd.factorize(np.array([row.tobytes() for row in values], object))[0]
        _, first, self.copies = np.unique(self.row_of, return_index=True, return_counts=True)
        self.values = values[first]

        known = ~np.isnan(self.values)
        departures = _departures(values)
        self.weights, self.strict_weights = _weights(departures[:: len(values) // (2 * _SURVEYED_ROWS) + 1])
        departures = departures[first]
        self._known = None if known.all() else known.astype(np.float32)
        self._overlaps = known * self.weights
        departures -= (departures @ self.weights / np.maximum(self._overlaps.sum(1), 1e-9))[:, None]
        self._vectors = departures * known * np.sqrt(self.weights)
        self._squares = self._vectors**2
        self._lengths = self._squares.sum(1)
        # A changed call moves a rank by about a half.
        ties = (self.values[1:] == self.values[:-1]).mean(0) if len(first) > 1 else np.ones_like(self.weights)
        self._spare = np.float32(_SPARE_CALLS / 8 * (ties @ self.weights) / max(self.weights.sum(), 1e-9))
        self.least_distances = self._spare / (self._lengths + self._spare + 1e-9)

    def distances(self, rows: slice | np.ndarray) -> np.ndarray:
        """From each of `rows` to every distinct row. Rows with too few columns in common count as unrelated."""
        products = self._vectors[rows] @ self._vectors.T
        if self._known is None:
            lengths = np.sqrt(np.outer(self._lengths[rows], self._lengths))
        else:
            lengths = np.sqrt((self._squares[rows] @ self._known.T) * (self._known[rows] @ self._squares.T))
            products[self._overlaps[rows] @ self._known.T < _MIN_OVERLAP] = 0
        return np.maximum(1 - products / (lengths + self._spare + 1e-9), 1e-5)

    @cached_property
    def nearest(self) -> tuple[np.ndarray, np.ndarray]:
        """Distinct rows x neighbours, nearest first: their positions, and their distances."""
        count = len(self.values)
        kept = min(_NEIGHBOURS, count - 1)
        positions, distances = np.empty((count, kept), int), np.empty((count, kept), np.float32)
        for part in blocks(count, count // 4 + 1):
            block = self.distances(part)
            np.fill_diagonal(block[:, part], np.inf)
            near = np.argpartition(block, kept)[:, :kept]
            positions[part] = np.take_along_axis(near, np.take_along_axis(block, near, 1).argsort(), 1)
            distances[part] = np.take_along_axis(block, positions[part], 1)
        return positions, distances

    def differences(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """In how many independent features each pair of distinct rows differs. A gap differs from nothing."""
        counts = np.empty(len(first))
        for part in blocks(len(first), len(self.weights)):
            counts[part] = (np.abs(self.values[first[part]] - self.values[second[part]]) > 0) @ self.weights
        return counts


def _probes(values: np.ndarray) -> np.ndarray:
    """Columns spread over the table, more densely where samples differ: most of a sparse table says nothing."""
    if values.shape[1] <= PROBES:
        return np.arange(values.shape[1])
    surveyed = values[:: len(values) // _SURVEYED_ROWS + 1]
    changes = (np.abs(surveyed - np.roll(surveyed, len(surveyed) // 3, axis=0)) > 0).sum(0)
    reach = np.cumsum(changes + 0.01)
    return np.unique(np.searchsorted(reach, (np.arange(PROBES) + 0.5) * reach[-1] / PROBES))


def _departures(values: np.ndarray) -> np.ndarray:
    """Each column about its mean, on the scale of ranks from 0 to 1, with zero for a gap.

    Calls become ranks. Measurements become clipped z-scores, since ranks would blow up the noise of a crowded range.
    """
    departures = np.empty_like(values)
    for part in blocks(*values.shape[::-1]):
        block = values[:, part]
        ranks = row_ranks(block.T).T / np.maximum((~np.isnan(block)).sum(0), 1)
        centred = block.astype(np.float64) - column_means(block)
        scores = np.clip(centred / (np.sqrt(12 * column_means(centred**2)) + 1e-30), -1, 1)
        scores = np.where(are_measured(block), scores, ranks)
        departures[:, part] = np.nan_to_num(scores - column_means(scores))
    return departures


def _weights(departures: np.ndarray) -> np.ndarray:
    """One over the number of columns that say the same, counted in two ways.

    The sum of fourth powers passes over weak correlations. The stricter sum of squares counts those beyond chance.
    """
    units = departures / np.maximum(np.linalg.norm(departures, axis=0), 1e-6)
    # The mutations that only one patient has correlate perfectly, and are still separate events.
    carriers = 1 / np.maximum(np.square(np.square(units)).sum(0), 1e-9)
    units *= np.sqrt(carriers**2 / (carriers**2 + 4))
    shared = np.square(units.T @ units)
    by_chance = np.diagonal(shared) ** 0.5 * (np.diagonal(shared) ** 0.5).sum() / len(units)
    np.fill_diagonal(shared, 1)
    close = np.einsum("ij,ij->i", shared, shared)
    return departures.any(0) / np.stack([close, np.maximum(shared.sum(1) - by_chance, close)])
