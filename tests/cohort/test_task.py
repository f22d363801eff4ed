import numpy as np
import pandas as pd
import pytest

from oncoprior import InputError
from oncoprior.cohort.leaks import plan_with_exclusions
from oncoprior.cohort.targets.classes.outcome import make_labels
from oncoprior.cohort.task import plan_task
from oncoprior.sources.gene_names import GeneNames
from oncoprior.storage import read_matrix, write_matrix, write_tsv
from tests.planted import planted_cohort

FOLDS = list("01234")


def plan(table, sheet, scheme="kfold", seed=0, **options):
    return plan_task(sheet, {"rna": table}, {"rna": "expression"}, "y", {"scheme": scheme, "folds": 5}, seed, **options)


def test_folds_are_stratified_and_test_everyone_once():
    table, labels = planted_cohort()
    roles = plan(table, labels.to_frame("y"))[0]
    assert ((roles[FOLDS] == "test").sum(axis=1) == 1).all()
    assert all(labels[roles[fold] == "test"].value_counts().to_dict() == {"A": 12, "B": 6, "C": 6} for fold in FOLDS)
    assert set(roles["final"]) == {"train", "validation"}
    assert not roles.equals(plan(table, labels.to_frame("y"), seed=1)[0])


def test_repeats_are_60_20_20():
    table, labels = planted_cohort()
    roles = plan(table, labels.to_frame("y"), "repeats")[0]
    assert all(roles[fold].value_counts().to_dict() == {"train": 72, "validation": 24, "test": 24} for fold in FOLDS)
    assert not roles["0"].equals(roles["1"])


@pytest.mark.parametrize("scheme", ["kfold", "repeats"])
def test_groups_and_duplicates_never_straddle_roles(scheme):
    table, labels = planted_cohort(genes=200)
    table.loc["P100"] = table.loc["P001"] + np.random.default_rng(0).normal(0, 0.02, 200).astype(np.float32)
    sheet = pd.DataFrame({"y": labels, "patient": [f"patient {number // 3}" for number in range(len(labels))]})
    roles, steps = plan(table, sheet, scheme, group="patient")
    assert (roles[FOLDS].groupby(sheet["patient"]).nunique() == 1).all(axis=None)
    assert roles.loc["P100"][1:].equals(roles.loc["P001"][1:])
    assert steps[-1].detail.endswith("(1 pairs): such as P001 and P100")


@pytest.mark.parametrize("told_by", ["column", "barcode"])
def test_a_patients_samples_stay_together_unasked(told_by):
    table, labels = planted_cohort()
    patients = np.array([f"TCGA-AA-{number // 2:04}" for number in range(len(labels))])
    sheet = labels.to_frame("y")
    if told_by == "column":
        sheet["PATIENT_ID"] = patients
    else:
        table.index = sheet.index = [f"{patient}-0{1 + 5 * (n % 2)}" for n, patient in enumerate(patients)]
    assert (plan(table, sheet)[0][FOLDS].groupby(patients).nunique() == 1).all(axis=None)


def test_a_column_that_only_says_who_is_a_patient_makes_no_groups():
    table, labels = planted_cohort()
    assert plan(table, labels.to_frame("y").assign(patient=["yes", "no"] * 60))[0]["group"].is_unique


def test_spacing_and_a_full_stop_make_no_new_class():
    sheet = pd.DataFrame({"y": ["Luminal A", "Luminal A", "luminal  a.", "Basal"]})
    assert make_labels(sheet, "y", sheet.index)[0].tolist() == [*["Luminal A"] * 3, "Basal"]


def test_classes_are_merged_and_dropped_whatever_their_case():
    sheet = pd.DataFrame({"Grade": ["G1", "g1", "G1", "G3", "G4", "GX", None]}, list("abcdefg"))
    labels, steps = make_labels(sheet, "grade", sheet.index, drop=["gx"], merge={"high": ["G3", "G4"]})
    assert labels.tolist() == ["G1", "G1", "G1", "high", "high"]
    assert [step.kept for step in steps] == [6, 5, 5]


def test_patients_censored_early_get_no_label():
    sheet = pd.DataFrame({"PFI": ["1", "1", "0", "0"], "days": ["100", "900", "100", "900"]}, list("abcd"))
    labels, _ = make_labels(sheet, "PFI", sheet.index, event_by={"time": "days", "limit": 730})
    assert labels.to_dict() == {"a": "event", "b": "event-free", "d": "event-free"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda sheet: sheet.rename(columns={"y": "type"}), "no column 'y'; choose from type"),
        (lambda sheet: sheet.add_prefix("other", axis=0), "share no sample"),
        (lambda sheet: sheet.assign(y="A"), "gives 1 classes"),
        (lambda sheet: sheet.assign(y=["rare"] * 2 + ["A"] * 118), "'rare' has 2 samples, but 5 folds need 5"),
    ],
)
def test_bad_sheets_are_refused(change, message):
    table, labels = planted_cohort()
    with pytest.raises(InputError, match=message):
        plan(table, change(labels.to_frame("y")))


@pytest.mark.parametrize("kind", ["expression", "copy_number", "features"])
def test_the_label_and_group_are_dropped_from_any_table(kind):
    table, labels = planted_cohort()
    codes, sites = pd.factorize(labels)[0], np.arange(len(labels)) // 2
    sheet = pd.DataFrame({"Subtype": codes, "site": sites}, labels.index).astype(str)
    options = {"label": "Subtype", "group": "site", "splits": {"scheme": "kfold", "folds": 5}, "seed": 0}
    tables = {"own": table.assign(SUBTYPE=codes, SITE=sites)}
    _, steps, excluded = plan_with_exclusions(sheet, tables, {"own": kind}, options, ["G70"], GeneNames.empty())
    assert excluded == ["G70", "SITE", "SUBTYPE"]
    assert steps[-2].reason == "they define the task: SITE, SUBTYPE"
    assert "SUBTYPE" not in steps[-1].reason


def test_a_label_that_was_read_as_a_gene_is_dropped_but_the_gene_itself_stays():
    table, labels = planted_cohort()
    status = (labels == labels.iloc[0]).astype(int)
    sheet, names = status.astype(str).to_frame("Her2"), GeneNames({"ERBB2": "ERBB2"}, {"HER2": "ERBB2"})
    options = {"label": "her2", "splits": {"scheme": "kfold", "folds": 5}, "seed": 0}

    def excluded(values):
        return plan_with_exclusions(
            sheet, {"own": table.assign(ERBB2=values)}, {"own": "expression"}, options, [], names
        )[2]

    assert excluded(status) == ["ERBB2"]
    assert excluded(status + table["G70"]) == []
    assert excluded(status * (table["G70"] > table["G70"].median())) == []


def test_a_matrix_survives_parquet(tmp_path):
    table = planted_cohort(300)[0]
    table.iloc[5, 5] = np.nan
    write_matrix(table, tmp_path / "table")
    pd.testing.assert_frame_equal(read_matrix(tmp_path / "table"), table)


def test_formulas_are_written_as_text(tmp_path):
    write_tsv(pd.DataFrame({"=name": ["=1+1", "@x", "-2", "-2+3"], "value": [-1.5, 0, 1, 2]}), tmp_path / "table")
    assert (tmp_path / "table").read_text() == "'=name\tvalue\n'=1+1\t-1.5\n'@x\t0\n-2\t1\n'-2+3\t2\n"


def test_a_placeholder_is_no_patient_and_too_few_patients_are_named():
    table, labels = planted_cohort()
    ids = [f"case {number // 2}" if number < 60 else "Not recorded" for number in range(len(labels))]
    assert plan(table, labels.to_frame("y").assign(patient=ids))[0]["group"].nunique() == 90
    with pytest.raises(InputError, match="share a value of subject_id"):
        plan(table, labels.to_frame("y").assign(subject_id=[str(number // 30) for number in range(len(labels))]))
