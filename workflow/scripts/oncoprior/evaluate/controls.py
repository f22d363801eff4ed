"""Fits on real and null priors, turned into verdicts and into the GINCCo paper's table of controls."""

import pandas as pd

from oncoprior.evaluate.verdict import judge, sentence

_NULLS = ("random complexes", "rewired", "no complexes", "no edges")
_SHOWN = ["accuracy", "balanced_accuracy", "macro_auc", "weighted_auc"]


def judge_priors(fits: pd.DataFrame, metric: str) -> pd.DataFrame:
    """A row for each task, model and kind of null."""
    rows = []
    for (task, model), own in fits[fits["prior"].isin(["real", *_NULLS])].groupby(["task", "model"], sort=False):
        scores = own.pivot(index=["prior", "replicate"], columns="fold", values=metric)
        real = scores.loc["real"].to_numpy()[0]
        for null in (name for name in _NULLS if name in scores.index):
            nulls = scores.loc[null].to_numpy()
            verdict = judge(real, nulls, own["test_share"].mean())
            about = {"task": task, "model": model, "null": null, "nulls": len(nulls), "metric": metric}
            words = {"sentence": sentence(verdict, metric, null)}
            rows.append(about | {"real": real.mean(), "null_mean": nulls.mean()} | verdict._asdict() | words)
    return pd.DataFrame(rows)


def summarise_controls(fits: pd.DataFrame) -> pd.DataFrame:
    """The mean over folds of each single prior, real or null."""
    return fits.groupby(["task", "model", "prior", "replicate"], sort=False)[_SHOWN].mean().reset_index()
