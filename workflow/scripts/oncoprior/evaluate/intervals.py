"""Intervals and tests for scores from overlapping folds, or from one outside cohort."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

_MIN_GROUPS = 20


class Estimate(NamedTuple):
    mean: float
    sd: float
    low: float
    high: float
    p_value: float  # two-sided, against a mean of zero


def overlap_factor(folds: int, test_share: float) -> float:
    """Nadeau and Bengio's stand-in for 1 / folds: folds share training rows, so their mean is less sure than that."""
    return 1 / folds + test_share / (1 - test_share)


def correlated_t(values: np.ndarray, test_share: float) -> Estimate:
    """Student's t for the mean of scores from overlapping folds."""
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return Estimate(values[0] if len(values) else np.nan, np.nan, np.nan, np.nan, np.nan)
    mean, sd, freedom = values.mean(), values.std(ddof=1), len(values) - 1
    error = sd * np.sqrt(overlap_factor(len(values), test_share))
    margin = stats.t.ppf(0.975, freedom) * error
    p_value = 2 * stats.t.sf(abs(mean) / error, freedom) if error else float(mean == 0)
    return Estimate(mean, sd, mean - margin, mean + margin, p_value)


def bootstrap(
    measure: Callable[..., dict[str, float]], *columns: np.ndarray, groups: np.ndarray, draws: int = 500
) -> pd.DataFrame:
    """Each metric of `measure(*columns)`, with its spread and 95% interval over resampled groups.

    Groups that are too few to resample, such as a handful of sites, give way to single rows.
    """
    group_of, names = pd.factorize(groups)
    group_of = group_of if len(names) >= _MIN_GROUPS else np.arange(len(groups))
    count = group_of.max() + 1
    chosen = np.random.default_rng(0).integers(count, size=(draws, count))
    resamples = (np.repeat(np.arange(len(groups)), np.bincount(draw, minlength=count)[group_of]) for draw in chosen)
    drawn = pd.DataFrame([measure(*(column[rows] for column in columns)) for rows in resamples])
    summary = {
        "mean": measure(*columns),
        "sd": drawn.std(),
        "low": drawn.quantile(0.025),
        "high": drawn.quantile(0.975),
    }
    return pd.DataFrame({name: pd.Series(part) for name, part in summary.items()}).reset_index(names="metric")
