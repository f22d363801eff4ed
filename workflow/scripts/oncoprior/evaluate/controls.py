"""Fits on real and null priors, turned into verdicts and into the GINCCo paper's table of controls."""

import numpy as np
import pandas as pd

from oncoprior.cohort.splits import TEST
from oncoprior.evaluate.design import Design
from oncoprior.evaluate.influence import paired_steps
from oncoprior.evaluate.verdict import HELPED, HURT, judge, sentence

# Each scrambled prior, with the absence of one that the same model is also compared with.
SCRAMBLED = {"random complexes": "no complexes", "rewired": "no edges"}
_SHOWN = ["accuracy", "balanced_accuracy", "macro_auc", "weighted_auc", "macro_f1", "weighted_f1", "kappa"]
_STEP = "step:"
_NOT_THE_BIOLOGY = " It was not shown to beat scrambled copies of itself, so this is no evidence for its biology."


def step_columns(plan: pd.DataFrame) -> dict[str, float]:
    """Columns for a table of fits: how far one of the task's tested patients can move each metric."""
    rows = np.nonzero(plan.drop(columns=["label", "group"]).to_numpy() == TEST)[0]
    design = Design.of(pd.factorize(plan["label"].to_numpy()[rows])[0], plan["group"].to_numpy()[rows], rows)
    return {_STEP + metric: step for metric, step in paired_steps(design).items()}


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
        step = own[_STEP + metric].max() if _STEP + metric in own else None
        verdicts = {name: judge(real, values, own["test_share"].mean(), step=step) for name, values in nulls.items()}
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
    shown = [metric for metric in _SHOWN if metric in fits]
    return fits.groupby(["task", "model", "prior", "replicate"], sort=False)[shown].mean().reset_index()
