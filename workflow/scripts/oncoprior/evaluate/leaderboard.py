"""A task's models side by side, from their test predictions."""

from itertools import combinations

import numpy as np
import pandas as pd
from statsmodels.stats.multitest import multipletests

from oncoprior.cohort.targets import DEFAULT_TARGET
from oncoprior.cohort.targets.metrics import metric_named
from oncoprior.evaluate.design import Design
from oncoprior.evaluate.intervals import PatientErrors, bounded, difference, fold_spread
from oncoprior.evaluate.multiplicity import best_of_many, not_best
from oncoprior.evaluate.scoring import Arrays, Influence, Scoring

_SUMMARY = ["model", "metric", "mean", "sd", "low", "high", "noise_floor", "p_chance"]
_COMPARISON = ["metric", "model", "other", "difference", "low", "high", "p_value"]


def fold_scores(predictions: pd.DataFrame, target: str = DEFAULT_TARGET) -> pd.DataFrame:
    """Model and fold x metrics."""
    scoring = Scoring.of(target)
    found: dict[tuple, dict[str, float]] = {}
    for model, own in predictions.groupby("model", sort=False):
        by_fold = scoring.score_folds(scoring.arrays(own), own.groupby("fold", sort=False).indices)
        found |= {(model, fold): scores for fold, scores in by_fold.items()}
    return pd.DataFrame.from_dict(found, orient="index")


def summarise(
    predictions: pd.DataFrame, scores: pd.DataFrame, test_share: float, target: str = DEFAULT_TARGET
) -> pd.DataFrame:
    """Each model's mean over folds with its 95% interval. An error that is pooled has a noise floor instead.

    `p_chance` is the chance of such a score from any of the models without a signal or, for a pooled error, from
    this one if it were faultless.
    """
    scoring, (design, tested) = Scoring.of(target), _aligned(predictions, target)
    moved = {model: scoring.influences(design, own) for model, own in tested.items()}
    rows: dict[str, list[tuple]] = {model: [] for model in tested}
    for metric in scores:
        errors = _errors(design, [own[metric] for own in moved.values()], test_share)
        facts, found, p_values = metric_named(metric), [], []
        level = facts.chance_level(np.bincount(design.strata).tolist())
        for alone, (model, by_fold) in zip(np.eye(len(tested)), _by_model(scores[metric], list(tested)), strict=True):
            mean, sd = _mean(by_fold), by_fold.std(ddof=1) if len(by_fold) > 1 else np.nan
            spread = errors.spread(alone, by_fold)
            low, high, p_value = bounded(facts, mean, moved[model][metric], spread, np.nan if level is None else level)
            found.append((model, metric, mean, sd, low, high, np.nan))
            p_values.append(p_value)
        adjusted = p_values if level is None else best_of_many(np.array(p_values), errors.covariance)
        for row, p_value in zip(found, adjusted, strict=True):
            rows[row[0]].append((*row, p_value))
    for model, arrays in tested.items():
        for metric, (error, floor, p_value) in scoring.pooled_errors(design, arrays).items():
            rows[model].append((model, metric, error, np.nan, np.nan, np.nan, floor, p_value))
    return pd.DataFrame([row for own in rows.values() for row in own], columns=_SUMMARY)


def compare(
    scores: pd.Series, test_share: float, predictions: pd.DataFrame | None = None, target: str = DEFAULT_TARGET
) -> pd.DataFrame:
    """Every pair of models on one metric, the better one first, with its lead as a positive difference.

    `adjusted_p` allows for all pairs. `p_not_best`, on the leader's pairs, asks whether the other model can be the
    best; of several equal models, any is ruled out at most that often. Fold scores without their `predictions` say
    nothing of the patients or of how alike the models are, which leaves the correlated t-test and Holm's adjustment.
    """
    metric = str(scores.name)
    scores = metric_named(metric).sign * scores
    # The very means that `summarise` gives, so that both tables break a tie alike.
    means = pd.Series({model: _mean(own) for model, own in _by_model(scores, list(scores.index.unique(0)))})
    models = list(means.sort_values(ascending=False, kind="stable").index)
    by_fold, alone = scores.unstack().loc[models].to_numpy(), np.eye(len(models))
    errors = step = None
    if predictions is not None:
        scoring, (design, tested) = Scoring.of(target), _aligned(predictions, target)
        errors = _errors(design, [scoring.influences(design, tested[model])[metric] for model in models], test_share)
        step = scoring.paired_steps(design).get(metric)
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
        between_folds = np.cov(np.nan_to_num(by_fold)) / by_fold.shape[1] if by_fold.shape[1] > 1 else 0
        behind = not_best(p_values[: len(behind)], errors.covariance + between_folds)
    return table.assign(adjusted_p=adjusted, p_not_best=pd.Series(behind, dtype=float))


def _aligned(predictions: pd.DataFrame, target: str) -> tuple[Design, dict[str, Arrays]]:
    """The test rows that all models share, and each model's predictions in their order."""
    tables = {model: rows.sort_values(["fold", "sample"]) for model, rows in predictions.groupby("model", sort=False)}
    design = Design.of_table(next(iter(tables.values())), target)
    return design, {model: Scoring.of(target).arrays(rows) for model, rows in tables.items()}


def _errors(design: Design, moved: list[Influence], test_share: float) -> PatientErrors:
    return PatientErrors(design, np.column_stack([own.rows for own in moved]), test_share)


def _by_model(scores: pd.Series, models: list[str]) -> list[tuple[str, np.ndarray]]:
    """A fold without a score, such as the AUC of one class, is left out."""
    owners, values = scores.index.get_level_values(0).to_numpy(), scores.to_numpy()
    return [(model, values[(owners == model) & ~np.isnan(values)]) for model in models]


def _mean(values: np.ndarray) -> float:
    return values.mean() if len(values) else np.nan
