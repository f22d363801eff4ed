"""A task's models side by side, from their test predictions."""

from itertools import combinations

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from oncoprior.evaluate.calibration import calibration
from oncoprior.evaluate.design import Design
from oncoprior.evaluate.influence import Influence, influences, paired_steps
from oncoprior.evaluate.intervals import PatientErrors, bounded, difference, fold_spread
from oncoprior.evaluate.metrics import as_positions, call_metrics, class_counts, guess_levels, score
from oncoprior.evaluate.multiplicity import best_of_many, not_best

_NEED_EVERY_CLASS = ("balanced_accuracy", "macro_f1", "kappa")
_SUMMARY = ["model", "metric", "mean", "sd", "low", "high", "noise_floor", "p_chance"]
_COMPARISON = ["metric", "model", "other", "difference", "low", "high", "p_value"]


def fold_scores(predictions: pd.DataFrame) -> pd.DataFrame:
    """Model and fold x metrics."""
    found = {}
    for model, own in predictions.groupby("model", sort=False):
        labels, probabilities, calls = as_positions(own)
        folds = own.groupby("fold", sort=False).indices
        for fold, rows in folds.items():
            found[model, fold] = score(labels[rows], probabilities[rows], calls[rows])
            # A fold of whole sites may lack a class, and is lent the average fold's calls of it. Left out, the class
            # would let a constant guess score far above chance.
            if (lent := ~np.isin(labels, labels[rows])).any():
                counts = [class_counts(labels[part], calls[part], probabilities.shape[1]) for part in (rows, lent)]
                whole = call_metrics(*(len(folds) * counts[0] + counts[1]))
                found[model, fold] |= {metric: float(whole[metric]) for metric in _NEED_EVERY_CLASS}
    return pd.DataFrame.from_dict(found, orient="index")


def summarise(predictions: pd.DataFrame, scores: pd.DataFrame, test_share: float) -> pd.DataFrame:
    """Each model's mean over folds with its 95% interval. Calibration error is pooled, and has a noise floor instead.

    `p_chance` is the chance of such a score from any of the models without a signal or, for calibration error, from
    this one if perfectly calibrated.
    """
    design, tested = _aligned(predictions)
    moved = {model: influences(design, *own) for model, own in tested.items()}
    levels = guess_levels(np.unique(design.labels, return_counts=True)[1])
    rows: dict[str, list[tuple]] = {model: [] for model in tested}
    for metric in scores:
        errors = _errors(design, [own[metric] for own in moved.values()], test_share)
        found, p_values = [], []
        for alone, (model, by_fold) in zip(np.eye(len(tested)), _by_model(scores[metric], list(tested)), strict=True):
            mean, sd = _mean(by_fold), by_fold.std(ddof=1) if len(by_fold) > 1 else np.nan
            spread = errors.spread(alone, by_fold)
            low, high, p_value = bounded(metric, mean, moved[model][metric], spread, levels.get(metric, np.nan))
            found.append((model, metric, mean, sd, low, high, np.nan))
            p_values.append(p_value)
        adjusted = best_of_many(np.array(p_values), errors.covariance) if metric in levels else p_values
        for row, p_value in zip(found, adjusted, strict=True):
            rows[row[0]].append((*row, p_value))
    for model, (probabilities, _) in tested.items():
        error, floor, p_value = calibration(design.labels, probabilities, design.patients)
        rows[model].append((model, "calibration_error", error, np.nan, np.nan, np.nan, floor, p_value))
    return pd.DataFrame([row for own in rows.values() for row in own], columns=_SUMMARY)


def compare(scores: pd.Series, test_share: float, predictions: pd.DataFrame | None = None) -> pd.DataFrame:
    """Every pair of models on one metric, the better one first.

    `adjusted_p` allows for all pairs. `p_not_best`, on the leader's pairs, asks whether the other model can be the
    best; of several equal models, any is ruled out at most that often. Fold scores without their `predictions` say
    nothing of the patients or of how alike the models are, which leaves the correlated t-test and Holm's adjustment.
    """
    metric = str(scores.name)
    # The very means that `summarise` gives, so that both tables break a tie alike.
    means = pd.Series({model: _mean(own) for model, own in _by_model(scores, list(scores.index.unique(0)))})
    models = list(means.sort_values(ascending=False, kind="stable").index)
    by_fold, alone = scores.unstack().loc[models].to_numpy(), np.eye(len(models))
    errors = step = None
    if predictions is not None:
        design, tested = _aligned(predictions)
        errors = _errors(design, [influences(design, *tested[model])[metric] for model in models], test_share)
        step = paired_steps(design)[metric]
    rows = []
    for first, second in combinations(range(len(models)), 2):
        gaps = by_fold[first] - by_fold[second]
        gap = _mean(gaps := gaps[~np.isnan(gaps)])
        spread = errors.spread(alone[first] - alone[second], gaps) if errors else fold_spread(gaps, test_share)
        margin, p_value = difference(gap, *spread, step)
        rows.append((metric, models[first], models[second], gap, gap - margin, gap + margin, p_value))
    table = pd.DataFrame(rows, columns=_COMPARISON)
    p_values = table["p_value"].fillna(1).to_numpy(float)
    adjusted = multipletests(p_values, method="holm")[1] if rows else p_values
    behind = adjusted[: len(models) - 1]
    if errors and rows:
        between_folds = np.cov(np.nan_to_num(by_fold)) / by_fold.shape[1]
        behind = not_best(p_values[: len(behind)], errors.covariance + between_folds)
    return table.assign(adjusted_p=adjusted, p_not_best=pd.Series(behind, dtype=float))


def _aligned(predictions: pd.DataFrame) -> tuple[Design, dict[str, tuple[np.ndarray, np.ndarray]]]:
    """The test rows that all models share, and each model's probabilities and calls in their order."""
    tables = {model: rows.sort_values(["fold", "sample"]) for model, rows in predictions.groupby("model", sort=False)}
    design = Design.of_table(next(iter(tables.values())))
    return design, {model: as_positions(rows)[1:] for model, rows in tables.items()}


def _errors(design: Design, moved: list[Influence], test_share: float) -> PatientErrors:
    return PatientErrors(design, np.column_stack([own.rows for own in moved]), test_share)


def _by_model(scores: pd.Series, models: list[str]) -> list[tuple[str, np.ndarray]]:
    """A fold of one class has no AUC, and is left out."""
    owners, values = scores.index.get_level_values(0).to_numpy(), scores.to_numpy()
    return [(model, values[(owners == model) & ~np.isnan(values)]) for model in models]


def _mean(values: np.ndarray) -> float:
    return values.mean() if len(values) else np.nan
