"""A classifier's columns in the prediction table: call, and `p:<class>` for each class."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

_PREFIX = "p:"


def probability_columns(probabilities: np.ndarray, classes: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(probabilities, columns=[f"{_PREFIX}{name}" for name in classes], dtype=float)


def call_columns(classes: np.ndarray, probabilities: np.ndarray, calls: np.ndarray) -> pd.DataFrame:
    """`calls` are positions in `classes`."""
    return pd.DataFrame({"call": classes[calls]}).join(probability_columns(probabilities, classes))


def classes_and_probabilities(predictions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    columns = [column for column in predictions if column.startswith(_PREFIX)]
    return np.array([column.removeprefix(_PREFIX) for column in columns], object), predictions[columns].to_numpy()


def as_positions(predictions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Labels, probabilities and calls, with each class as its position."""
    classes, probabilities = classes_and_probabilities(predictions)
    position = pd.Index(classes).get_indexer
    return position(predictions["label"]), probabilities, position(predictions["call"])


def class_aucs(labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Of each class that occurs among the positions in `labels`, against the rest. NaN if there is no rest."""
    count, classes = probabilities.shape
    sizes = np.bincount(labels, minlength=classes)
    wins = (rankdata(probabilities, axis=0) * np.eye(classes)[labels]).sum(0) - sizes * (sizes + 1) / 2
    pairs = sizes * (count - sizes)
    return np.where(pairs > 0, wins / np.maximum(pairs, 1), np.nan)[sizes > 0]
