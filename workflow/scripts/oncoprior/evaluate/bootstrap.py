"""Intervals for scores on one outside cohort, which has no folds."""

import numpy as np
import pandas as pd

from oncoprior.cohort.targets.metrics import metric_named
from oncoprior.evaluate.design import Design
from oncoprior.evaluate.intervals import Spread, bounded
from oncoprior.evaluate.scoring import Scoring, take

_DRAWS = 500


def bootstrap(predictions: pd.DataFrame, target: str) -> pd.DataFrame:
    """Each metric, with its spread and 95% interval over resampled groups.

    A handful of sites is too few to resample, and gives way to single rows. Resampling cannot find an error that the
    cohort lacks, so the interval is no narrower than `bounded`'s.
    """
    scoring, design = Scoring.of(target), Design.of_table(predictions, target)
    arrays, count, every = scoring.arrays(predictions), design.clusters.max() + 1, np.arange(len(predictions))
    chosen = np.random.default_rng(0).integers(count, size=(_DRAWS, count))
    resamples = (np.repeat(every, np.bincount(draw, minlength=count)[design.clusters]) for draw in chosen)
    drawn = pd.DataFrame([scoring.score(take(arrays, rows)) for rows in resamples])
    table = pd.DataFrame({"mean": pd.Series(scoring.score(arrays)), "sd": drawn.std()})
    table = table.assign(low=drawn.quantile(0.025), high=drawn.quantile(0.975))
    for metric, own in scoring.influences(design, arrays).items():
        mean, sd, low, high = table.loc[metric]
        limits = bounded(metric_named(metric), mean, own, Spread(sd**2, max(count - 1, 1)))
        table.loc[metric, ["low", "high"]] = min(low, limits.low), max(high, limits.high)
    return table.reset_index(names="metric")
