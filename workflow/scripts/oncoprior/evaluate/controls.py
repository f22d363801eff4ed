"""Fits on real and null priors, turned into verdicts and into the GINCCo paper's table of controls."""

import numpy as np
import pandas as pd

from oncoprior.cohort.splits import TEST
from oncoprior.cohort.targets import DEFAULT_TARGET, TARGETS, stored_target
from oncoprior.cohort.targets.metrics import Metrics, metric_named
from oncoprior.cohort.targets.outcome import Outcome
from oncoprior.evaluate.design import Design
from oncoprior.evaluate.scoring import Scoring
from oncoprior.evaluate.verdict import HELPED, HURT, judge, sentence

# Each scrambled prior, with the absence of one that the same model is also compared with.
SCRAMBLED = {"random complexes": "no complexes", "rewired": "no edges"}
_STEP = "step:"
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
    return pd.DataFrame(rows).assign(**step_columns(plan, target), target=target)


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
        verdicts = {name: judge(sign * real, sign * values, share, step=step) for name, values in nulls.items()}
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


def summarise_controls(fits: pd.DataFrame) -> pd.DataFrame:
    """The mean over folds of each single prior, real or null."""
    shown = [metric for target in TARGETS for metric in Metrics.of(target).ranking if metric in fits]
    return fits.groupby(["task", "model", "prior", "replicate"], sort=False)[shown].mean().reset_index()
