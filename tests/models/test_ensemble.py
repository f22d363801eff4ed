import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from oncoprior import load_model, make_model
from oncoprior.cohort.columns import join_tables
from oncoprior.models.ensemble.genome import summarise
from oncoprior.models.scaling import Scaler
from oncoprior.models.stacking import fit_stacker
from oncoprior.search import search
from tests.planted import planted_cohort


def test_stacking_undoes_overconfidence_and_ignores_noise():
    random = np.random.default_rng(0)
    logits = 1.5 * random.normal(size=(4000, 3))
    labels = (logits + random.gumbel(size=logits.shape)).argmax(1)
    members = softmax([3 * logits, random.normal(size=logits.shape)], axis=2)
    np.testing.assert_allclose(fit_stacker(members, labels).weights[:, 0], [1 / 3, 0], atol=0.04)
    np.testing.assert_allclose(fit_stacker(members, labels, per_class=True).weights[0], 1 / 3, atol=0.05)


def test_patients_may_lack_a_table():
    def tables(seed):
        rna, labels = planted_cohort(seed=seed)
        clinical = pd.DataFrame({"marker": (labels == "A") + np.random.default_rng(seed).normal(0, 0.3, len(rna))})
        return {"clinical": clinical, "rna": rna[::2]}, labels

    (training, labels), (new, truth) = tables(0), tables(1)
    model = make_model("ensemble", tables={"clinical": "features", "rna": "expression"}, inner_folds=3)
    model.fit(join_tables(training, labels.index), labels)
    joined = join_tables(new, truth.index)
    calls = model.predict(joined)
    assert (calls[::2] == truth[::2]).mean() > 0.9
    assert ((calls[1::2] == "A") == (truth[1::2] == "A")).mean() > 0.85
    assert not model.attribute(joined[1::2]).filter(like="rna:").to_numpy().any()


def test_copy_number_is_explained_by_region(tmp_path):
    random, genes = np.random.default_rng(0), [f"G{number}" for number in range(1000)]
    band = np.arange(1000) // 50
    positions = pd.DataFrame({"chromosome": (band // 4 + 1).astype(str), "arm": "q", "band": band % 4 + 11.0}, genes)
    calls, labels = random.integers(-1, 2, (100, 20)), np.resize(["amplified", "other"], 100)
    calls[labels == "amplified", 5] = 2
    table = pd.DataFrame(calls[:, band], columns=genes, dtype=float)
    make_model("ensemble", prior=positions, tables={"cnv": "copy_number"}, inner_folds=2).fit(table, labels).save(
        tmp_path / "model"
    )
    model = load_model(tmp_path / "model")
    assert model.attribute(table).mean().idxmax() == "2q12"
    assert model.unit_members()["2q12"] == genes[250:300]


def test_genome_summary_by_hand():
    summary = summarise(np.array([[2, 0, -1, np.nan, 1]], np.float32), ["1p11", "1p11", "1q21", "1q21", None]).iloc[0]
    assert summary[["1p11 mean", "1p11 highest", "1p11 amplified", "1q21 mean", "chr1 breaks"]].tolist() == [
        1,
        2,
        0.5,
        -1,
        1,
    ]
    assert summary["genome at 2 share"] == pytest.approx((1 / 3) ** 0.5)


def test_the_call_suits_the_metric():
    table, labels = planted_cohort(60)
    model = make_model("ensemble", inner_folds=2).fit(table, labels)
    borderline = np.array([[0.5, 0.4, 0.1]])
    assert model.decide(borderline) == 0
    assert model.set_params(metric="balanced_accuracy").decide(borderline) == 1


def test_the_scaler_shrugs_off_outliers_gaps_and_constants():
    values = np.random.default_rng(0).normal(size=(300, 4)).astype(np.float32)
    clean = values[:, 0].copy()
    values[0, 0], values[::3, 1], values[:, 2], values[:, 3] = 1e6, np.nan, 7, np.nan
    scaled = Scaler.fit(values).transform(values)
    assert np.corrcoef(scaled[1:, 0], clean[1:])[0, 1] > 0.99
    assert scaled[1:, 0].std() == pytest.approx(1, abs=0.05)
    assert not scaled[::3, 1].any() and not scaled[:, 2:].any()


def test_a_model_sees_a_flag_that_few_patients_carry():
    table, labels = planted_cohort(400)
    table["mutation"] = (np.arange(400) < 2).astype(float)
    scaled = make_model("logistic").fit(table, labels).scaler_.transform(table.to_numpy())[:, -1]
    assert scaled[0] - scaled[-1] == pytest.approx(2)


def test_an_interrupted_search_ends_like_a_whole_one(tmp_path):
    table, labels = planted_cohort()
    arguments = make_model("svm"), table, labels, np.arange(len(table)) % 4 == 0
    search(*arguments, 2, tmp_path / "trials.db")
    best, history = search(*arguments, 5, tmp_path / "trials.db")
    assert (best, history) == search(*arguments, 5)
    assert len({str(trial["settings"]) for trial in history}) == 5
