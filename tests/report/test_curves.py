import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score

from oncoprior.report.classes.calls import precision_by_class
from oncoprior.report.classes.survival import kaplan_meier, log_rank, one_per_patient


def test_average_precision_is_scikit_learns_even_with_ties(task):
    calls = task(classes="ABC", skills={"logistic": 1}).predictions.round(1)
    curves, areas = precision_by_class(calls)
    for name in "ABC":
        assert areas[name] == pytest.approx(average_precision_score(calls["label"] == name, calls[f"p:{name}"]))
        assert curves[name].mean() == pytest.approx(areas[name], abs=0.02)


def test_kaplan_meier_steps_at_events_and_ends_with_follow_up():
    patients = pd.DataFrame({"time": [1.0, 2, 3, 4], "event": [1, 0, 1, 0]})
    assert kaplan_meier(patients, np.arange(7))["survival"].tolist() == [1, 0.75, 0.75, 0.375, 0.375]


def test_survival_counts_each_patient_once_under_repeated_splits(task, report, tmp_path):
    own = task(skills={"logistic": 0.7}, repeats=True, survival={"time": "days", "event": "dead"})
    assert own.predictions["sample"].duplicated().any()
    assert "for 200 tested patients" in report(own)
    calls = own.predictions.groupby("sample")["call"].first()
    groups = [
        stats.CensoredData.right_censored(rows["days"].astype(float), rows["dead"] == "False")
        for _, rows in own.sheet.groupby(calls)
    ]
    saved = pd.read_csv(tmp_path / "figures/mine/survival.tsv", sep="\t")
    assert saved["log_rank_p"].iloc[0] == pytest.approx(stats.logrank(*groups).pvalue, rel=1e-4)


@pytest.mark.parametrize(("events", "calls"), [([0, 0, 0, 0], "AABB"), ([1, 1, 1, 1], "AAAA"), ([0, 0, 1, 1], "AABB")])
def test_no_log_rank_without_two_classes_at_risk(events, calls):
    assert np.isnan(log_rank(pd.DataFrame({"time": [1.0, 2, 3, 4], "event": events, "call": list(calls)})))


def test_a_sheet_without_follow_up_says_so(task, report):
    own = task(survival={"time": "days", "event": "dead"})
    own.sheet["days"] = pd.Series(dtype=str)
    assert "No predicted class has 5 patients with follow-up" in report(own)


@pytest.mark.parametrize(
    ("column", "groups", "patients"), [("Patient ID", 200, 100), ("pair", 100, 100), ("pair", 4, 200)]
)
def test_survival_counts_patients_but_does_not_take_a_site_for_one(task, report, column, groups, patients):
    own = task(survival={"time": "days", "event": "dead"})
    position = pd.Series(np.arange(200), own.sheet.index)
    own.sheet = own.sheet.iloc[position % 100].set_axis(position.index).assign(**{column: (position % 100).astype(str)})
    own.predictions["group"] = own.predictions["sample"].map(position % groups)
    assert f"for {patients} tested patients" in report(own)


def test_a_patient_is_followed_from_the_earliest_sample():
    sheet = pd.DataFrame({"patient": ["a", "A", "b", "c", None, None, "d", "d"]}, list("stuvwxyz"))
    follow_up = pd.DataFrame({"time": [2.0, 9, 1, 1, 1, 1, 1, 1], "event": 1}, sheet.index)
    assert sorted(one_per_patient(follow_up, sheet, sheet.index.to_series()).index) == list("tuvwxy")


def test_the_log_rank_p_of_a_small_class_is_no_smaller_than_its_rank_allows():
    # The class's one death comes first, as it would for 5 in 200 orders of the patients.
    patients = pd.DataFrame({"time": np.arange(1.0, 201), "event": np.arange(200) == 0, "call": "common"})
    patients.loc[[0, 196, 197, 198, 199], "call"] = "rare"
    assert log_rank(patients.astype({"event": int})) == pytest.approx(5 / 200, abs=0.006)
