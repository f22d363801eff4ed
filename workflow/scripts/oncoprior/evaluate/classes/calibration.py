"""Whether probabilities can be taken at face value, and how far off even true ones look in a cohort of this size."""

import numpy as np
import pandas as pd

from oncoprior.evaluate.scoring import PooledError

_BINS, _DRAWS = 15, 999


def reliability(labels: np.ndarray, probabilities: np.ndarray) -> pd.DataFrame:
    """The most probable class's mean confidence and accuracy, in bins of equal width."""
    rows = pd.DataFrame({"confidence": probabilities.max(1), "accuracy": probabilities.argmax(1) == labels})
    binned = rows.groupby(_bins(probabilities))
    return binned.mean().assign(samples=binned.size())


def calibration(labels: np.ndarray, probabilities: np.ndarray, patients: np.ndarray) -> PooledError:
    """`patients` numbers the rows' patients from 0. All rows of a patient share one draw, so count once."""
    confidence, bins, random = probabilities.max(1), _bins(probabilities), np.random.default_rng(0)

    def error(right: np.ndarray) -> float:
        return float(np.abs(np.bincount(bins, right - confidence)).sum() / len(labels))

    observed, count = error(probabilities.argmax(1) == labels), patients.max() + 1
    drawn = np.array([error(random.random(count)[patients] < confidence) for _ in range(_DRAWS)])
    return PooledError(observed, drawn.mean(), (1 + (drawn >= observed).sum()) / (1 + _DRAWS))


def _bins(probabilities: np.ndarray) -> np.ndarray:
    return np.minimum(probabilities.max(1) * _BINS, _BINS - 1).astype(int)
