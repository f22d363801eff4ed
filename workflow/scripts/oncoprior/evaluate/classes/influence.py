"""How far each tested row moves each metric, and how far one more patient could."""

import numpy as np
from scipy.stats import rankdata

from oncoprior.evaluate.classes.metrics import call_metrics, class_counts, losses
from oncoprior.evaluate.design import Design
from oncoprior.evaluate.scoring import Influence

_NUDGE = 1e-5


def influences(
    design: Design, labels: np.ndarray, probabilities: np.ndarray, calls: np.ndarray
) -> dict[str, Influence]:
    classes = probabilities.shape[1]
    sizes, weights = np.bincount(labels, minlength=classes), np.zeros(classes)
    weights[labels] = design.rows_per_patient()
    # The new patient also enlarges the class.
    weights *= sizes / np.maximum(sizes + weights, 1)
    return (
        _of_calls(labels, calls, weights)
        | _of_ranks(design, labels, probabilities, weights)
        | _of_losses(labels, probabilities, weights)
    )


def paired_steps(design: Design) -> dict[str, float]:
    """The most that one patient, whom one model gets right and the other wrong, adds to their difference."""
    labels, weights = design.strata, np.zeros(design.strata.max() + 1)
    weights[labels] = design.rows_per_patient()
    # Two rankings of a patient mostly differ by degrees, where two calls differ wholly.
    ranks = _of_ranks(design, labels, np.eye(len(weights))[labels], weights / 2)
    return {name: own.fall for name, own in (_of_calls(labels, labels, weights) | ranks).items()}


def _of_calls(labels: np.ndarray, calls: np.ndarray, weights: np.ndarray) -> dict[str, Influence]:
    classes = len(weights)
    counts = class_counts(labels, calls, classes)
    nudges = _NUDGE * np.eye(3 * classes).reshape(-1, 3, classes)
    nudges[:, 0] *= counts[0] > 0
    nudged, found = call_metrics(*(counts + nudges).swapaxes(0, 1)), {}
    for name, value in call_metrics(*counts).items():
        by_actual, by_called, by_right = ((nudged[name] - value) / _NUDGE).reshape(3, classes)
        cells = by_actual[:, None] + by_called + np.diag(by_right)
        steps = cells * weights[:, None]
        found[name] = Influence(float(value), cells[labels, calls], -steps.min(), steps.max())
    return found


def _of_ranks(
    design: Design, classes: np.ndarray, probabilities: np.ndarray, weights: np.ndarray
) -> dict[str, Influence]:
    """DeLong's placements, taken within folds, since each fold's model has a scale of its own."""
    present, labels = np.unique(classes, return_inverse=True)
    truth = np.eye(len(present), dtype=bool)[labels]
    placements = np.full(truth.shape, np.nan)
    for fold in range(design.folds.max() + 1):
        rows = design.folds == fold
        placements[rows] = _placements(truth[rows], probabilities[rows][:, present])
    placed = ~np.isnan(placements)
    inside, outside = (np.maximum((side & placed).sum(0), 1) for side in (truth, ~truth))
    auc = np.nansum(placements * truth, 0) / inside
    centres = np.where(truth, auc, np.nansum(placements * ~truth, 0) / outside)
    leverage = np.where(np.eye(len(present), dtype=bool), 1 / inside, 1 / outside)
    by_class, found = np.nan_to_num(placements - centres) * leverage[labels], {}
    for name, shares in ("macro_auc", np.full(len(auc), 1 / len(auc))), ("weighted_auc", truth.mean(0)):
        mix = (auc[labels] - auc @ shares) / len(labels) if name == "weighted_auc" else 0
        # A patient whom a model misses lands anywhere among the others, so halfway on average.
        fall, rise = ((leverage @ (shares * room) * weights[present]).max() / 2 for room in (auc, 1 - auc))
        found[name] = Influence(auc @ shares, by_class @ shares + mix, fall, rise)
    return found


def _placements(truth: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Rows x classes: the share of a row's pairs with the other side of the class that are in the right order."""
    ranks = rankdata(probabilities, axis=0)
    below = ranks - rankdata(ranks + len(truth) * truth, axis=0) + truth * (~truth).sum(0)
    others = np.where(truth, (~truth).sum(0), truth.sum(0))
    share = below / np.where(others > 0, others, np.nan)
    return np.where(truth, share, 1 - share)


def _of_losses(labels: np.ndarray, probabilities: np.ndarray, weights: np.ndarray) -> dict[str, Influence]:
    count, found = len(labels), {}
    # Log loss has no worst case, so take a patient whose class was given one chance in all those tested.
    worst = {"log_loss": np.log(count), "brier": 2.0}
    for name, values in losses(labels, probabilities).items():
        mean, share = values.mean(), weights.max() / count
        rise = (max(worst[name], values.max()) - mean) * share
        found[name] = Influence(mean, (values - mean) / count, mean * share, rise)
    return found
