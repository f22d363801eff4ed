"""Weighted sums of several models' log probabilities: late fusion, stacking and calibration."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from oncoprior.models.balance import row_weights


class Stacker(NamedTuple):
    weights: np.ndarray  # members x classes, or members x 1
    offsets: np.ndarray  # per class

    def combine(self, probabilities: np.ndarray) -> np.ndarray:
        """Members x samples x classes, to samples x classes."""
        return softmax(self.logits(_log(probabilities)), axis=1)

    def logits(self, logs: np.ndarray) -> np.ndarray:
        return (logs * self.weights[:, None, :]).sum(0) + self.offsets


def fit_stacker(
    probabilities: np.ndarray, labels: np.ndarray, per_class: bool = False, shrinkage: float = 10, balance: float = 0
) -> Stacker:
    """Minimise the log loss over weights that are not negative, drawn towards their common mean by `shrinkage`.

    With `per_class` this is X2Graph's member x class matrix. Otherwise each member has one weight, and each class an
    offset, which restores the class shares that balanced training removed.
    """
    logs = _log(probabilities)
    members, _, classes = logs.shape
    counted, shape = row_weights(labels, balance)[:, None], (members, classes if per_class else 1)
    truth = np.eye(classes)[labels] * counted
    start = np.concatenate([np.full(shape, 1 / members).ravel(), np.zeros(classes)])

    def unpack(vector: np.ndarray) -> Stacker:
        return Stacker(vector[:-classes].reshape(shape), vector[-classes:])

    def objective(vector: np.ndarray) -> tuple[float, np.ndarray]:
        stacker = unpack(vector)
        fitted = log_softmax(stacker.logits(logs), axis=1)
        error, unevenness = np.exp(fitted) * counted - truth, stacker.weights - stacker.weights.mean()
        by_weight = (logs * error).sum(1) if per_class else (logs * error).sum((1, 2))[:, None]
        # A mild pull to the plain mean keeps the weights finite when a few rows are all called rightly.
        drift = vector - start
        loss = -(fitted * truth).sum() + shrinkage * np.square(unevenness).sum() + drift @ drift / 2
        return loss, np.concatenate([(by_weight + 2 * shrinkage * unevenness).ravel(), error.sum(0)]) + drift

    bounds = [(0, None)] * (len(start) - classes) + [(0, 0) if per_class else (None, None)] * classes
    return unpack(minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds).x)


def _log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(probabilities, 1e-9))
