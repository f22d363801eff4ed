"""Intervals and tests for scores from overlapping folds. See docs/scores.md."""

from typing import NamedTuple

import numpy as np
from scipy.special import betainc, betaincc, betaincinv, ndtr, ndtri, stdtr, stdtrit

from oncoprior.cohort.targets.metrics import Metric
from oncoprior.evaluate.design import Design
from oncoprior.evaluate.scoring import Influence

TIE = 1e-12
# With no disagreement in sight, this many make the margin 3.7 patients, the exact limit for a count of none.
_LEAST_DISAGREEMENTS = 1.9


class Spread(NamedTuple):
    variance: float
    df: float


class Estimate(NamedTuple):
    low: float
    high: float
    p_value: float  # one-sided, for being better than a given level


def overlap_factor(folds: int, test_share: float) -> float:
    """Nadeau and Bengio's stand-in for 1 / folds: folds share training rows, so their mean is less sure than that."""
    return 1 / folds + test_share / (1 - test_share)


def fold_spread(by_fold: np.ndarray, test_share: float) -> Spread:
    """Of a mean over folds, from their scores alone: the correlated t-test's."""
    return Spread(by_fold.var(ddof=1) * overlap_factor(len(by_fold), test_share), len(by_fold) - 1)


class PatientErrors:
    """The errors of several means over the same folds, from each row's influence on each (rows x means)."""

    def __init__(self, design: Design, rows: np.ndarray, test_share: float) -> None:
        tested, apart = design.cluster_sums(rows), design.cluster_sums(rows, by_fold=True)
        self._df = max(len(tested) - 1, 1)
        self._within_folds = apart.T @ apart
        # A patient who moves the score when tested can move it as much again by training the other folds' models.
        # A single test set has no other folds: it scores the one model that was fitted.
        trained = self._within_folds * (design.folds.max() + 1) * test_share * design.folds.any()
        self.covariance = (tested.T @ tested + trained) * len(tested) / self._df

    def spread(self, contrast: np.ndarray, by_fold: np.ndarray) -> Spread:
        """Of the means weighted by `contrast`. Folds that differ by more than their patients explain add the excess."""
        patients, folds = max(contrast @ self.covariance @ contrast, TIE**2), len(by_fold)
        if folds < 2:
            return Spread(patients, self._df)
        excess = max(by_fold.var(ddof=1) / folds - contrast @ self._within_folds @ contrast, 0)
        variance = patients + excess
        return Spread(variance, variance**2 / (patients**2 / self._df + excess**2 / (folds - 1)))


def bounded(metric: Metric, mean: float, own: Influence, spread: Spread, level: float = np.nan) -> Estimate:
    """A 95% interval in Clopper and Pearson's way: each end is a beta quantile, after one more patient against it.

    A metric with an open end, such as an error, gets Student's interval.
    """
    least, most, reach = metric.least, metric.most, stdtrit(spread.df, 0.975)
    width, variance = most - least, spread.variance * (reach / ndtri(0.975)) ** 2
    if np.isinf(width):
        error = np.sqrt(spread.variance)
        p_value = stdtr(spread.df, metric.sign * (level - mean) / error)
        return Estimate(max(mean - reach * error, least), min(mean + reach * error, most), p_value)

    def shape(centre: float, step: float) -> tuple[float, float]:
        share = np.clip((centre + step - least) / width, TIE, 1 - TIE)
        size = max(share * (1 - share) * width**2 / max(variance + step**2, TIE) - 1, 1)
        return share * size, (1 - share) * size

    # Small folds bias the mean of a ratio such as F1, so the pooled score counts too.
    lower, upper = shape(min(mean, own.pooled), -own.fall), shape(max(mean, own.pooled), own.rise)
    low, high = least + width * betaincinv(*lower, 0.025), least + width * betaincinv(*upper, 0.975)
    share = (level - least) / width
    p_value = betainc(*lower, share) if metric.higher_is_better else betaincc(*upper, share)
    return Estimate(min(low, mean), max(high, mean), p_value)


def difference(gap: float, variance: float, df: float, step: float | None, alpha: float = 0.05) -> tuple[float, float]:
    """The margin and two-sided p of a paired difference: Student's, but no surer than McNemar's test of its patients.

    `step` is the most that one patient adds to `gap`. Without it, tied folds are taken for one patient each.
    """
    error, size = np.sqrt(max(variance, TIE**2)), abs(gap)
    margin, p_value = stdtrit(df, 1 - alpha / 2) * error, 2 * stdtr(df, -size / error)
    if step is None and variance < TIE:
        step = 1 / (df + 1)
    if step:
        least = np.sqrt(step * max(size, _LEAST_DISAGREEMENTS * step))
        margin = max(margin, step + ndtri(1 - alpha / 2) * least)
        p_value = max(p_value, 2 * ndtr(-max(size - step, 0) / least))
    return float(margin), float(max(p_value, np.finfo(float).tiny))
