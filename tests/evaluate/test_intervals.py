"""Intervals and tests against exact binomial answers, and their error rates on fitted models."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import softmax

from benchmarks import coverage
from oncoprior.evaluate.bootstrap import bootstrap
from oncoprior.evaluate.classes.influence import influences
from oncoprior.evaluate.classes.metrics import score
from oncoprior.evaluate.design import Design
from oncoprior.evaluate.leaderboard import compare, fold_scores, summarise
from oncoprior.evaluate.multiplicity import best_of_many, not_best
from oncoprior.stages.evaluate import evaluate_task
from oncoprior.storage import read_parquet, write_parquet

FIVE_OF_SIXTY = (np.arange(60) < 5).astype(int)
# Five right calls leave the minority's recall as low as this.
LEAST_RECALL = stats.binomtest(5, 5).proportion_ci().low


def predictions(labels, calls, patients=None):
    """Five folds, in which each model makes its `calls` with certainty."""
    patients = np.arange(len(labels)) if patients is None else patients
    facts = {"sample": np.arange(len(patients)).astype(str), "group": patients, "fold": (patients % 5).astype(str)}
    rows = pd.DataFrame(facts | {"label": labels[patients].astype(str)})
    return pd.concat(
        rows.assign(model=model, call=own[patients].astype(str), **{"p:0": 1.0 - own[patients], "p:1": own[patients]})
        for model, own in calls.items()
    )


def summary(table):
    return summarise(table, fold_scores(table), 0.2).set_index("metric")


def test_five_minority_patients_called_rightly_leave_every_metric_in_doubt():
    scores = summary(predictions(FIVE_OF_SIXTY, {"perfect": FIVE_OF_SIXTY})).drop("calibration_error")
    assert (scores["high"] - scores["low"]).min() > 0.05
    assert scores.loc["accuracy", "low"] == pytest.approx(stats.binomtest(60, 60).proportion_ci().low, abs=0.003)
    assert 0.65 < scores.loc["balanced_accuracy", "low"] <= (1 + LEAST_RECALL) / 2
    assert scores.loc["macro_auc", "low"] < 0.8
    assert scores.loc[["balanced_accuracy", "macro_auc"], "p_chance"].max() < 0.01


def test_the_stage_counts_patients_not_their_samples(tmp_path):
    copies = predictions(FIVE_OF_SIXTY, {"m": FIVE_OF_SIXTY}, np.arange(60).repeat(12))
    for fold, rows in copies.groupby("fold"):
        write_parquet(rows.drop(columns=["model", "group"]).assign(role="test"), tmp_path / fold)
    write_parquet(copies[["group"]], tmp_path / "splits", samples=list(copies["sample"]))
    outputs = [tmp_path / name for name in ("calls", "table", "metrics", "comparisons")]
    evaluate_task({"m": [tmp_path / fold for fold in "01234"]}, tmp_path / "splits", "t", "accuracy", *outputs)
    once = summary(predictions(FIVE_OF_SIXTY, {"m": FIVE_OF_SIXTY}))
    assert list(read_parquet(outputs[2])["low"][:9]) == pytest.approx(list(once["low"][:9]), abs=1e-4)


def test_testing_the_same_patients_again_narrows_nothing():
    calls = FIVE_OF_SIXTY ^ (np.arange(60) % 7 == 6)
    once = predictions(FIVE_OF_SIXTY, {"m": calls})
    again = pd.concat(once.assign(fold=once["fold"] + letter) for letter in "abcd")
    assert list(summary(again)["low"][:4]) == pytest.approx(list(summary(once)["low"][:4]), abs=0.005)


def test_folds_that_lack_a_class_do_not_flatter_a_constant_guess():
    table = predictions(FIVE_OF_SIXTY, {"guess": 0 * FIVE_OF_SIXTY}).assign(fold=np.arange(60) // 12)
    assert list(summary(table).loc[["balanced_accuracy", "kappa"], "mean"]) == pytest.approx([0.5, 0])


def test_a_site_is_not_taken_for_one_patient():
    labels = np.arange(600) // 6 % 2
    table = predictions(labels, {"m": labels}).assign(group=np.arange(600) % 5)
    assert summary(table).loc["accuracy", "low"] == pytest.approx(0.025 ** (1 / 600), abs=1e-3)


@pytest.mark.parametrize("wrong", [0, 5, 40])
def test_tied_fold_differences_are_no_surer_than_mcnemars_test(wrong):
    labels = np.arange(200) % 2
    table = predictions(labels, {"perfect": labels, "other": labels ^ (np.arange(200) < wrong)})
    (test,) = compare(fold_scores(table)["accuracy"], 0.2, table).itertuples()
    exact = stats.binomtest(wrong, wrong).pvalue if wrong else 1
    assert test.p_value >= exact
    assert (test.p_not_best < 0.05) == (test.low > 0) == (exact < 0.05)
    assert test.high - test.difference > 3 / 200


@pytest.mark.parametrize("copies", [1, 6])
@pytest.mark.parametrize("certainty", [0, 1])
def test_an_outside_cohort_with_perfect_or_tied_scores(copies, certainty):
    patients = np.arange(60).repeat(copies)
    labels = FIVE_OF_SIXTY[patients]
    table = predictions(FIVE_OF_SIXTY, {"m": certainty * FIVE_OF_SIXTY}, patients).assign(fold="external")
    table[["p:0", "p:1"]] = certainty * np.eye(2)[labels] + (1 - certainty) / 2
    scores = bootstrap(table, "classes").set_index("metric")
    widths = scores["high"] - scores["low"]
    assert widths.min() > 0.05
    assert widths["balanced_accuracy"] >= (1 - LEAST_RECALL) / 2


def test_copies_of_a_patient_do_not_narrow_the_bootstrap():
    labels, copies = np.arange(100) % 2, np.arange(100).repeat(4)
    wrong = np.arange(100) < 30
    table = predictions(labels, {"m": labels ^ wrong}, copies).assign(fold="external")

    def spread(groups):
        return bootstrap(table.assign(group=groups), "classes").set_index("metric").loc["accuracy", "sd"]

    assert spread(copies) == pytest.approx(stats.sem(wrong), rel=0.1)
    assert spread(copies % 3) == pytest.approx(stats.sem(wrong[copies]), rel=0.1)


def test_influences_give_the_jackknifes_variance():
    random = np.random.default_rng(0)
    labels = random.choice(3, 300, p=[0.5, 0.3, 0.2])
    probabilities = softmax(np.eye(3)[labels] + random.normal(size=(300, 3)), axis=1)
    left_out = pd.DataFrame([score(np.delete(labels, row), np.delete(probabilities, row, 0)) for row in range(300)])
    found = influences(Design.of(labels, np.arange(300)), labels, probabilities, probabilities.argmax(1))
    for metric, value in score(labels, probabilities).items():
        assert found[metric].pooled == pytest.approx(value)
        assert np.square(found[metric].rows).sum() == pytest.approx(299 * left_out[metric].var(ddof=0), rel=0.04)


@pytest.mark.parametrize("correlation", [0, 0.9])
def test_equal_models_are_held_to_tukeys_range(correlation):
    p_value = 2 * stats.norm.sf(stats.studentized_range.ppf(0.95, 15, np.inf) / 2**0.5)
    adjusted = not_best(np.r_[[0.5] * 13, p_value], correlation + (1 - correlation) * np.eye(15))
    assert adjusted[-1] == pytest.approx(0.05, abs=0.005)


def test_hopeless_models_do_not_shelter_the_others():
    assert not_best(np.r_[0.03, [1e-9] * 13], np.eye(15))[0] == pytest.approx(0.03)


def test_copies_of_a_model_are_one_try_at_beating_a_guess():
    p_values = np.full(10, 0.01)
    assert best_of_many(p_values, np.eye(10))[0] == pytest.approx(1 - 0.99**10, abs=0.006)
    assert best_of_many(p_values, np.ones((10, 10)))[0] == pytest.approx(0.01, abs=0.003)


def test_folds_of_an_erratic_model_widen_its_interval():
    labels = np.arange(2000) // 5 % 2
    steady, erratic = (labels ^ wrong for wrong in (np.arange(2000) < 200, np.arange(2000) % 20 % 15 == 0))
    scores = summary(predictions(labels, {"steady": steady, "erratic": erratic})).loc["accuracy"]
    assert list(scores["mean"]) == pytest.approx([0.9, 0.9])
    assert scores["low"].iloc[1] < 0.7 < 0.87 < scores["low"].iloc[0]


def test_intervals_cover_a_fitted_models_true_score_in_a_small_uneven_cohort():
    rows = pd.DataFrame(coverage.intervals(60, "90:10", "near-perfect", "repeats", 15))
    assert rows[1].between(rows[2], rows[3]).mean() > 0.95 > rows[1].between(rows[4], rows[5]).mean()


@pytest.mark.slow
@pytest.mark.parametrize("shared", [0, 0.8])
def test_the_error_rates_of_fifteen_equal_fitted_models(shared):
    shuffled, planted = (pd.DataFrame(coverage.claims(200, signal, shared, 100)).mean() for signal in (0, 2.5))
    assert max(shuffled["beats a guess"], shuffled["an equal ruled out"], planted["an equal ruled out"]) <= 0.08
    assert min(planted["beats a guess"], planted["noise ruled out"]) > 0.5
