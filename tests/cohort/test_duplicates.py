from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score
from sklearn.neighbors import KNeighborsClassifier

from oncoprior.cohort.duplicates import duplicate_pairs
from oncoprior.cohort.task import plan_task


def expression(random, patients, genes):
    return random.normal(size=(patients, genes)) + 0.4 * random.normal(size=(patients, 3)) @ random.normal(
        size=(3, genes)
    )


def segments(random, patients, genes, arms=40):
    """Whole arms gained or lost, some with a break inside."""
    own, other = random.normal(size=(2, patients, arms, 1))
    broken = (random.random((patients, arms, 1)) < 0.2) & (
        random.random((patients, arms, 1)) < np.linspace(0, 1, genes // arms)
    )
    return np.where(broken, other, own).reshape(patients, -1)


def calls(random, patients, genes, arms=40):
    return np.trunc(segments(random, patients, genes, arms)).clip(-2, 2)


def mutations(random, patients, genes):
    return 1.0 * (random.random((patients, genes)) < 4 / (np.arange(genes) + 10))


def repeated(random, values, copies, noise, gaps=0.0):
    rows = values.repeat(copies, axis=0)
    if (values % 1).any():
        rows = rows + noise * random.normal(size=rows.shape)
    else:
        rows = np.where(random.random(rows.shape) < noise / 10, random.permuted(rows, axis=0), rows)
    return pd.DataFrame(rows).mask(random.random(rows.shape) < gaps)


@pytest.mark.parametrize("make", [expression, segments, calls, mutations])
@pytest.mark.parametrize(("patients", "copies"), [(10, 2), (50, 2), (30, 3)])
@pytest.mark.parametrize(("noise", "gaps"), [(0, 0), (0.25, 0), (0.1, 0.2)])
def test_every_patient_may_be_repeated(make, patients, copies, noise, gaps):
    random = np.random.default_rng(0)
    table = repeated(random, make(random, patients, 1200), copies, noise, gaps)
    assert duplicate_pairs(table) == [(a, b) for a, b in combinations(table.index, 2) if a // copies == b // copies]


@pytest.mark.parametrize(("genes", "noise"), [(50, 0.25), (500, 0.5), (5000, 0.7)])
def test_a_lone_replicate_is_found(genes, noise):
    random = np.random.default_rng(0)
    values = expression(random, 300, genes)
    values[7] = values[3] + 0.5 + noise * random.normal(size=genes)
    assert duplicate_pairs(pd.DataFrame(values)) == [(3, 7)]


@pytest.mark.parametrize("patients", [3, 12, 60, 600])
def test_strangers_are_no_duplicates(patients):
    random = np.random.default_rng(0)
    tables = [expression(random, patients, genes) for genes in (1, 5, 50, 500)]
    tables += [make(random, patients, 300, arms) for make in (segments, calls) for arms in (1, 3, 10)]
    tables += [mutations(random, patients, genes) for genes in (20, 500)]
    tables += [np.column_stack([random.integers(40, 80, patients), random.integers(0, 2, (patients, 5))])]
    tables += [np.zeros((patients, 60)), np.full((patients, 60), np.nan)]
    assert [len(duplicate_pairs(pd.DataFrame(values))) for values in tables] == [0] * len(tables)


def test_a_rare_subtype_is_not_one_patient():
    random = np.random.default_rng(0)
    values = random.normal(size=(100, 1000))
    values[:6] += 2 * random.normal(size=1000)
    assert duplicate_pairs(pd.DataFrame(values)) == []


def test_a_copy_counts_in_a_narrow_table_of_measurements():
    panel = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 6)))
    panel.loc[7] = panel.loc[3]
    assert duplicate_pairs(panel) == [(3, 7)]


@pytest.mark.parametrize("make", [expression, calls])
def test_five_replicates_of_everyone_are_found(make):
    random = np.random.default_rng(0)
    table = repeated(random, make(random, 12, 1200), 5, 0.25)
    assert duplicate_pairs(table) == [(a, b) for a, b in combinations(table.index, 2) if a // 5 == b // 5]


def test_any_number_of_copies_counts_in_a_wide_table():
    values = np.random.default_rng(0).normal(size=(100, 200))
    values[:20] = values[0]
    assert duplicate_pairs(pd.DataFrame(values)) == list(combinations(range(20), 2))


def test_other_tables_overrule_a_match_only_if_they_can_tell_patients_apart():
    random = np.random.default_rng(0)
    copy_number, rna = pd.DataFrame(calls(random, 100, 400)), pd.DataFrame(expression(random, 100, 400))
    copy_number.loc[[10, 11, 12]] = copy_number.loc[[0, 1, 2]].to_numpy()
    rna.loc[11] = rna.loc[1] + 1.5 * random.normal(size=400)
    batches = pd.DataFrame(random.normal(size=(100, 2)))
    assert duplicate_pairs(copy_number, batches) == [(0, 10), (1, 11), (2, 12)]
    assert duplicate_pairs(copy_number, rna.drop(12)) == [(1, 11), (2, 12)]


@pytest.mark.parametrize(("kind", "noise"), [("expression", 0.25), ("features", 0)])
def test_random_labels_entered_twice_score_at_chance(kind, noise):
    random = np.random.default_rng(0)
    table = repeated(random, random.normal(size=(50, 500)), 2, noise).rename(index="S{}".format)
    sheet = pd.DataFrame({"y": random.permutation(["A", "B"] * 25).repeat(2)}, table.index)
    plan = plan_task(sheet, {"own": table}, {"own": kind}, "y", {"scheme": "kfold", "folds": 5}, 0)[0]
    table, called = table.loc[plan.index], plan["label"].copy()
    for fold in "01234":
        test = plan[fold] == "test"
        called[test] = KNeighborsClassifier(1).fit(table[~test], plan["label"][~test]).predict(table[test])
    assert plan["group"].nunique() == 50
    assert balanced_accuracy_score(plan["label"], called) < 0.65


def test_alike_copy_number_does_not_chain_sites():
    random = np.random.default_rng(0)
    table = pd.DataFrame(calls(random, 600, 300, arms=2)).rename(index="S{}".format)
    sheet = pd.DataFrame({"y": random.choice(["A", "B"], 600), "site": np.arange(600) % 20}, table.index).astype(str)
    plan = plan_task(sheet, {"cnv": table}, {"cnv": "copy_number"}, "y", {"scheme": "kfold", "folds": 5}, 0, "site")[0]
    assert plan["group"].nunique() == 20
    assert [(plan[fold] == "test").sum() for fold in "01234"] == [120] * 5
