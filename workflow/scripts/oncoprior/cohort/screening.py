"""Signs that a cohort would give scores that are too good: repeated samples, and features that copy the label."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

_PROBES = 2000
_MIN_PROBES = 50
_SAME_SAMPLE = 0.98
_GIVEAWAY_AUC = 0.999


def duplicate_pairs(table: pd.DataFrame) -> list[tuple[str, str]]:
    """Samples whose departures from the typical sample correlate above 0.98, over up to 2,000 evenly spaced genes."""
    values = table.iloc[:, :: max(1, table.shape[1] // _PROBES)].to_numpy(np.float32)
    if values.shape[1] < _MIN_PROBES:
        return []
    # Ranks keep one wild gene from making two samples look alike.
    ranks = pd.DataFrame(values).rank(pct=True)
    departures = (ranks - ranks.mean()).fillna(0).to_numpy(np.float32, copy=True)
    departures -= departures.mean(1, keepdims=True)
    departures /= np.maximum(np.linalg.norm(departures, axis=1, keepdims=True), 1e-9)
    # Different tumours with almost no copy number change are equal too.
    departures[(np.nan_to_num(values) != 0).mean(1) < 0.25] = 0
    first, second = np.nonzero(np.triu(departures @ departures.T > _SAME_SAMPLE, 1))
    return list(zip(table.index[first], table.index[second], strict=True))


def giveaway_features(table: pd.DataFrame, labels: pd.Series) -> list[tuple[str, str]]:
    """Features that alone separate a class from all others almost perfectly, each with that class."""
    member = pd.get_dummies(labels).astype(np.float32)
    size = member.sum().to_numpy()[:, None]
    rows = table.index.get_indexer(labels.index)
    found: list[tuple[str, str]] = []
    for start in range(0, table.shape[1], _PROBES):
        block = table.iloc[rows, start : start + _PROBES]
        ranks = rankdata(
            block.fillna(block.mean()).to_numpy().T if block.isna().any(axis=None) else block.to_numpy().T, axis=1
        )
        auc = (member.to_numpy().T @ ranks.T - size * (size + 1) / 2) / (size * (len(labels) - size))
        # Among thousands of genes, some separate a class of a few samples by chance.
        classes, features = np.nonzero((np.maximum(auc, 1 - auc) >= _GIVEAWAY_AUC) & (size >= 10))
        found += zip(block.columns[features], member.columns[classes], strict=True)
    return found
