import numpy as np
import pandas as pd
import pytest

from oncoprior import InputError
from oncoprior.cohort.features import encode_features
from oncoprior.cohort.leaks import plan_with_exclusions
from oncoprior.sources.gene_names import GeneNames
from tests.planted import planted_cohort

TABLE, LABELS = planted_cohort(200)
NOISE = np.random.default_rng(1).normal(size=200)


def screen(tables, kind="features", labels=LABELS, trusted=()):
    options = {"label": "y", "splits": {"scheme": "kfold", "folds": 5}, "seed": 0}
    kinds = dict.fromkeys(tables, kind)
    _, steps, excluded = plan_with_exclusions(
        labels.to_frame("y"), tables, kinds, options, [], GeneNames.empty(), trusted
    )
    return excluded, {step.step: step.remark for step in steps}


def clinical(field):
    return encode_features(TABLE.iloc[:, :5].assign(field=field).astype("str"), "sheet")[0]


def spoiled(field, blanks, errors):
    wrong = field.map(lambda value: field[field != value].iloc[0])
    return field.mask(np.arange(200) < errors, wrong).mask(np.arange(200) >= 200 - blanks)


@pytest.mark.parametrize("labels", [LABELS, LABELS.replace("C", "B")], ids=["three", "two"])
@pytest.mark.parametrize(("blanks", "errors"), [(0, 0), (4, 0), (120, 0), (4, 4)])
@pytest.mark.parametrize("codes", ["ABC", "zxy", [2, 0, 1], [1, 0, 0], ["no", "yes", "yes"]], ids=str)
def test_a_copy_of_the_label_is_left_out_whole(labels, blanks, errors, codes):
    table = clinical(spoiled(labels.map(dict(zip("ABC", codes, strict=True))), blanks, errors))
    excluded, reasons = screen({"own": table}, labels=labels)
    assert excluded == sorted(table.columns[5:])
    assert reasons["label leaks in own"].startswith("WARNING: left out")


@pytest.mark.parametrize(
    "field",
    [(LABELS == "B") + 0.05 * NOISE, pd.Series(NOISE, LABELS.index).where(LABELS == "C")],
    ids=["jittered", "blank but for a class"],
)
def test_a_disguised_copy_is_left_out(field):
    assert screen({"own": clinical(field)})[0] == ["field"]


@pytest.mark.parametrize("kind", ["expression", "features"])
def test_the_measurement_that_was_cut_to_make_the_label_is_left_out(kind):
    assert screen({"own": TABLE}, kind, (TABLE["G70"] > TABLE["G70"].quantile(0.7)).astype(str))[0] == ["G70"]


def test_a_field_that_the_user_trusts_stays():
    tables = {"own": clinical(spoiled(LABELS, 4, 4))}
    assert "trusted_features" in screen(tables)[1]["label leaks in own"]
    assert screen(tables, trusted=["Field"])[0] == []
    with pytest.raises(InputError, match="correct the names under trusted_features"):
        screen(tables, trusted=["feild"])


def test_a_code_among_genes_is_left_out():
    assert screen({"own": TABLE.assign(code=spoiled(1.0 * (LABELS == "A"), 4, 2))}, "expression")[0] == ["code"]


@pytest.mark.parametrize("shift", [4, 6, 10])
def test_a_marker_gene_is_no_leak(shift):
    excluded, reasons = screen({"own": TABLE.assign(MLPH=NOISE - shift * (LABELS == "B"))}, "expression")
    assert excluded == []
    assert not any("WARNING" in reason for reason in reasons.values())


def test_calls_that_mark_a_class_stay_unless_one_equals_it():
    calls, marked = (TABLE - TABLE.mean()).round().clip(-2, 2), 2.0 * (LABELS == "A")
    assert screen({"own": calls.assign(ERBB2=spoiled(marked, 0, 2))}, "copy_number")[0] == []
    assert screen({"own": calls.assign(**{f"ARM{n}": marked for n in range(20)})}, "copy_number")[0] == []
    assert screen({"own": calls.assign(status=marked)}, "copy_number")[0] == ["status"]


@pytest.mark.parametrize("labels", [LABELS, LABELS.replace("C", "B")], ids=["three", "two"])
def test_a_strong_clinical_field_stays(labels):
    receptor = spoiled(LABELS.map({"A": "positive", "B": "negative", "C": "negative"}), 10, 12)
    excluded, reasons = screen({"own": clinical(receptor)}, labels=labels)
    assert (excluded, reasons["label leaks in own"]) == ([], "none found")


def test_chance_agreement_in_a_small_wide_table_is_no_leak():
    table = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (12, 5000)), LABELS.index[:12]).add_prefix("F")
    assert screen({"own": table}, labels=pd.Series(["A", "B"] * 6, table.index))[0] == []


def test_a_table_of_nothing_but_the_label_is_refused():
    with pytest.raises(InputError, match="Every column of table 'own'"):
        screen({"own": clinical(LABELS).iloc[:, 5:]})


def test_a_table_that_lacks_just_one_class_is_refused():
    assert screen({"rna": TABLE, "protein": TABLE[:100]})[0] == []
    with pytest.raises(InputError, match="'protein' lacks 50 samples, nearly all those of 'B'"):
        screen({"rna": TABLE, "protein": TABLE[LABELS != "B"]})
