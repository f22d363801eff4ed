"""The user's own folds, or their one split, become the task's splits as they are."""

import numpy as np
import pandas as pd
import pytest

from oncoprior import InputError
from oncoprior.cohort.task import plan_task
from tests.planted import planted_cohort

TABLE, LABELS = planted_cohort()
ROWS = np.arange(len(TABLE))


def plan(values, count, title="part", table=TABLE, **columns):
    sheet = pd.DataFrame({"y": LABELS, title: np.resize(np.array(values, object), len(ROWS))} | columns).astype("str")
    splits = {"scheme": "kfold", "folds": count}
    return plan_task(sheet, {"rna": table}, {"rna": "expression"}, "y", splits, 0, folds=title)[0], sheet[title]


@pytest.mark.parametrize(
    ("title", "values", "tested"),
    [
        ("part", ["10", "9", "8"], ["8", "9", "10"]),
        ("part", ["Fold10", "Fold2"], ["Fold2", "Fold10"]),
        ("part", ["0", "1"], ["0", "1"]),
        ("part", ["-1", "0", "1"], ["0", "1"]),
        ("part", ["-1", "-1", "0"], ["0"]),
        ("part", ["Train", "train", "TEST"], ["TEST"]),
        ("part", ["training", "training", "validation"], ["validation"]),
        ("part", ["discovery set", "validation set"], ["validation set"]),
        ("is_test", ["0", "0", "1"], ["1"]),
        ("in training", ["True", "True", "False"], ["False"]),
    ],
)
def test_each_fold_tests_the_samples_that_the_column_gives_it(title, values, tested):
    splits, cells = plan(values, len(tested), title)
    assert list(splits) == ["label", "group", *map(str, range(len(tested))), "final"]
    for fold, value in enumerate(tested):
        assert (splits[str(fold)] == "test").equals(cells == value)
        assert set(splits[str(fold)]) == {"train", "validation", "test"}
    assert set(splits["final"]) == {"train", "validation"}


def test_own_validation_samples_are_kept_and_those_without_a_part_left_out():
    splits, cells = plan(["train", "train", "val", "test", None], 1)
    assert splits["0"].to_dict() == cells.dropna().replace("val", "validation").to_dict()


@pytest.mark.parametrize(("values", "count"), [(["0", "1", "2"], 3), (["train", "train", "test"], 1)])
def test_folds_may_not_part_a_patient_or_duplicates(values, count):
    plan(values, count, patient_id=[f"p{row % 60}" for row in ROWS])
    with pytest.raises(InputError, match="parts samples that share a value of patient_id"):
        plan(values, count, patient_id=[f"p{row // 2}" for row in ROWS])
    with pytest.raises(InputError, match=r"parts samples that look like duplicates .* 'P000' .* 'P002'"):
        plan(values, count, table=TABLE.iloc[[0, 1, 0, *ROWS[3:]]].set_axis(TABLE.index))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["train", "test", "external"], "not clear which to test on"),
        (["train"], "has 1 different values"),
        (np.where((LABELS == "C") | (ROWS < 20), "test", "train"), "Class 'C' has no training sample"),
        (np.where((LABELS == "A") & (ROWS < 40), "test", "train"), "are of 1 class"),
        (["0", "1", "2"], r"gives 3 folds, not 1; set splits to \{folds: 3\}"),
    ],
)
def test_a_split_that_cannot_be_scored_is_refused(values, message):
    with pytest.raises(InputError, match=message):
        plan(values, 1)
