"""Fits on real and null priors, turned into verdicts and into the GINCCo paper's table of controls."""

import pandas as pd

from oncoprior.evaluate.verdict import HELPED, judge, sentence

# Each scrambled prior, with the absence of one that the same model is also compared with.
SCRAMBLED = {"random complexes": "no complexes", "rewired": "no edges"}
_SHOWN = ["accuracy", "balanced_accuracy", "macro_auc", "weighted_auc"]
_NOT_THE_BIOLOGY = " It did not beat scrambled copies of itself, so this is no evidence for its biology."


def judge_priors(fits: pd.DataFrame, metric: str) -> pd.DataFrame:
    """A row for each task, model and kind of null."""
    rows = []
    for (task, model), own in fits.groupby(["task", "model"], sort=False):
        scores = own.pivot(index=["prior", "replicate"], columns="fold", values=metric)
        real = scores.loc["real"].to_numpy()[0]
        scrambled = next(name for name in SCRAMBLED if name in scores.index)
        nulls = {
            name: scores.loc[name].to_numpy() for name in (scrambled, SCRAMBLED[scrambled]) if name in scores.index
        }
        verdicts = {name: judge(real, values, own["test_share"].mean()) for name, values in nulls.items()}
        for name, verdict in verdicts.items():
            words = sentence(verdict, metric, "rewired networks" if name == "rewired" else name)
            if verdict.outcome == HELPED and verdicts[scrambled].outcome != HELPED:
                words += _NOT_THE_BIOLOGY
            about = {"task": task, "model": model, "null": name, "nulls": len(nulls[name]), "metric": metric}
            means = {"real": real.mean(), "null_mean": nulls[name].mean()}
            rows.append(about | means | verdict._asdict() | {"sentence": words})
    return pd.DataFrame(rows)


def summarise_controls(fits: pd.DataFrame) -> pd.DataFrame:
    """The mean over folds of each single prior, real or null."""
    return fits.groupby(["task", "model", "prior", "replicate"], sort=False)[_SHOWN].mean().reset_index()
