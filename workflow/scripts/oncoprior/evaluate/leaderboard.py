"""A task's models side by side, from their test predictions."""

from itertools import combinations

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from oncoprior.evaluate.intervals import correlated_t
from oncoprior.evaluate.metrics import as_positions, calibration_error, score

_RANGES = {"kappa": (-1, 1), "log_loss": (0, np.inf), "brier": (0, 2)}


def fold_scores(predictions: pd.DataFrame) -> pd.DataFrame:
    """Model and fold x metrics."""
    folds = predictions.groupby(["model", "fold"], sort=False)
    return pd.DataFrame.from_dict({key: score(*as_positions(rows)) for key, rows in folds}, orient="index")


def summarise(predictions: pd.DataFrame, scores: pd.DataFrame, test_share: float) -> pd.DataFrame:
    """Each model's mean over folds with its 95% interval. Calibration error is pooled, and has no interval."""
    rows = []
    for model, own in predictions.groupby("model", sort=False):
        for metric, values in scores.loc[model].items():
            mean, sd, low, high, _ = correlated_t(values.to_numpy(), test_share)
            rows.append((model, metric, mean, sd, *np.clip([low, high], *_RANGES.get(metric, (0, 1)))))
        rows.append((model, "calibration_error", calibration_error(*as_positions(own)[:2]), np.nan, np.nan, np.nan))
    return pd.DataFrame(rows, columns=["model", "metric", "mean", "sd", "low", "high"])


def compare(scores: pd.Series, test_share: float) -> pd.DataFrame:
    """Every pair of models on one metric, the better one first.

    `adjusted_p` allows for all pairs. `p_not_best` allows only for the leader's pairs, and asks less: whether the
    other model can be the best. The true best is ruled out only by losing to one of its rivals, so adjusting for their
    number holds although the scores chose the leader (multiple comparisons with the best).
    """
    means = scores.groupby(level=0, sort=False).mean()
    rows = []
    for model, other in combinations(means.sort_values(ascending=False, kind="stable").index, 2):
        mean, _, low, high, p_value = correlated_t((scores[model] - scores[other]).to_numpy(), test_share)
        rows.append((scores.name, model, other, mean, low, high, p_value))
    table = pd.DataFrame(rows, columns=["metric", "model", "other", "difference", "low", "high", "p_value"])
    p_values = table["p_value"]
    return table.assign(adjusted_p=_holm(p_values), p_not_best=_holm(p_values[: len(means) - 1]))


def _holm(p_values: pd.Series) -> pd.Series:
    adjusted = multipletests(p_values.fillna(1), method="holm")[1] if len(p_values) else []
    return pd.Series(adjusted, p_values.index, float)
