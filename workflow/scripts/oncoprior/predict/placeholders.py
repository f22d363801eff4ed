"""Finds a constant, such as 0, that stands in a gene table in place of missing values.

Honest ties are common: zero counts, a platform's floor, neutral copy number, rounding. So a tie is a placeholder only
where the training patients show that it cannot be a measurement.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from oncoprior.predict.profile import Profile, rounded

_MIN_TIES = 3
_OUT_OF_RANGE_SHARE = 0.01  # of the genes whose range excludes the value
_SPIKE_SHARE = 0.01  # of the genes that seldom tie
_CONSTANT_SHARE = 0.01
# A gene is too constant if this many patients should have differed, which chance does once in 20,000 genes.
_EXPECTED_TO_DIFFER = 10
_SELDOM = 0.1
_BLOCK = 2048


@dataclass(frozen=True)
class Ranges:
    """Each gene's lowest and highest value, and the largest share of a class's patients that have one same value."""

    low: np.ndarray
    high: np.ndarray
    tie_share: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, labels: np.ndarray) -> Self:
        # By class, since a marker may be zero throughout one.
        shares = [_tie_share(values[labels == label]) for label in pd.unique(labels)]
        return cls(np.fmin.reduce(values), np.fmax.reduce(values), np.max(shares, axis=0))

    @classmethod
    def around(cls, mean: np.ndarray, spread: np.ndarray, discrete: bool) -> Self:
        """A cautious guess, for a model that was saved without ranges."""
        if discrete:
            # Calls run from -2 to 2, which bounds the share of zeros by the mean square.
            return cls(np.full_like(mean, -2), np.full_like(mean, 2), 1 - np.nan_to_num(mean**2 + spread**2) / 4)
        low, high = mean - 4 * spread, mean + 4 * spread
        # Ties gather at a platform's floor, which the lowest genes mark unless all genes are centred. NaN is unknown.
        centred = np.nanstd(mean) < np.nanmedian(spread) / 2
        return cls(low, high, np.where(centred | (low > np.nanmin(mean)), _SELDOM, np.nan))

    def to_json(self) -> dict[str, list[float]]:
        return {name: rounded(values) for name, values in vars(self).items()}

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Self:
        return cls(**{name: np.array(values, np.float32) for name, values in value.items()})


def find_placeholders(values: np.ndarray, profile: Profile, ranges: Ranges, segmented: bool, adapt: bool) -> np.ndarray:
    """Which cells of patients x genes hold no measurement. In `segmented` data, as copy number is, long ties are usual.

    With `adapt` the values are on another scale than `profile` and `ranges`, so the cohort is its own reference.
    """
    varies = ~np.isnan(profile.spread)
    found = np.zeros(values.shape, bool)
    if not varies.any():
        return found
    if segmented:
        # Any gene can be amplified or lost, so only a code such as -99 is out of range.
        reach = 3 * np.nanmax(np.abs([ranges.low, ranges.high]))
        low, high = np.full(len(varies), -reach), np.full(len(varies), reach)
    elif adapt:
        low, high = np.where(ranges.tie_share <= _SELDOM, _own_bounds(values), np.nan)
    else:
        margin = np.nanmedian(profile.spread)
        low, high = ranges.low - margin, ranges.high + margin
    seldom_tied = varies & ~(ranges.tie_share > _SELDOM) & (not segmented)
    for row, cells in zip(values, found, strict=True):
        while (value := _placeholder(np.where(cells | ~varies, np.nan, row), low, high, seldom_tied)) is not None:
            cells |= (row == value) & varies
        if cells.any() and not adapt:
            # Where the value is the gene's usual one, it is more likely honest, and does no harm if it is not.
            cells &= (ranges.tie_share <= _SELDOM) | (np.abs(row - profile.mean) > profile.spread)
    found[:, _constant_genes(values, profile, ranges, adapt)] = True
    return found & ~np.isnan(values)


def _placeholder(row: np.ndarray, low: np.ndarray, high: np.ndarray, seldom_tied: np.ndarray) -> float | None:
    """A value that one patient has for many genes which never come near it, or as a spike amid continuous values."""
    # Values that are merely rounded tie about as often one step further on.
    value, count, runner_up = _mode(row[(row < low) | (row > high)])
    if count >= max(_MIN_TIES, 2 * runner_up):
        excluding = int((((value < low) | (value > high)) & ~np.isnan(row)).sum())
        if count >= _OUT_OF_RANGE_SHARE * max(excluding, len(row) / 4):
            return value
    own = row[seldom_tied & (row > np.fmin.reduce(row))]
    value, count, runner_up = _mode(own)
    if count >= max(_SPIKE_SHARE * len(own), 3 * runner_up + 1):
        inside = min(np.count_nonzero(own < value), np.count_nonzero(own > value)) > (len(own) - count) / 20
        if inside and len(np.unique(own)) > 10:
            return value
    return None


def _mode(values: np.ndarray) -> tuple[float, int, int]:
    """The most common value, its count, and the count of the next."""
    distinct, counts = np.unique(values, return_counts=True)
    if not len(counts):
        return np.nan, 0, 0
    top = counts.argmax()
    return distinct[top], counts[top], np.delete(counts, top).max(initial=0)


def _own_bounds(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Bounds well clear of each gene's values, once each patient's most common value is set aside."""
    modes = np.array([_mode(row[~np.isnan(row)])[0] for row in values], np.float32)[:, None]
    others = pd.DataFrame(np.where(values == modes, np.nan, values), copy=False)
    spread = others.std().where(others.count() >= 5)
    margin = 2 * np.maximum(spread, spread.median())
    return (others.min() - margin).to_numpy(), (others.max() + margin).to_numpy()


def _constant_genes(values: np.ndarray, profile: Profile, ranges: Ranges, adapt: bool) -> np.ndarray:
    """Genes with one value throughout the file, though that many training patients of any class would have differed."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    varies = ~np.isnan(profile.spread)
    constant, others = varies & (low == high), varies & (low < high)
    if not (constant.any() and others.any()):
        return np.zeros_like(constant)
    patients = (~np.isnan(values)).sum(0) - 1.0
    if not adapt:
        # Quiet genomes, or copies of one patient, vary little in any gene.
        patients *= min(1.0, float(np.median(np.nanvar(values[:, others], axis=0) / profile.spread[others] ** 2)))
    too_constant = constant & (patients * (1 - ranges.tie_share) > _EXPECTED_TO_DIFFER)
    if too_constant.sum() >= max(_MIN_TIES, _CONSTANT_SHARE * len(constant)):
        return too_constant | (constant & np.isin(low, low[too_constant]))
    # A few genes may be truly off in a selected cohort, as those of the Y chromosome are in women.
    return too_constant & ((ranges.tie_share < _SELDOM) | (((low < ranges.low) | (low > ranges.high)) & (not adapt)))


def _tie_share(values: np.ndarray) -> np.ndarray:
    shares = []
    for start in range(0, values.shape[1], _BLOCK):
        ordered = np.sort(values[:, start : start + _BLOCK], axis=0)
        position = np.arange(len(ordered))[:, None]
        run_start = np.maximum.accumulate(np.where(np.diff(ordered, axis=0, prepend=np.nan) == 0, 0, position), axis=0)
        shares.append((position - run_start).max(0) / np.maximum((~np.isnan(ordered)).sum(0) - 1, 1))
    return np.concatenate(shares)
