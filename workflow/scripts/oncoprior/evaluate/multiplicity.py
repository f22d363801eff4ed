"""P-values that allow for the number of models, and for how alike the models are."""

import numpy as np
from scipy.special import ndtri

_DRAWS = 20_000


def not_best(p_values: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Adjust the two-sided p of each other model against the first, which leads.

    Among equal models the scores choose both the leader and the laggard, so a gap is measured against the largest of
    all pairs. Each model that is ruled out leaves the set: Hansen, Lunde and Nason's model confidence set.
    """
    order = np.argsort(-p_values, kind="stable")
    scores = _null_scores(covariance)[np.r_[0, order + 1]]
    largest, adjusted = np.zeros(_DRAWS), []
    for rivals, p_value in enumerate(p_values[order], 1):
        largest = np.maximum(largest, np.abs(_standardised(scores[:rivals] - scores[rivals])).max(0))
        adjusted.append(_tail(largest, -ndtri(p_value / 2), p_value, rivals * (rivals + 1) // 2))
    return np.maximum.accumulate(adjusted[::-1])[::-1][np.argsort(order)]


def best_of_many(p_values: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Adjust each model's one-sided p by the chance that any of the models does as well."""
    largest = _standardised(_null_scores(covariance)).max(0)
    return np.array([_tail(largest, -ndtri(p_value), p_value, len(p_values)) for p_value in p_values])


def _null_scores(covariance: np.ndarray) -> np.ndarray:
    """Models x draws."""
    variances, axes = np.linalg.eigh(np.nan_to_num(covariance))
    return axes * np.sqrt(variances.clip(0)) @ np.random.default_rng(0).standard_normal((len(axes), _DRAWS))


def _standardised(draws: np.ndarray) -> np.ndarray:
    return draws / np.maximum(draws.std(1, keepdims=True), 1e-7)


def _tail(largest: np.ndarray, observed: float, p_value: float, tests: int) -> float:
    """Bonferroni's bound takes over where the draws run out."""
    return float(np.clip((1 + (largest >= observed).sum()) / (1 + _DRAWS), p_value, tests * p_value))
