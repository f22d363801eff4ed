"""The ensemble on mutations, and the baseline of burden."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from oncoprior import Burden, Ensemble, InputError, load_model, make_model
from oncoprior.cohort.burden import BURDEN
from oncoprior.cohort.columns import join_tables
from tests.planted_mutations import LONG, PATHWAY, mutated_cohort

MUTATIONS = {"calls": "mutation"}


def auc(model, table, labels):
    return roc_auc_score(labels, model.predict_proba(table)[:, 1])


def test_burden_scores_as_the_count_of_calls_does_and_is_blind_to_the_genes():
    new, truth = mutated_cohort(seed=1, burden_ratio=2.5)
    model = Burden().fit(*mutated_cohort(burden_ratio=2.5))
    assert auc(model, new, truth) == pytest.approx(roc_auc_score(truth, new.sum(axis=1)), abs=0.02)
    moved = new[LONG].iloc[:, ::-1].set_axis(LONG, axis=1).join(new.drop(columns=LONG))
    np.testing.assert_allclose(model.predict_proba(moved), model.predict_proba(new), atol=1e-6)


def test_the_ensemble_finds_drivers_reloads_and_treats_patients_one_by_one(tmp_path):
    table, labels = mutated_cohort(pathway_rate=0.15)
    new, truth = mutated_cohort(seed=1, pathway_rate=0.15)
    model = Ensemble(tables=MUTATIONS, inner_folds=3).fit(table, labels)
    assert auc(model, new, truth) > max(0.8, auc(Burden().fit(table, labels), new, truth) + 0.15)
    assert len(model.attribute(new).abs().mean().nlargest(12).index.intersection(PATHWAY)) >= 8
    model.save(tmp_path / "model")
    alone = load_model(tmp_path / "model").predict_proba(new[:1])
    np.testing.assert_allclose(alone, model.predict_proba(new)[:1], atol=1e-5)


def test_a_label_that_follows_burden_is_credited_to_burden_and_not_to_long_genes():
    model = Ensemble(tables=MUTATIONS, inner_folds=3).fit(*mutated_cohort(burden_ratio=4))
    support = model.attribute(mutated_cohort(seed=1, burden_ratio=4)[0]).abs().mean()
    assert support[BURDEN] > support[LONG].sum()


def test_labels_without_a_signal_score_at_chance():
    model = Ensemble(tables=MUTATIONS, inner_folds=3).fit(*mutated_cohort())
    assert auc(model, *mutated_cohort(1000, seed=1)) == pytest.approx(0.5, abs=0.06)


def test_a_gene_that_no_training_tumour_has_changed_does_not_count():
    table, labels = mutated_cohort(burden_ratio=3)
    model = Ensemble(tables=MUTATIONS, inner_folds=2).fit(table.assign(UNSEEN=0), labels)
    np.testing.assert_array_equal(*(model.predict_proba(table.assign(UNSEEN=cell)) for cell in (0, 1)))


def test_among_several_tables_only_the_mutations_are_counted():
    table, labels = mutated_cohort(burden_ratio=3)
    joined = join_tables({"rna": 5 + table.iloc[::-1].set_axis(table.index), "calls": table}, table.index)
    kinds = {"rna": "expression"} | MUTATIONS
    alone = Burden().fit(table, labels).predict_proba(table)
    np.testing.assert_array_equal(Burden(tables=kinds).fit(joined, labels).predict_proba(joined), alone)
    joined.iloc[:20, 600:] = np.nan
    support = Ensemble(tables=kinds, inner_folds=2).fit(joined, labels).attribute(joined)
    assert support.abs().mean().idxmax() == f"calls:{BURDEN}"
    with pytest.raises(InputError, match="rna holds none"):
        make_model("burden", tables={"rna": "expression"})
