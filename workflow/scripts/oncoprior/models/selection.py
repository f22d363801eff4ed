"""Ways to narrow a wide table: its most telling features, or a few axes that hold the best weights."""

import numpy as np
from scipy.linalg import orth
from scipy.stats import rankdata
from sklearn.linear_model import Ridge

_RIDGE_TOLERANCE = 1e-4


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


def row_span(scaled: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The left singular vectors and the singular values of a wide table, without those that are 0."""
    squares, vectors = np.linalg.eigh((scaled @ scaled.T).astype(np.float64))
    kept = squares >= squares[-1] * 1e-6
    return vectors[:, kept].astype(np.float32), np.sqrt(squares[kept].clip(1e-12)).astype(np.float32)


def ridge_span(
    scaled: np.ndarray, labels: np.ndarray, balance: np.ndarray, penalty: float
) -> tuple[np.ndarray, np.ndarray]:
    """Orthonormal axes that hold ridge's weights at `penalty` or more, and the rows along them.

    Each step adds the loss's gradients. They span a Krylov space, which is the same for every class and penalty.
    """
    shares = balance.astype(np.float32)[:, None]
    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels, 1:]
    axes, narrow = np.empty((0, scaled.shape[1]), np.float32), np.empty((len(scaled), 0), np.float32)
    gradients = (shares * (targets - np.average(targets, 0, balance))).astype(np.float32).T @ scaled
    enough = _RIDGE_TOLERANCE * np.linalg.norm(gradients)
    while np.linalg.norm(gradients) > enough and len(axes) < min(scaled.shape):
        fresh = orth(gradients.T, _RIDGE_TOLERANCE).T
        axes, narrow = np.vstack([axes, fresh]), np.hstack([narrow, scaled @ fresh.T])
        fitted = Ridge(penalty).fit(narrow, targets, balance).predict(narrow).reshape(targets.shape)
        gradients = (shares * (targets - fitted)).T @ scaled
        for _ in range(2):  # once leaves rounding errors along the old axes
            gradients -= gradients @ axes.T @ axes
    return axes, narrow
