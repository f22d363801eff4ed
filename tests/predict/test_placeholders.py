"""A constant in place of missing values counts as missing; honest zeros do not."""

import numpy as np
import pandas as pd
import pytest

from oncoprior import GeneNames, Predictor, make_model
from oncoprior.predict.input_checks import check_table, describe
from tests.planted import MARKERS, planted_cohort

GENES = 400
FILLED = [f"G{gene}" for gene in range(100, 156)]


def logged(seed):
    return planted_cohort(genes=GENES, seed=seed)


def z_scores(seed):
    table, labels = logged(seed)
    return ((table - logged(0)[0].mean()) / logged(0)[0].std()).round(2), labels


def counts(seed):
    """Logged, with many zeros, and markers that are off in the other classes."""
    table, labels = logged(seed)
    rates = np.exp(np.linspace(7, -4, GENES)) * 2 ** (table - table.mean())
    for label, markers in MARKERS.items():
        rates.loc[labels != label, markers] = 0
    return pd.DataFrame(np.log2(np.random.default_rng(seed).poisson(rates) + 1), table.index, table.columns), labels


def copy_number(seed):
    """Segments of ten genes. A third of the genomes are quiet."""
    table, labels = logged(seed)
    calls = np.random.default_rng(seed).choice(
        [-2.0, -1, 0, 1, 2], (len(table), 40), p=[0.005, 0.25, 0.49, 0.25, 0.005]
    )
    calls[::3] = 0
    return pd.DataFrame(calls.repeat(10, axis=1), table.index, table.columns), labels


def predictor(cohort, format_1=False):
    table, labels = cohort(0)
    known = describe(table, "copy_number" if cohort is copy_number else "expression", labels)
    known = {key: value for key, value in known.items() if not (format_1 and key in ("ranges", "centroids"))}
    tables = {"t": known | {"inferred": {"ids": "as_is"}}}
    details = {"tables": tables, "optional_tables": False, "calibration": None}
    return Predictor(make_model("logistic").fit(table, labels), details | {"gene_names": GeneNames.empty().to_json()})


@pytest.mark.parametrize("format_1", [False, True])
@pytest.mark.parametrize("cohort", [logged, z_scores, counts, copy_number])
def test_honest_zeros_are_kept(cohort, format_1):
    (new, labels), fitted = cohort(1), predictor(cohort, format_1)
    for patients, adapt in ((new, False), (new[labels == "B"], False), (new[1:2], False), (new, True)):
        calls = fitted.predict(patients, adapt)
        assert (calls["coverage:t"] == 1).all() and not calls.attrs["reading"]


@pytest.mark.parametrize(
    ("cohort", "constant", "format_1"),
    [
        (logged, 0, False),
        (logged, 0, True),
        (logged, 8.5, False),
        (z_scores, 0, False),
        (z_scores, 0, True),
        (z_scores, -99, False),
    ],
)
@pytest.mark.parametrize(("given", "filled"), [(60, 60), (60, 10), (1, 1)])
def test_a_constant_gives_the_calls_of_a_blank(cohort, constant, given, filled, format_1):
    new, fitted = cohort(1)[0][:given], predictor(cohort, format_1)
    new.loc[new.index[:filled], FILLED] = constant
    blank = new.copy()
    blank.iloc[:filled] = blank.iloc[:filled].mask(blank == constant)
    calls = fitted.predict(new)
    pd.testing.assert_frame_equal(calls, fitted.predict(blank))
    assert f"of {filled} patients are a constant" in calls.attrs["reading"][0]


@pytest.mark.parametrize(
    ("cohort", "filled", "adapt"), [(counts, 10, False), (logged, 10, True), (copy_number, 120, False)]
)
def test_filled_zeros_are_told_from_honest_ones(cohort, filled, adapt):
    new = cohort(1)[0]
    new.loc[new.index[:filled], FILLED] = 0
    coverage = predictor(cohort).predict(new, adapt)["coverage:t"]
    assert (coverage[:filled] <= 1 - len(FILLED) / GENES + 1e-9).all() and (coverage[filled:] == 1).all()


@pytest.mark.parametrize("constant", [0, np.nan])
def test_a_class_whose_markers_are_missing_is_not_confidently_called_another(constant):
    new, labels = logged(1)
    new[MARKERS["B"] + FILLED] = constant
    calls = predictor(logged).predict(new).set_index("sample")["call"]
    assert calls[labels == "B"].isin(["B", "uncertain", "refused"]).all()
    assert "refused" not in set(predictor(logged).predict(logged(1)[0].drop(columns=FILLED))["call"])


def test_an_age_of_zero_is_refused():
    known = describe(pd.DataFrame({"age": [25.0, 90], "nodes": [0.0, 9]}), "features", pd.Series(["a", "b"]))
    given = pd.DataFrame({"age": [0.0, 20], "nodes": 0.0})
    first, second = check_table("clinical", given, known, False, 0.8).rejections
    assert "not 0" in first and not second


def test_a_class_that_has_lost_its_own_markers_is_not_called():
    table, labels = planted_cohort(seed=1)
    lost = [*MARKERS["A"], *MARKERS["B"]]
    model = predictor(lambda seed: planted_cohort(seed=seed))
    calls = model.predict({"t": table.assign(**dict.fromkeys(lost, 0.0))}, min_confidence=0)["call"]
    assert not (calls.isin(list(MARKERS)) & (calls.to_numpy() != labels.to_numpy())).any()
