"""Which features follow the labels more closely than any feature follows shuffled labels."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from oncoprior.cohort.targets import DEFAULT_TARGET, Part
from oncoprior.cohort.targets.outcome import Labels
from oncoprior.explain.importance import ALL_CLASSES

_BLOCK_CELLS = 1 << 23


class Link(Part, ABC):
    """How a target measures a feature's link to its labels."""

    slot = "link"

    @abstractmethod
    def encode(self, labels: Labels) -> tuple[np.ndarray, list[str]]:
        """A number for each sample, and the subgroups that get statistics of their own."""

    @abstractmethod
    def statistics(self, ranks: np.ndarray, labellings: np.ndarray) -> np.ndarray:
        """Labellings x (all, then each subgroup) x features, from standardised ranks. Larger is closer."""


def link_p_values(
    table: pd.DataFrame, labels: Labels, groups: pd.Series, shuffles: int, seed: int, target: str = DEFAULT_TARGET
) -> pd.DataFrame:
    """Features x (all, then each subgroup): the share of shuffles in which some feature is as closely linked.

    This is Westfall and Young's maximum test. The table is left whole, so correlated genes and runs of copy number
    cannot deceive it. A subgroup is tested only once the labels as a whole have passed, so all of a task's lists share
    one chance of error.
    """
    link, ranks = Link.of(target), _standard_ranks(table.to_numpy(np.float32))
    codes, subgroups = link.encode(labels)
    observed = link.statistics(ranks, codes[None])[0]
    shuffled = codes[shuffled_rows(groups.to_numpy(), shuffles, seed)]
    step = max(1, _BLOCK_CELLS // (max(len(subgroups), 1) * max(ranks.shape)))
    batches = (shuffled[start : start + step] for start in range(0, shuffles, step))
    maxima = np.sort(np.concatenate([link.statistics(ranks, batch).max(2) for batch in batches]), axis=0)
    # A shuffle that repeats the labels must tie with them, whatever the order of the sums.
    reached = [shuffles - np.searchsorted(null, 0.9999 * own) for null, own in zip(maxima.T, observed, strict=True)]
    p_values = (1 + np.stack(reached, axis=1)) / (1 + shuffles)
    return pd.DataFrame(p_values.clip(min=p_values[:, 0].min()), table.columns, [ALL_CLASSES, *subgroups])


def shuffled_rows(groups: np.ndarray, shuffles: int, seed: int) -> np.ndarray:
    """Shuffles x rows. Groups of one size change places whole, and rows change places within their group.

    A patient's replicates therefore keep one label, and a site of a size of its own keeps its mix of labels.
    """
    random, group_of = np.random.default_rng(seed), pd.factorize(groups)[0]
    by_group = np.argsort(group_of, kind="stable")
    size_of = np.bincount(group_of)[group_of[by_group]]
    rows = np.empty((shuffles, len(groups)), np.int32)
    for size in np.unique(size_of):
        places = by_group[size_of == size].reshape(-1, size)
        swapped = places[random.random((shuffles, len(places))).argsort(1)]
        rows[:, places] = random.permuted(swapped, axis=2)
    return rows


def _standard_ranks(values: np.ndarray) -> np.ndarray:
    """Each feature's ranks with a mean of 0 and a variance of 1. A missing value counts as the mean."""
    ranks = np.empty_like(values, order="C")
    step = max(1, _BLOCK_CELLS // 8 // len(values))
    for start in range(0, values.shape[1], step):
        block = np.ascontiguousarray(values[:, start : start + step].T)
        missing = np.isnan(block)
        centred = rankdata(np.where(missing, np.inf, block), axis=1) - ((~missing).sum(1, keepdims=True) + 1) / 2
        centred[missing] = 0
        ranks[:, start : start + step] = (centred / centred.std(1, keepdims=True).clip(min=1e-9)).T
    return ranks
