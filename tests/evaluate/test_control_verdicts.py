import numpy as np
import pandas as pd
import pytest

from oncoprior.evaluate.controls import judge_priors, step_columns, withhold_without_signal


def verdicts_on(rewired, no_edges=0.7, **columns):
    random = np.random.default_rng(0)
    priors = [("real", 0, 0.9), ("no edges", 0, no_edges), *(("rewired", number, rewired) for number in range(19))]
    rows = [(*prior, fold, level + random.normal(0, 0.01)) for *prior, level in priors for fold in range(5)]
    fits = pd.DataFrame(rows, columns=["prior", "replicate", "fold", "balanced_accuracy"])
    fits = fits.assign(task="t", model="m", test_share=0.2, **columns)
    return judge_priors(fits, "balanced_accuracy").set_index("null")


@pytest.mark.parametrize(("rewired", "is_biology"), [(0.8, True), (0.9, False)])
def test_beating_no_edges_is_not_credited_to_biology_unless_rewirings_lose_too(rewired, is_biology):
    verdicts = verdicts_on(rewired)
    assert verdicts.loc["no edges", "outcome"] == "helped"
    assert (verdicts.loc["rewired", "outcome"] == "helped") == is_biology
    assert ("no evidence for its biology" not in verdicts.loc["no edges", "sentence"]) == is_biology


@pytest.mark.parametrize(
    ("no_edges", "ending"),
    [
        (0.7, "for a gain)."),
        (0.9, "told apart from one with no edges at all."),
        (1, "worse than with no edges at all."),
    ],
)
def test_a_prior_that_beats_only_its_scrambled_copies_says_so(no_edges, ending):
    assert verdicts_on(0.8, no_edges).loc["rewired", "sentence"].endswith(ending)


@pytest.mark.parametrize(("minority", "outcome"), [(5, "can't be told apart"), (100, "helped")])
def test_a_gain_needs_enough_patients_not_rows(minority, outcome):
    patients = np.arange(300).repeat(20)
    plan = pd.DataFrame({"label": patients < minority, "group": patients, "0": "test", "final": "train"})
    steps = step_columns(plan)
    assert steps["step:balanced_accuracy"] == pytest.approx(1 / 2 / minority, rel=1e-3)
    assert verdicts_on(0.8, **steps).loc["rewired", "outcome"] == outcome


@pytest.mark.parametrize(("p_chance", "outcome"), [(0.01, "helped"), (0.3, "can't be told apart"), (np.nan, "helped")])
def test_no_prior_helps_where_no_model_beats_a_guess(p_chance, outcome):
    scores = pd.DataFrame({"task": "t", "metric": "balanced_accuracy", "p_chance": [p_chance, 2 * p_chance]})
    verdicts = withhold_without_signal(verdicts_on(0.8).reset_index(), scores)
    assert verdicts["outcome"].tolist() == [outcome] * 2
    assert (verdicts["sentence"].str.contains("may be luck") == (outcome != "helped")).all()
