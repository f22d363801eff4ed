"""Scores of one set of predictions."""

import numpy as np

from oncoprior.cohort.targets.classes.metrics import LEAST_PROBABILITY, ClassMetrics
from oncoprior.cohort.targets.classes.predictions import class_aucs


def score(labels: np.ndarray, probabilities: np.ndarray, calls: np.ndarray | None = None) -> dict[str, float]:
    """Every metric, from class positions. Averages run over the classes that occur in `labels`.

    All come from one confusion matrix and one ranking: bootstraps and nulls score thousands of sets.
    """
    count, classes = probabilities.shape
    counts = class_counts(labels, probabilities.argmax(1) if calls is None else calls, classes)
    auc, sizes = class_aucs(labels, probabilities), counts[0][counts[0] > 0]
    found = call_metrics(*counts) | {"macro_auc": auc.mean(), "weighted_auc": auc @ sizes / count}
    found |= {name: values.mean() for name, values in losses(labels, probabilities).items()}
    return {name: float(found[name]) for name in ClassMetrics.by_name if name in found}


def class_counts(labels: np.ndarray, calls: np.ndarray, classes: int) -> np.ndarray:
    """The arguments of `call_metrics`: each class's rows, calls and right calls."""
    return np.array([np.bincount(rows, minlength=classes) for rows in (labels, calls, labels[labels == calls])], float)


def call_metrics(actual: np.ndarray, called: np.ndarray, right: np.ndarray) -> dict[str, np.ndarray]:
    """The metrics that use the calls alone. Classes are on the last axis."""
    count = actual.sum(-1, keepdims=True)
    evenly, shares = (actual > 0) / (actual > 0).sum(-1, keepdims=True), actual / count
    recall, f1 = right / np.maximum(actual, 1), 2 * right / np.maximum(actual + called, 1)
    accuracy, chance = (right / count).sum(-1), (shares * called / count).sum(-1)
    return {
        "accuracy": accuracy,
        "balanced_accuracy": (recall * evenly).sum(-1),
        "macro_f1": (f1 * evenly).sum(-1),
        "kappa": (accuracy - chance) / np.where(chance < 1, 1 - chance, np.nan),
        "weighted_precision": (right / np.maximum(called, 1) * shares).sum(-1),
        "weighted_recall": accuracy,
        "weighted_f1": (f1 * shares).sum(-1),
    }


def losses(labels: np.ndarray, probabilities: np.ndarray) -> dict[str, np.ndarray]:
    """Each row's part in the metrics for which lower is better."""
    truth = np.eye(probabilities.shape[1])[labels]
    return {
        "log_loss": -np.log(np.maximum((probabilities * truth).sum(1), LEAST_PROBABILITY)),
        "brier": np.square(probabilities - truth).sum(1),
    }
