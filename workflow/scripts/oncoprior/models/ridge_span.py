"""Narrows a table that is both tall and wide to the few axes that ridge regression needs."""

import numpy as np
from scipy.linalg import orth
from sklearn.linear_model import Ridge

_RIDGE_TOLERANCE = 1e-4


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
