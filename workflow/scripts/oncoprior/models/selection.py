"""How well single features tell classes apart."""

import numpy as np
from scipy.stats import rankdata


def class_contrasts(scaled: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Classes x features: each class's mean, less the mean of all other rows."""
    member = labels == np.unique(labels)[:, None]
    weights = member / member.sum(1, keepdims=True) - ~member / (~member).sum(1, keepdims=True)
    return weights.astype(np.float32) @ scaled


def top_features(scaled: np.ndarray, labels: np.ndarray, count: int | None) -> np.ndarray:
    """Positions of the `count` most telling features. Classes pick in turn, so that small ones get their markers."""
    if count is None or count >= scaled.shape[1]:
        return np.arange(scaled.shape[1])
    best_rank = rankdata(-np.abs(class_contrasts(scaled, labels)), axis=1).min(0)
    return np.sort(np.argsort(best_rank, kind="stable")[:count])
