"""Fits on real and null priors, turned into verdicts and into the GINCCo paper's table of controls."""

from itertools import product

import numpy as np
import pandas as pd

from oncoprior.cohort.splits import FINAL, TEST
from oncoprior.cohort.targets import DEFAULT_TARGET, TARGETS, stored_target
from oncoprior.cohort.targets.metrics import Metrics, metric_named
from oncoprior.cohort.targets.outcome import Outcome
from oncoprior.evaluate import ALPHA
from oncoprior.evaluate.design import Design
from oncoprior.evaluate.intervals import PatientErrors
from oncoprior.evaluate.scoring import Scoring
from oncoprior.evaluate.verdict import HELPED, HURT, UNDECIDED, PatientNoise, judge, sentence

# Each scrambled prior, with the absence of one that the same model is also compared with.
SCRAMBLED = {"random complexes": "no complexes", "rewired": "no edges"}
_STEP = "step:"
_NO_SIGNAL = (
    "The prior can't be judged against {row.null}: no model of this task is shown to beat a guess, so a gap of "
    "{row.gain:+.3f} in {row.metric} may be luck."
)
_NOT_THE_BIOLOGY = " It was not shown to beat scrambled copies of itself, so this is no evidence for its biology."


def step_columns(plan: pd.DataFrame, target: str = DEFAULT_TARGET) -> dict[str, float]:
    """Columns for a table of fits: how far one of the task's tested patients can move each metric."""
    outcome = Outcome.of(target)
    rows = np.nonzero(plan.drop(columns=[*outcome.columns, "group"]).to_numpy() == TEST)[0]
    design = Design.of(outcome.strata(outcome.labels_in(plan)).to_numpy()[rows], plan["group"].to_numpy()[rows], rows)
    return {_STEP + metric: step for metric, step in Scoring.of(target).paired_steps(design).items()}


def score_fits(predictions: pd.DataFrame, plan: pd.DataFrame, target: str) -> pd.DataFrame:
    """A row of scores for each fit in a table of test predictions."""
    keys, scoring = ["task", "model", "fold", "prior", "replicate"], Scoring.of(target)
    rows = [
        dict(zip(keys, fit, strict=True)) | scoring.score(scoring.arrays(own)) | {"test_share": len(own) / len(plan)}
        for fit, own in predictions.groupby(keys, sort=False)
    ]
    fits = pd.DataFrame(rows).assign(**step_columns(plan, target), target=target)
    has_folds = len(plan.columns.difference([*Outcome.of(target).columns, "group", FINAL])) > 1
    if has_folds or "real" not in set(fits["prior"]):
        return fits
    return fits.join(
        _patient_noise(predictions.assign(group=predictions["sample"].map(plan["group"])), target), "prior"
    )


def _patient_noise(predictions: pd.DataFrame, target: str) -> pd.DataFrame:
    """By kind of null, the `PatientNoise` of each metric on one test set, in columns named `field:metric`."""
    scoring = Scoring.of(target)
    fits = {fit: own.sort_values("sample") for fit, own in predictions.groupby(["prior", "replicate"])}
    design = Design.of_table(fits["real", 0], target)
    moved = {fit: scoring.influences(design, scoring.arrays(own)) for fit, own in fits.items()}
    found: dict[str, dict[str, float]] = {}
    for prior, metric in product(set(predictions["prior"]) - {"real"}, Metrics.of(target).ranking):
        rows = [moved["real", 0][metric].rows, *(own[metric].rows for fit, own in moved.items() if fit[0] == prior)]
        errors, nulls = PatientErrors(design, np.column_stack(rows), 0), len(rows) - 1
        gain = errors.spread(np.r_[1, np.full(nulls, -1 / nulls)], np.zeros(1))
        among = errors.covariance[1:, 1:]
        noise = PatientNoise(gain.variance, (among.trace() - among.sum() / nulls) / max(nulls - 1, 1), gain.df)
        found.setdefault(prior, {}).update({f"{field}:{metric}": value for field, value in noise._asdict().items()})
    return pd.DataFrame.from_dict(found, orient="index")


def _stored_noise(fits: pd.DataFrame, prior: str, metric: str) -> PatientNoise | None:
    noise = fits[fits["prior"] == prior].iloc[0].reindex([f"{field}:{metric}" for field in PatientNoise._fields])
    return PatientNoise(*noise) if noise.notna().all() else None


def judge_priors(fits: pd.DataFrame, wanted: str) -> pd.DataFrame:
    """A row for each task, model and kind of null, by the `wanted` metric where the task's target has that."""
    rows = []
    for (task, model), own in fits.groupby(["task", "model"], sort=False):
        metrics = Metrics.of(stored_target(own.iloc[0]))
        metric = wanted if wanted in metrics.ranking else metrics.for_verdicts
        sign = metric_named(metric).sign
        scores = own.pivot(index=["prior", "replicate"], columns="fold", values=metric)
        real = scores.loc["real"].to_numpy()[0]
        scrambled = next(name for name in SCRAMBLED if name in scores.index)
        nulls = {
            name: scores.loc[name].to_numpy() for name in (scrambled, SCRAMBLED[scrambled]) if name in scores.index
        }
        step = own[_STEP + metric].max() if _STEP + metric in own else None
        share = own["test_share"].mean()
        verdicts = {
            name: judge(sign * real, sign * values, share, step=step, patients=_stored_noise(own, name, metric))
            for name, values in nulls.items()
        }
        for name, verdict in verdicts.items():
            words = sentence(verdict, metric, "rewired networks" if name == "rewired" else name)
            if verdict.outcome == HELPED and verdicts[scrambled].outcome != HELPED:
                words += _NOT_THE_BIOLOGY
            absent = verdicts.get(SCRAMBLED.get(name, ""))
            if verdict.outcome == HELPED and absent and absent.outcome != HELPED:
                relation = "did worse than with" if absent.outcome == HURT else "can't be told apart from one with"
                words += f" Yet the model {relation} {SCRAMBLED[name]} at all."
            about = {"task": task, "model": model, "null": name, "nulls": len(nulls[name]), "metric": metric}
            means = {"real": real.mean(), "null_mean": nulls[name].mean()}
            rows.append(about | means | verdict._asdict() | {"sentence": words})
    return pd.DataFrame(rows)


def withhold_without_signal(verdicts: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Where no model beats a guess, priors differ by luck alone, and one of a task's many verdicts would show it."""
    chances = scores.groupby(["task", "metric"])["p_chance"].min()
    is_noise = chances.reindex(pd.MultiIndex.from_frame(verdicts[["task", "metric"]])).to_numpy() >= ALPHA
    withheld = verdicts[is_noise & (verdicts["outcome"] != UNDECIDED)]
    words = [_NO_SIGNAL.format(row=row) for row in withheld.itertuples()]
    judged = verdicts.copy()
    judged.loc[withheld.index, "outcome"], judged.loc[withheld.index, "sentence"] = UNDECIDED, words
    return judged


def summarise_controls(fits: pd.DataFrame) -> pd.DataFrame:
    """The mean over folds of each single prior, real or null."""
    shown = [metric for target in TARGETS for metric in Metrics.of(target).ranking if metric in fits]
    return fits.groupby(["task", "model", "prior", "replicate"], sort=False)[shown].mean().reset_index()
