"""python -m benchmarks.coverage [COHORTS] prints how often intervals and tests are right on simulated cohorts.

Each cohort is split as a study's is, a linear discriminant is fitted in every fold, and the truth is its score on
20,000 fresh patients. Each row of results/coverage.tsv is one interval. Columns marked t are the correlated t-test's,
from the fold scores alone, with Bonferroni's adjustment for the leader's rivals.
"""

import gc
import sys
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import softmax

from oncoprior.cohort.splits import TEST, make_splits
from oncoprior.cohort.targets.classes.predictions import probability_columns
from oncoprior.cohort.targets.metrics import metric_named
from oncoprior.evaluate.classes.metrics import score
from oncoprior.evaluate.intervals import fold_spread
from oncoprior.evaluate.leaderboard import compare, fold_scores, summarise
from oncoprior.storage import write_tsv

SIZES, SCHEMES, FOLDS, FRESH, FEATURES = (60, 200, 1000), ("kfold", "repeats"), 5, 20_000, 20
MIXES = {"50:50": (0.5, 0.5), "90:10": (0.9, 0.1), "50:25:15:10": (0.5, 0.25, 0.15, 0.1)}
# The distance between two classes, in standard deviations.
SIGNALS = {"none": 0, "weak": 0.8, "strong": 2.5, "near-perfect": 5.0}
PAIRED = ("balanced_accuracy", "macro_auc")


def draw(random: np.random.Generator, size: int, mix: tuple[float, ...], signal: float, blocks: int = 1) -> tuple:
    """Labels, and blocks x patients x features. Every block has the same signal, and noise of its own."""
    labels = np.zeros(0, int)
    while np.bincount(labels, minlength=len(mix)).min() < FOLDS:
        labels = random.choice(len(mix), size, p=mix)
    return labels, random.normal(size=(blocks, size, FEATURES)) + np.eye(FEATURES)[labels] * signal / 2**0.5


def fit(values: np.ndarray, labels: np.ndarray, shrinkage: float) -> tuple[np.ndarray, np.ndarray]:
    means = np.array([values[labels == label].mean(0) for label in np.unique(labels)])
    covariance = (1 - shrinkage) * np.cov((values - means[labels]).T) + shrinkage * np.eye(FEATURES)
    weights = np.linalg.solve(covariance, means.T)
    return weights, -(means * weights.T).sum(1) / 2


def predict(model: tuple[np.ndarray, np.ndarray], values: np.ndarray) -> np.ndarray:
    return softmax(values @ model[0] + model[1], axis=1)


def cross_validate(labels: np.ndarray, models: list[tuple[np.ndarray, float]], scheme: str, seed: int) -> tuple:
    """A prediction table, and each model's fits. A model is its table and its shrinkage."""
    roles = make_splits(pd.Series(labels), pd.Series(range(len(labels))), scheme, FOLDS, seed)
    tests = roles.to_numpy()[:, :FOLDS].T == TEST
    fits = [[fit(values[~test], labels[~test], shrinkage) for test in tests] for values, shrinkage in models]
    pairs = zip(fits, models, strict=True)
    chances = np.vstack([predict(own[k], values[tests[k]]) for own, (values, _) in pairs for k in range(FOLDS)])
    folds, samples = np.tile(np.nonzero(tests), len(models))
    classes = np.arange(chances.shape[1]).astype(str)
    table = probability_columns(chances, classes).assign(
        model=np.arange(len(models)).repeat(tests.sum()),
        fold=folds,
        sample=samples,
        label=classes[labels[samples]],
        call=classes[chances.argmax(1)],
    )
    return table, fits


def correlated_t(by_fold: np.ndarray, alpha: float = 0.05) -> np.ndarray:
    """The interval from the folds' scores alone."""
    variance, df = fold_spread(by_fold, 1 / FOLDS)
    return by_fold.mean() + np.array([-1, 1]) * stats.t.ppf(1 - alpha / 2, df) * variance**0.5


def intervals(size: int, mix: str, signal: str, scheme: str, cohorts: int) -> Iterator[tuple]:
    """Metric, truth, our interval and the correlated t's. A gap is between two shrinkages of the same model."""
    random = np.random.default_rng([size, list(MIXES).index(mix), list(SIGNALS).index(signal), len(scheme)])
    fresh_labels, (fresh,) = draw(random, FRESH, MIXES[mix], SIGNALS[signal])
    parts = np.split(np.arange(FRESH), FOLDS)
    for seed in range(cohorts):
        labels, (values,) = draw(random, size, MIXES[mix], SIGNALS[signal])
        table, fits = cross_validate(labels, [(values, 1), (values, 0.1)], scheme, seed)
        # Each fold's model gets its own fifth of the fresh patients.
        truths = [
            pd.DataFrame(
                [score(fresh_labels[rows], predict(model, fresh[rows])) for model, rows in zip(own, parts, strict=True)]
            ).mean()
            for own in fits
        ]
        scores = fold_scores(table)
        for row in summarise(table[table["model"] == 0], scores, 1 / FOLDS).dropna(subset="low").itertuples():
            facts = metric_named(row.metric)
            before = correlated_t(scores[row.metric].to_numpy()[:FOLDS]).clip(facts.least, facts.most)
            yield row.metric, truths[0][row.metric], row.low, row.high, *before
        metric = PAIRED[seed % 2]
        (gap,) = compare(scores[metric], 1 / FOLDS, table).itertuples()
        before = correlated_t((scores[metric][gap.model] - scores[metric][gap.other]).to_numpy())
        yield f"gap in {metric}", truths[gap.model][metric] - truths[gap.other][metric], gap.low, gap.high, *before


def claims(size: int, signal: float, shared: float, cohorts: int) -> Iterator[dict[str, bool]]:
    """Fifteen equal models, whose tables have the `shared` part of their noise in common, and one fitted on noise."""
    random = np.random.default_rng([size, round(10 * signal), round(10 * shared)])
    for seed in range(cohorts):
        labels, blocks = draw(random, size, MIXES[("50:50", "90:10")[seed // 2 % 2]], 0, 17)
        means = np.eye(FEATURES)[labels] * signal / 2**0.5
        tables = [*(shared**0.5 * blocks[15] + (1 - shared) ** 0.5 * blocks[:15] + means), blocks[16]]
        table, _ = cross_validate(labels, [(values, 1) for values in tables], SCHEMES[seed % 2], seed)
        scores = fold_scores(table)[[metric := PAIRED[seed // 4 % 2]]]
        tests = compare(scores[metric], 1 / FOLDS, table)
        out = set(tests.loc[tests["p_not_best"] < 0.05, "other"])
        best = summarise(table, scores, 1 / FOLDS).query("metric == @metric").nlargest(1, "mean")
        by_fold = scores[metric].to_numpy().reshape(16, FOLDS)
        leader = by_fold[by_fold.mean(1).argmax()]
        behind = [correlated_t(leader - own, 0.05 / 15)[0] > 0 for own in by_fold]
        yield {
            "an equal ruled out": bool(out - {15} if signal else out),
            "noise ruled out": 15 in out,
            "beats a guess": best["p_chance"].item() < 0.05,
            "t an equal": any(behind[:15] if signal else behind),
            "t noise": behind[15],
            "t beats": correlated_t(leader)[0] > 0.5,
        }


def main(cohorts: int = 48) -> None:
    gc.freeze()  # statsmodels collects garbage after each of Holm's adjustments
    columns = ["patients", "classes", "signal", "scheme", "metric", "truth", "low", "high", "t_low", "t_high"]
    cases = product(SIZES, MIXES, SIGNALS, SCHEMES)
    table = pd.DataFrame([(*case, *row) for case in cases for row in intervals(*case, cohorts)], columns=columns)
    write_tsv(table, "results/coverage.tsv")
    for name, low, high in ("", table["low"], table["high"]), ("t ", table["t_low"], table["t_high"]):
        table[f"{name}covers"], table[f"{name}width"] = table["truth"].between(low, high), high - low
    shown, leading = ["covers", "t covers", "width", "t width"], table[table["metric"] == "balanced_accuracy"]
    print(table.groupby(["metric", "patients"])[shown].mean().round(3).to_string())
    for factor in "classes", "signal", "scheme":
        print(leading.groupby([factor, "patients"])[shown].mean().round(3).to_string(), flush=True)
    cases = product(SIZES, (0, 1.5), (0, 0.8))
    rates = {case: pd.DataFrame(claims(*case, cohorts)).mean() for case in cases}
    print(pd.DataFrame(rates).T.rename_axis(["patients", "signal", "shared noise"]).round(3).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
