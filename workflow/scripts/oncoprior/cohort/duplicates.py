"""Samples that repeat another under a new id, judged against how alike the cohort's unrelated samples are."""

import numpy as np
import pandas as pd
from scipy import sparse

from oncoprior.cohort.likeness import Likeness
from oncoprior.cohort.ranks import blocks

_MAX_REPLICATES = 12
_FALSE_SHARE = 0.001
# How many times further off the nearest stranger is, at the least.
_LEAP = 1.6
# Four or more alike samples may be a rare subtype, so they need a longer leap from a short distance.
_LEAP_OF_MANY, _DISTANCE_OF_MANY = 4.0, 0.15
# In independent features: what a table needs to tell patients apart, and what parts a copy from any stranger.
_MIN_FEATURES, _MIN_DIFFERENCES = 5, 1.5
_COPY_ODDS = 100
# No distance under this contradicts a match.
_UNRELATED = 0.25


def duplicate_pairs(*tables: pd.DataFrame) -> list[tuple[str, str]]:
    """The pairs of samples that more of `tables` match than contradict."""
    views = [Likeness(table) for table in tables if len(table) > 1]
    samples = pd.Index([sample for view in views for sample in view.samples]).unique()
    found = [np.sort(samples.get_indexer(view.samples)[_matches(view)], axis=1) for view in views]
    pairs, votes = np.unique(np.concatenate([np.empty((0, 2), int), *found]), axis=0, return_counts=True)
    for view in views:
        ends = view.samples.get_indexer(samples)[pairs]
        present = (ends >= 0).all(1)
        votes[present] -= _contradicted(view, view.row_of[ends[present]])
    return [(first, second) for first, second in samples.to_numpy()[pairs[votes > 0]].tolist()]


def _matches(view: Likeness) -> np.ndarray:
    """Pairs of sample positions."""
    near, sure = _replicates(view), _sure_copies(view)
    # A row that many patients share by chance is nobody's replicate.
    usable = sure | (view.copies <= 3)
    near = near[usable[near].all(1)]
    sure[near] = True
    ends = np.concatenate([near, np.flatnonzero(sure).repeat(2).reshape(-1, 2)])
    links = sparse.csr_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(view.values),) * 2)
    return np.column_stack(sparse.triu(links[view.row_of][:, view.row_of], 1).coords)


def _replicates(view: Likeness) -> np.ndarray:
    """Pairs of distinct rows, both ways round, that each have the other on the near side of a leap in distance.

    Among strangers, the log of the ratio of one neighbour's distance to the last one's is about exponential. Its scale
    is read from the neighbours beyond the leap, so it holds even where every patient is repeated.
    """
    count = len(view.values)
    most = min(_MAX_REPLICATES, count // 3) - 1
    if most < 1 or view.weights.sum() < _MIN_FEATURES:
        return np.empty((0, 2), int)
    positions, distances = view.nearest
    logs, sizes = np.log(distances), np.arange(1, most + 1)
    leaps = logs[:, sizes] - logs[:, sizes - 1]
    far = np.minimum(6 * (sizes + 1), logs.shape[1])
    scales = (logs[:, far - 1] - logs[:, sizes]) / np.log(far / (sizes + 1))
    scales = (scales + np.median(scales, axis=0)) / 2
    beyond = np.maximum(distances - view.least_distances[:, None], 1e-5)
    of_many = beyond[:, sizes - 1] < np.minimum(beyond[:, sizes] / _LEAP_OF_MANY, _DISTANCE_OF_MANY)
    surprise = np.where((leaps > np.log(_LEAP)) & (of_many | (sizes < 3)), leaps / (scales + 1e-6), 0)
    # Where much of the cohort is repeated, a weaker match is likely to be one more.
    matched = np.arange(1, count + 1) / count
    inside = (_passing(surprise, -np.log(matched * (_FALSE_SHARE + 0.1 * matched**2))) * sizes).max(1)
    rows, ranks = np.nonzero(np.arange(most) < inside[:, None])
    pairs = np.column_stack([rows, positions[rows, ranks]])
    return pairs[np.isin(pairs @ [count, 1], pairs @ [1, count])]


def _sure_copies(view: Likeness) -> np.ndarray:
    """Which distinct rows are repeated, though their values are rare and no stranger comes near to sharing them."""
    sure = np.zeros(len(view.values), bool)
    rows = np.flatnonzero(view.copies > 1)
    if not len(rows) or len(sure) < 4:
        return sure
    rarity = np.zeros((len(rows), 2))
    for column, weights in zip(view.values.T, np.column_stack([view.strict_weights, view.weights]), strict=True):
        _, level = np.unique(column, return_inverse=True)
        # The pair itself is no evidence that its value is common.
        shares = (np.bincount(level, view.copies)[level[rows]] - 1.5) / len(view.samples)
        rarity -= np.outer(np.log(np.where(np.isnan(column[rows]), 1, shares)), weights)
    strangers = view.nearest[0][rows, :_MAX_REPLICATES]
    apart = view.differences(rows.repeat(strangers.shape[1]), strangers.ravel()).reshape(strangers.shape).min(1)
    # Where a stranger is only a few features off, as on one chromosome, features count strictly.
    evidence = np.select([apart >= _MIN_FEATURES, apart >= _MIN_DIFFERENCES], [rarity[:, 1], rarity[:, 0]])
    evidence[(view.copies[rows] > _MAX_REPLICATES) & (apart < 4 * _MIN_FEATURES)] = 0
    sure[rows] = _passing(evidence, np.log(_COPY_ODDS * len(sure) ** 2 / 2 / np.arange(1, len(rows) + 1)))
    return sure


def _passing(scores: np.ndarray, needed: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's step-up rule: where k rows reach `needed[k - 1]`, that is enough for any."""
    best = np.sort(scores.reshape(len(scores), -1).max(1))[::-1]
    return scores >= needed[best >= needed].min(initial=np.inf)


def _contradicted(view: Likeness, pairs: np.ndarray) -> np.ndarray:
    """Which pairs of distinct rows differ in many features, and have several other rows nearer to each of them."""
    against = np.zeros(len(pairs), bool)
    unequal = np.flatnonzero(pairs[:, 0] != pairs[:, 1])
    unequal = unequal[view.differences(*pairs[unequal].T) >= _MIN_FEATURES]
    for part in blocks(len(unequal), len(view.values)):
        first, second = pairs[unequal[part]].T
        distance = view.distances(first)[np.arange(len(first)), second]
        reach = view.nearest[1][:, min(_MAX_REPLICATES, len(view.values) // 4) - 1]
        against[unequal[part]] = distance > np.maximum(np.maximum(reach[first], reach[second]), _UNRELATED)
    return against
