"""Whether a call could be the work of a patient's missing genes, which may be few and yet be a class's markers."""

from collections.abc import Callable

import numpy as np
import pandas as pd

# The rise in a class's probability, for another class's mean patient, from which calls of it are not trusted.
_MAX_RISE, _MAX_RISE_IF_LOST = 0.3, 0.05
_STANDARD_ERRORS = 3


def class_centroids(table: pd.DataFrame, labels: pd.Series) -> np.ndarray:
    """Each class's mean patient, but for the differences that chance explains, which a model may have memorised."""
    by_class, classes, overall = table.groupby(labels), np.unique(labels), table.mean().to_numpy()
    means, counts = by_class.mean().reindex(classes).to_numpy(), by_class.count().reindex(classes).to_numpy()
    chance = _STANDARD_ERRORS * table.std().to_numpy() / np.sqrt(np.maximum(counts, 1))
    return np.where(np.abs(means - overall) > chance, means, overall)


def favoured_by_gaps(
    probabilities_of: Callable[[pd.DataFrame], np.ndarray],
    centroids: pd.DataFrame,
    gaps: np.ndarray,
    usual_gaps: np.ndarray,
) -> np.ndarray:
    """Patients x classes: whether blanking a patient's `gaps` in the classes' mean patients moves another to the class.

    So it is, too, for a class that has lost its own markers, since what is left of it is a guess.
    `usual_gaps` are those that the model has learned to do without, and are blank on both sides of the comparison.
    """
    classes = len(centroids)
    favoured = np.zeros((len(gaps), classes), bool)
    if not (affected := (gaps != usual_gaps).any(1)).any():
        return favoured
    patterns = np.concatenate([gaps[affected], usual_gaps[affected]])
    keys = [pattern.tobytes() for pattern in np.packbits(patterns, axis=1)]
    _, first, pattern_of = np.unique(pd.factorize(np.array(keys, object))[0], return_index=True, return_inverse=True)
    blanked = (np.where(patterns[first], np.nan, centroid) for centroid in centroids.to_numpy(np.float32))
    outputs = np.stack([probabilities_of(pd.DataFrame(rows, columns=centroids.columns)) for rows in blanked], axis=1)
    after, before = np.split(outputs[pattern_of], 2)
    # A class that loses its markers may scatter over several others.
    lost = after.diagonal(axis1=1, axis2=2) < before.diagonal(axis1=1, axis2=2) / 2
    rises = after - before > np.where(lost, _MAX_RISE_IF_LOST, _MAX_RISE)[:, :, None]
    favoured[affected] = (rises & ~np.eye(classes, dtype=bool)).any(1) | lost
    return favoured
