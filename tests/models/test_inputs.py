"""A model matches what it is given by name, and refuses to call from nothing."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from oncoprior import InputError, load_model, make_model
from oncoprior.cohort.columns import join_tables
from oncoprior.explain.classes import ClassExplaining
from oncoprior.explain.deletion import deletion_test
from tests.planted import planted_cohort

TABLE, LABELS = planted_cohort()
NEW, TRUTH = planted_cohort(60, seed=1, prefix="N")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model"
    make_model("logistic").fit(TABLE, LABELS).save(path)
    return load_model(path)


def test_names_are_matched_whatever_their_case_and_order(model):
    respelled = NEW.rename(columns=lambda name: f" {name.lower()}").iloc[:, ::-1].assign(note="text")
    np.testing.assert_array_equal(model.predict_proba(respelled), model.predict_proba(NEW))
    assert model.score(NEW.iloc[:, :70], TRUTH) > 0.85


def test_features_that_differ_only_by_case_stay_apart():
    table = TABLE.rename(columns={"G79": "g0"})
    fitted = make_model("logistic").fit(table, LABELS)
    blanked = fitted.predict_proba(table.assign(G0=np.nan))
    np.testing.assert_allclose(fitted.predict_proba(table.drop(columns="G0")), blanked, atol=1e-6)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: table.add_prefix("other"), "has 0 of the model's 80 features"),
        (lambda table: table.iloc[:, 30:], "has 50 of the model's 80 features"),
        (lambda table: table.T, "transpose it"),
        (lambda table: table.drop("N003").reindex(table.index), "1 of the 60 rows, such as 'N003', have no values"),
        (lambda table: table.iloc[:, :8].reindex(columns=table.columns), "60 of the 60 rows"),
        (lambda table: table.assign(G1=np.inf), "infinity"),
        (lambda table: table.assign(G1="high"), "could not convert"),
        (lambda table: pd.concat([table, table["G1"]], axis=1), "several columns for 'G1'"),
    ],
)
def test_too_little_is_refused_in_one_line(model, spoil, message):
    with pytest.raises(InputError, match=message) as refusal:
        model.predict(spoil(NEW))
    assert "\n" not in str(refusal.value)


def test_an_ensemble_needs_one_whole_table():
    joined = join_tables({"small": TABLE.iloc[:, :6], "large": TABLE.iloc[:, 6:]}, TABLE.index)
    fitted = make_model("ensemble", tables={"small": "features", "large": "expression"}, inner_folds=2)
    fitted.fit(joined, LABELS)
    assert fitted.score(joined.filter(like="small:"), LABELS) > 0.75
    for spoiled in (joined.iloc[:, :20], joined * np.nan):
        with pytest.raises(InputError):
            fitted.predict(spoiled)


def test_deletion_may_blank_most_of_a_narrow_model():
    narrow = TABLE[["G4", "G50"]]
    fitted = make_model("logistic").fit(narrow, LABELS == "B")
    assert deletion_test(ClassExplaining().explain(fitted, narrow).fall, narrow, narrow.columns, 0)["fall_top"] > 0.1


def test_series_go_by_their_index():
    held, groups = pd.Series(np.arange(120) < 30, TABLE.index), pd.Series(np.arange(120) // 7, TABLE.index)
    for name, series in (("validation", held), ("groups", groups)):
        expected = make_model("logistic").fit(TABLE, LABELS.to_numpy(), **{name: series.to_numpy()})
        fitted = make_model("logistic").fit(TABLE, pd.concat([TRUTH, LABELS.sort_values()]), **{name: series[::-1]})
        np.testing.assert_array_equal(fitted.predict_proba(NEW), expected.predict_proba(NEW))
    assert fitted.score(NEW, TRUTH[::-1]) == np.mean(fitted.predict(NEW) == TRUTH)
    pd.testing.assert_frame_equal(fitted.attribute(NEW, TRUTH[::-1]), fitted.attribute(NEW, list(TRUTH)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"y": LABELS.reset_index(drop=True)}, "index of the labels lacks 120 of the table's 120 rows"),
        ({"y": pd.concat([LABELS, LABELS[:1]])}, "repeats a sample"),
        ({"y": LABELS.mask(LABELS.index == "P007")}, "1 of the 120 labels are missing, such as that of row 'P007'"),
        ({"y": [np.nan, *LABELS[1:]]}, "1 of the 120 labels are missing"),
        ({"y": ["", *LABELS[1:]]}, "1 of the 120 labels are missing"),
        ({"y": np.resize([0, 1, np.nan], 120)}, "40 of the 120 labels are missing"),
        ({"y": [1, *LABELS[1:]]}, "mix words and numbers"),
        ({"y": list(LABELS[1:])}, "120 rows, but there are 119 labels"),
        ({"y": TABLE["G0"]}, "continuous"),
        ({"validation": np.arange(120)}, "True or False"),
        ({"validation": LABELS == "C"}, "Every row of class 'C'"),
        ({"groups": [None, *range(119)]}, "1 of the 120 groups are missing"),
    ],
)
def test_rows_that_cannot_be_matched_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        make_model("logistic").fit(TABLE, **{"y": LABELS} | arguments)


@pytest.mark.parametrize("validation", [np.arange(120) % 3 == 0, np.zeros(120, bool)])
def test_a_fusion_of_noise_is_not_confident(validation):
    noise = np.random.default_rng(0).permutation(LABELS)
    members = {"ensemble": make_model("ensemble", inner_folds=2), "memory": make_model("logistic", freedom=300)}
    fusion = make_model("fusion", prior=members).fit(TABLE, noise, validation)
    assert fusion.predict_proba(NEW).max(1).mean() < 0.55
    seen = ~validation
    alone = clone(members["ensemble"]).fit(TABLE[seen], noise[seen])
    np.testing.assert_allclose(fusion.members_["ensemble"].predict_proba(NEW), alone.predict_proba(NEW), atol=1e-3)


def test_an_empty_row_has_no_call_to_explain(model):
    with pytest.raises(InputError, match="have no values"):
        model.attribute(NEW * np.nan)
