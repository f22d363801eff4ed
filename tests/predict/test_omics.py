"""New patients' mutations, proteins and methylation."""

import numpy as np
import pandas as pd
import pytest

from oncoprior import InputError
from tests.cohort.test_kinds import trained
from tests.planted import planted_cohort, write_cohort
from tests.planted_mutations import GENES, PATHWAY, mutated_cohort, write_maf

NEW, TRUTH = mutated_cohort(60, seed=1, pathway_rate=0.3)


@pytest.fixture(scope="module")
def predictor(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("mutations"), *mutated_cohort(pathway_rate=0.3), "mutation")


def test_a_gene_that_a_maf_lacks_is_unchanged_and_one_patient_is_enough(predictor, tmp_path):
    calls = predictor.predict(NEW).set_index("sample")
    assert (calls["best_class"] == TRUTH).mean() > 0.8
    for patients in (NEW, NEW[:1], 0 * NEW[:1]):
        from_maf = predictor.predict(write_maf(tmp_path / "new.maf", patients)).set_index("sample").sort_index()
        pd.testing.assert_frame_equal(from_maf, predictor.predict(patients).set_index("sample"), atol=1e-5)
        assert (from_maf["coverage:own"] == 1).all()
        assert (from_maf["note"] == "").all()


def test_counts_and_adapting_change_no_call(predictor):
    pd.testing.assert_frame_equal(predictor.predict(3 * NEW, adapt=True), predictor.predict(NEW))


def test_a_gene_that_a_matrix_lacks_is_missing(predictor):
    with pytest.raises(InputError, match="give the MAF, or a 0 for each gene that was sequenced"):
        predictor.predict(NEW[GENES[:100]])
    assert predictor.predict(NEW.drop(columns=PATHWAY))["note"].str.contains("without a value").mean() > 0.5


def test_a_panel_or_unfiltered_calls_are_refused(predictor, tmp_path):
    with pytest.raises(InputError, match="as from a panel of fewer genes"):
        predictor.predict(write_maf(tmp_path / "panel.maf", NEW[GENES[::20]]))
    with pytest.raises(InputError, match="as with germline or unfiltered calls"):
        predictor.predict(mutated_cohort(60, seed=2, burden_ratio=20)[0].loc[lambda table: table.sum(axis=1) > 50])


def test_calls_in_genes_that_no_training_tumour_had_do_not_make_a_cohort_unusual(tmp_path):
    table, labels = mutated_cohort()
    rare = pd.DataFrame(1.0, NEW.index, [f"R{number}" for number in range(100)])
    predictor = trained(tmp_path, table.join(rare).fillna(0), labels, "mutation")
    assert (predictor.predict(NEW.join(rare))["note"] == "").all()


def test_proteins_may_have_the_gaps_that_training_had(tmp_path):
    random = np.random.default_rng(0)
    (table, labels), (new, truth) = planted_cohort(genes=300), planted_cohort(60, 300, seed=1)
    for values in (table, new):
        values.iloc[:, 12:] = values.iloc[:, 12:].mask(random.random((len(values), 288)) < 0.35)
    new.iloc[0, 50:] = np.nan
    calls = trained(tmp_path, table, labels, "protein").predict(write_cohort(tmp_path, new, truth)[0])
    assert list(calls.index[calls["call"] == "refused"]) == [0]
    assert (calls["best_class"] == truth.to_numpy()).mean() > 0.8


def test_m_values_get_the_calls_of_their_beta_values(tmp_path):
    (table, labels), (new, truth) = planted_cohort(), planted_cohort(60, seed=1)
    predictor = trained(tmp_path, 1 / (1 + 4 ** (8.5 - table)), labels, "methylation")
    calls = predictor.predict(write_cohort(tmp_path, 2 * (new - 8.5), truth)[0])
    pd.testing.assert_frame_equal(calls, predictor.predict(1 / (1 + 4 ** (8.5 - new))), atol=1e-4)
    assert (calls["best_class"] == truth.to_numpy()).mean() > 0.8
