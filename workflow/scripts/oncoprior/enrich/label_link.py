"""Which features follow the labels more closely than any feature follows shuffled labels."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from oncoprior.cohort.burden import chances_from_burden
from oncoprior.cohort.targets import DEFAULT_TARGET, Part
from oncoprior.cohort.targets.outcome import Labels
from oncoprior.explain.importance import ALL_CLASSES

_BLOCK_CELLS = 1 << 23
_ALIKE = 8  # how many tumours of like burden change labels among themselves
# Added to a gene's sum of squares, or those with two or three calls would set the bar for all.
_SPARE_CALLS = 5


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
    table: pd.DataFrame,
    labels: Labels,
    groups: pd.Series,
    shuffles: int,
    seed: int,
    target: str = DEFAULT_TARGET,
    calls: bool = False,
) -> pd.DataFrame:
    """Features x (all, then each subgroup): the share of shuffles in which some feature is as closely linked.

    This is Westfall and Young's maximum test. The table is left whole, so correlated genes and runs of copy number
    cannot deceive it. A subgroup is tested only once the labels as a whole have passed, so all of a task's lists share
    one chance of error.

    Mutation `calls` must follow the labels beyond what burden predicts, as every long gene follows a label that follows
    burden. So burden's share is taken from each gene, and labels are shuffled among tumours of like burden.
    """
    link, values = Link.of(target), table.to_numpy(np.float32)
    ranks, strata = _beyond_burden(values, groups.to_numpy()) if calls else (_standard_ranks(values), None)
    codes, subgroups = link.encode(labels)
    observed = link.statistics(ranks, codes[None])[0]
    shuffled = codes[shuffled_rows(groups.to_numpy(), shuffles, seed, strata)]
    step = max(1, _BLOCK_CELLS // (max(len(subgroups), 1) * max(ranks.shape)))
    batches = (shuffled[start : start + step] for start in range(0, shuffles, step))
    maxima = np.sort(np.concatenate([link.statistics(ranks, batch).max(2) for batch in batches]), axis=0)
    # A shuffle that repeats the labels must tie with them, whatever the order of the sums.
    reached = [shuffles - np.searchsorted(null, 0.9999 * own) for null, own in zip(maxima.T, observed, strict=True)]
    p_values = (1 + np.stack(reached, axis=1)) / (1 + shuffles)
    return pd.DataFrame(p_values.clip(min=p_values[:, 0].min()), table.columns, [ALL_CLASSES, *subgroups])


def shuffled_rows(groups: np.ndarray, shuffles: int, seed: int, strata: np.ndarray | None = None) -> np.ndarray:
    """Shuffles x rows. Groups of one size change places whole, and rows change places within their group.

    A patient's replicates therefore keep one label, and a site of a size of its own keeps its mix of labels.
    A group lies in one of the `strata`, and stays in it.
    """
    random, group_of = np.random.default_rng(seed), pd.factorize(groups)[0]
    by_group = np.argsort(group_of, kind="stable")
    size_of = np.bincount(group_of)[group_of[by_group]]
    rows = np.empty((shuffles, len(groups)), np.int32)
    stratum_of = np.zeros(len(groups), int) if strata is None else strata[by_group]
    for size, stratum in np.unique([size_of, stratum_of], axis=1).T:
        places = by_group[(size_of == size) & (stratum_of == stratum)].reshape(-1, size)
        swapped = places[random.random((shuffles, len(places))).argsort(1)]
        rows[:, places] = random.permuted(swapped, axis=2)
    return rows


def _beyond_burden(values: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's calls less those that burden predicts, scaled as `_standard_ranks` are; and each row's stratum."""
    burden, group_of = np.nansum(values, axis=1), pd.factorize(groups)[0]
    by_group = pd.DataFrame({"burden": burden, "unsequenced": np.isnan(values).all(1)}).groupby(group_of)
    # Only groups of one size change places, so each size has strata of its own.
    means, sizes = by_group.mean(), by_group.size()
    place = means["burden"].groupby([sizes, means["unsequenced"]]).rank(method="first", ascending=False) - 1
    strata = means.groupby([sizes, means["unsequenced"], place // _ALIKE]).ngroup().to_numpy()[group_of]
    residuals = np.empty_like(values, order="C")
    step = max(1, _BLOCK_CELLS // 8 // len(values))
    for start in range(0, values.shape[1], step):
        block = values[:, start : start + step]
        totals, total_of = np.unique(np.nansum(block, axis=0), return_inverse=True)
        left = pd.DataFrame(block - chances_from_burden(totals, burden)[total_of].T)
        # A driver does not rise with burden as a passenger does, which the strata's own means make up for.
        left = np.nan_to_num(left - left.groupby(strata).transform("mean"))
        residuals[:, start : start + step] = left / np.sqrt((np.square(left).sum(0) + _SPARE_CALLS) / len(left))
    return residuals, strata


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
