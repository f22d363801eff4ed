"""Ways to narrow a wide table: its top-ranked features, or the span of its rows."""

import numpy as np
from scipy.stats import rankdata


def class_contrasts(scaled: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Classes x features: each class's mean, less the mean of all other rows."""
    member = labels == np.unique(labels)[:, None]
    weights = member / member.sum(1, keepdims=True) - ~member / (~member).sum(1, keepdims=True)
    return weights.astype(np.float32) @ scaled


def top_features(scaled: np.ndarray, labels: np.ndarray, count: int | None) -> np.ndarray:
    """Positions of the `count` top-ranked features. Classes pick in turn, so that small ones get their markers."""
    if count is None or count >= scaled.shape[1]:
        return np.arange(scaled.shape[1])
    best_rank = rankdata(-np.abs(class_contrasts(scaled, labels)), axis=1).min(0)
    return np.sort(np.argsort(best_rank, kind="stable")[:count])


def thin_svd(scaled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The left singular vectors and the singular values of a wide table, without those that are 0."""
    squares, vectors = np.linalg.eigh((scaled @ scaled.T).astype(np.float64))
    kept = squares >= squares[-1] * 1e-6
    return vectors[:, kept].astype(np.float32), np.sqrt(squares[kept].clip(1e-12)).astype(np.float32)
