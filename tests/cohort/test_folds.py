import re

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold

from oncoprior import InputError, check_study, init_study
from oncoprior.cohort.patients import patient_ids
from oncoprior.cohort.splits import hold_out
from oncoprior.cohort.task import plan_task
from tests.planted import planted_cohort, write_cohort

FOLDS = list("01234")


def plan(table, sheet, scheme="kfold", folds=5, kind="expression", **options):
    return plan_task(sheet, {"own": table}, {"own": kind}, "y", {"scheme": scheme, "folds": folds}, 0, **options)[0]


def cohort_of_sites(sizes):
    table, labels = planted_cohort(sum(sizes))
    return table, labels.to_frame("y").assign(site=np.repeat([f"site {n}" for n in range(len(sizes))], sizes))


def test_ungrouped_folds_are_scikit_learns():
    table, labels = planted_cohort()
    roles = plan(table, labels.to_frame("y"))
    for fold, (_, test) in enumerate(StratifiedKFold(5, shuffle=True, random_state=0).split(labels, labels)):
        assert np.flatnonzero(roles[str(fold)] == "test").tolist() == test.tolist()


@pytest.mark.parametrize("scheme", ["kfold", "repeats"])
def test_a_site_that_is_most_of_the_cohort_is_refused(scheme):
    table, sheet = cohort_of_sites([200, *[8] * 8])
    with pytest.raises(InputError, match=r"uneven.* 200 of the 264 .*share a value of site; remove the task's group"):
        plan(table, sheet, scheme, group="site")


def test_duplicates_that_chain_sites_are_named_and_the_advice_works():
    table, sheet = cohort_of_sites([20] * 10)
    table.iloc[20:160:20] = table.iloc[1:8].to_numpy()
    with pytest.raises(InputError, match=r"of site or look like duplicates \(7 pairs.*one sample of each duplicate"):
        plan(table, sheet, group="site")
    assert plan(table, sheet.drop(sheet.index[20:160:20]), group="site")["group"].nunique() == 10


def test_the_advised_number_of_folds_works():
    table, sheet = cohort_of_sites([60, 60, 60, 60, 6, 6])
    with pytest.raises(InputError, match="folds: 4") as refusal:
        plan(table, sheet, group="site")
    roles = plan(table, sheet, folds=int(re.findall(r"folds: (\d)", str(refusal.value))[0]), group="site")
    assert min((roles[fold] == "test").sum() for fold in "0123") == 60


def test_a_class_that_lies_in_one_site_is_refused():
    table, sheet = cohort_of_sites([30] * 10)
    sheet["y"] = np.where((sheet["site"] == "site 0") | (np.arange(300) % 60 == 59), "rare", "usual")
    with pytest.raises(InputError, match=r"of the 35 samples of class 'rare'"):
        plan(table, sheet, group="site")


@pytest.mark.parametrize("scheme", ["kfold", "repeats"])
@pytest.mark.parametrize("seed", range(4))
def test_sites_of_usual_sizes_pass_with_every_class_in_every_test_fold(scheme, seed):
    table, sheet = cohort_of_sites([70, 40, 30, 20, 20, 15, 10, 10, 8, 5, 5, 3, 2, 1, 1])
    random = np.random.default_rng(seed)
    for site in random.choice(sheet["site"].unique(), 5, replace=False):
        sheet.loc[(sheet["site"] == site).idxmax(), "y"] = "rare"
    roles = plan(table, sheet, scheme, group="site")
    assert all(roles["label"][roles[fold] == "test"].nunique() == 4 for fold in FOLDS)
    assert (roles[FOLDS] == "test").any(axis=1).mean() > 0.8


def test_the_largest_group_is_not_held_out_for_validation():
    groups = np.r_[np.zeros(60, int), np.arange(60) // 4 + 1]
    assert 4 <= hold_out(np.resize(["A", "B"], 120), groups, 1 / 8, 0).sum() <= 20


def test_check_refuses_uneven_folds(tmp_path):
    table, sheet = cohort_of_sites([200, *[8] * 8])
    rna, path = write_cohort(tmp_path, table, sheet["y"])
    sheet.to_csv(path)
    init_study(tmp_path / "study", {"rna": rna}, path, "y", group="site")
    with pytest.raises(InputError, match="too uneven"):
        check_study(tmp_path / "study")


def patients_in(title, values):
    return [ids.nunique() for ids in patient_ids(pd.DataFrame({title: values}, dtype="str").rename(index=str)).values()]


def test_patient_columns_are_known_by_many_titles():
    titles = "Subject, donor, Patient No, Patient #, participant, Individual, case, MRN, pid, USUBJID, PatientID, pt_id"
    titles += ", donor id:ch1, Subj.Nr., cases.submitter_id, icgc_donor_id, ID_patient, patient.x, patient (b.tsv)"
    assert [title for title in titles.split(", ") if patients_in(title, np.arange(40) // 2) != [20]] == []


def test_other_columns_are_no_patient_columns():
    titles = "patient_age, donor_sex, case/control, pT, Patient Weight, case_status, number of cases, rapid, lipid"
    assert [title for title in titles.split(", ") if patients_in(title, np.arange(40) // 2)] == []
    assert patients_in("case", ["0", "1"] * 40) == []
    assert patients_in("donor", ["living", "deceased", "related", "unrelated"] * 20) == []


def test_few_donors_and_odd_spellings_are_still_patients():
    assert patients_in("donor", ["D1", "D2", "D3"] * 20) == [3]
    assert patients_in("patient", ["P-007", "p7", "1-11", "11-1", "P8", "P9", "n.a.", "n.a."]) == [5]


def test_a_clinical_table_may_name_the_patients():
    table, labels = planted_cohort()
    roles = plan(table.assign(Subject=np.arange(120) // 2), labels.to_frame("y"), kind="features")
    assert roles["group"].tolist() == (np.arange(120) // 2).tolist()


@pytest.mark.parametrize(
    ("values", "are_ids"), [([*"01234"], False), (["Type 1", "Type 2", "Type 3"], False), ([*"12345"], True)]
)
def test_counts_and_levels_under_a_bare_title_are_no_patients(values, are_ids):
    assert bool(patient_ids(pd.DataFrame({"Donor": np.resize(values, 400)}).rename(index=str))) == are_ids
