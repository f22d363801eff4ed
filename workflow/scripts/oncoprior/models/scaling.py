"""Imputation and scaling, fitted per fold."""

from dataclasses import dataclass
from typing import Self

import numpy as np

_TAIL = 0.005
_FLAG_SPREAD = 0.5
_BLOCK = 2048


@dataclass(frozen=True)
class Scaler:
    """Clips each feature to its central 99%, takes z-scores, and sets missing values to the mean.

    Clipping keeps one wild value from flattening a gene. A feature with no spread becomes 0.
    """

    low: np.ndarray
    high: np.ndarray
    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, flags: bool = False) -> Self:
        """With `flags`, 0/1 features are scaled as an even split is, so that rare ones are neither lost nor wild."""
        starts = range(0, values.shape[1], _BLOCK)
        blocks = [_summarise(values[:, start : start + _BLOCK], flags) for start in starts]
        return cls(*np.concatenate(blocks, axis=1).astype(np.float32))

    def transform(self, values: np.ndarray) -> np.ndarray:
        scaled = np.clip(values, self.low, self.high, dtype=np.float32, order="C")
        scaled -= self.mean
        scaled /= self.spread
        scaled[np.isnan(scaled)] = 0
        return scaled


def _summarise(block: np.ndarray, flags: bool) -> np.ndarray:
    # One sort gives every feature's quantiles, missing values last; np.nanquantile loops in Python.
    ordered = np.array(block.T, order="C")
    ordered.sort(axis=1)
    present = ~np.isnan(ordered)
    count = np.maximum(present.sum(1), 1)
    is_flag = flags & ((ordered == 0) | (ordered == 1) | ~present).all(1)
    tail = np.ceil(_TAIL * (count - 1)).astype(int) * (count > 20) * ~is_flag
    rows = np.arange(len(ordered))
    low, high = np.nan_to_num(ordered[rows, tail]), np.nan_to_num(ordered[rows, count - 1 - tail])
    clipped = np.where(present, ordered.clip(low[:, None], high[:, None]), 0)
    mean = np.where(high > low, clipped.sum(1) / count, low)
    spread = np.sqrt(np.square(np.where(present, clipped - mean[:, None], 0)).sum(1) / count)
    return np.stack([low, high, mean, np.where(high > low, np.where(is_flag, _FLAG_SPREAD, spread), 1)])
