"""Intervals and verdicts where the user's split gives one test set and no folds."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from oncoprior.cohort.targets.classes.predictions import probability_columns
from oncoprior.evaluate.controls import judge_priors, score_fits
from oncoprior.evaluate.leaderboard import compare, fold_scores, summarise

PATIENTS = 150
LABELS = np.resize(["a", "b"], PATIENTS)
SAMPLES = [f"P{number:03}" for number in range(PATIENTS)]
PLAN = pd.DataFrame({"label": LABELS, "group": range(PATIENTS), "0": "test", "final": "train"}, SAMPLES)
PLAN = pd.concat([PLAN, PLAN.add_prefix("T", axis=0).assign(**{"0": "train", "group": PLAN["group"].to_numpy() + 999})])


def predicted(margins):
    """A fit that gives each patient's own class this log odds."""
    second = 1 / (1 + np.exp(-np.where(LABELS == "b", margins, -margins)))
    facts = pd.DataFrame({"sample": SAMPLES, "fold": "0", "label": LABELS, "call": np.where(second > 0.5, "b", "a")})
    return facts.join(probability_columns(np.c_[1 - second, second], np.array(["a", "b"])))


def test_the_interval_of_an_accuracy_is_the_binomial_one():
    rows = predicted(np.where(np.arange(PATIENTS) < 114, 1, -1)).assign(model="m")
    found = summarise(rows, fold_scores(rows), 0.5).set_index("metric").loc["accuracy"]
    exact = binomtest(114, PATIENTS).proportion_ci()
    assert found[["mean", "low", "high"]].tolist() == pytest.approx([0.76, exact.low, exact.high], abs=0.004)


@pytest.mark.filterwarnings("error")
def test_two_models_are_compared_as_by_mcnemars_test():
    right = {"better": np.arange(PATIENTS) < 110, "worse": (np.arange(PATIENTS) >= 20) & (np.arange(PATIENTS) < 118)}
    rows = pd.concat(predicted(np.where(own, 1, -1)).assign(model=name) for name, own in right.items())
    found = compare(fold_scores(rows)["accuracy"], 0.5, rows).iloc[0]
    assert (found["model"], found["difference"]) == ("better", pytest.approx(12 / PATIENTS))
    assert found["p_value"] == found["p_not_best"] == pytest.approx(binomtest(20, 28).pvalue, abs=0.015)


def outcomes(gain, seed):
    random = np.random.default_rng(seed)
    ease = random.normal(0.8, 1, PATIENTS)
    priors = [("real", 0), ("no edges", 0), *(("rewired", number) for number in range(19))]
    fits = (
        predicted(ease + random.normal(gain * (prior == "real"), 0.6, PATIENTS)).assign(prior=prior, replicate=number)
        for prior, number in priors
    )
    scores = score_fits(pd.concat(fits, ignore_index=True).assign(task="t", model="m"), PLAN, "classes")
    return judge_priors(scores, "macro_auc")["outcome"].tolist()


@pytest.mark.parametrize(("gain", "outcome"), [(0.7, "helped"), (0, "can't be told apart"), (-0.7, "hurt")])
def test_the_verdict_finds_a_planted_gain_and_no_other(gain, outcome):
    assert [found for seed in range(4) for found in outcomes(gain, seed)] == [outcome] * 8
