"""Scores of one set of predictions."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from oncoprior.evaluate.predictions import classes_and_probabilities


def score(labels: np.ndarray, probabilities: np.ndarray, calls: np.ndarray | None = None) -> dict[str, float]:
    """Every metric, from class positions. Averages run over the classes that occur in `labels`.

    All come from one confusion matrix and one ranking: bootstraps and nulls score thousands of sets.
    """
    count, classes = probabilities.shape
    calls = probabilities.argmax(1) if calls is None else calls
    truth = np.eye(classes)[labels]
    confusion = truth.T @ np.eye(classes)[calls]
    actual, called, right = confusion.sum(1), confusion.sum(0), confusion.diagonal()
    occurs, shares = actual > 0, actual / count
    recall, f1 = right / np.maximum(actual, 1), 2 * right / np.maximum(actual + called, 1)
    chance = shares @ called / count
    pairs = actual * (count - actual)
    wins = (rankdata(probabilities, axis=0) * truth).sum(0) - actual * (actual + 1) / 2
    auc = np.where(pairs > 0, wins / np.maximum(pairs, 1), np.nan)[occurs]
    return {
        "accuracy": right.sum() / count,
        "balanced_accuracy": recall[occurs].mean(),
        "macro_auc": auc.mean(),
        "weighted_auc": auc @ shares[occurs],
        "macro_f1": f1[occurs].mean(),
        "kappa": (right.sum() / count - chance) / (1 - chance) if chance < 1 else np.nan,
        "weighted_precision": right / np.maximum(called, 1) @ shares,
        "weighted_recall": recall @ shares,
        "weighted_f1": f1 @ shares,
        "log_loss": -np.log(np.maximum((probabilities * truth).sum(1), 1e-15)).mean(),
        "brier": np.square(probabilities - truth).sum(1).mean(),
    }


def as_positions(predictions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The arguments of `score`, from a prediction table."""
    classes, probabilities = classes_and_probabilities(predictions)
    position = pd.Index(classes).get_indexer
    return position(predictions["label"]), probabilities, position(predictions["call"])


def reliability(labels: np.ndarray, probabilities: np.ndarray, bins: int = 15) -> pd.DataFrame:
    """The most probable class's mean confidence and accuracy, in bins of equal width."""
    rows = pd.DataFrame({"confidence": probabilities.max(1), "accuracy": probabilities.argmax(1) == labels})
    binned = rows.groupby(np.minimum(rows["confidence"].to_numpy() * bins, bins - 1).astype(int))
    return binned.mean().assign(samples=binned.size())


def calibration_error(labels: np.ndarray, probabilities: np.ndarray) -> float:
    curve = reliability(labels, probabilities)
    return float(np.average((curve["confidence"] - curve["accuracy"]).abs(), weights=curve["samples"]))
