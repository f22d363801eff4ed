"""Batched fits on null priors, and the verdicts that follow from them."""

from collections import Counter

import numpy as np
import pytest

from oncoprior.evaluate.verdict import judge
from oncoprior.knowledge import nulls
from oncoprior.models.gincco import batch
from oncoprior.models.gincco.model import GINCCo

FOLDS = 5


@pytest.mark.parametrize("chunk_cells", [1, batch.CHUNK_CELLS])
@pytest.mark.parametrize("xavier", [False, True])
def test_a_batched_fit_equals_a_lone_fit(simulate, monkeypatch, chunk_cells, xavier):
    monkeypatch.setattr(batch, "CHUNK_CELLS", chunk_cells)
    monkeypatch.setattr(nulls, "RANDOM_COMPLEX_COUNTS", (5, 20))
    (table, labels, sets), test = simulate(shift=0.5), simulate(1, patients=30).table
    priors = [
        sets,
        {"noise": sets["complex 7"], "absent": ["X"]},
        nulls.singleton_sets(sets),
        nulls.matched_sets(sets, table.columns, 0),
        nulls.rc_mlp_r(table.columns, 0),
    ]
    # A short patience and a high rate make the networks stop at different epochs.
    settings = {"epochs": 20, "patience": 2, "learning_rate": 0.02, "dropout": 0.2, "xavier": xavier, "seed": 3}
    validation = np.arange(len(table)) < 45
    results = batch.predict_with_priors(GINCCo(**settings), iter(priors), table, labels, validation, test)
    for prior, (probabilities, importance) in zip(priors, results, strict=True):
        alone = GINCCo(prior, **settings).fit(table, labels, validation)
        np.testing.assert_allclose(probabilities, alone.predict_proba(test), atol=1e-4)
        assert importance.to_dict() == pytest.approx(alone.attribute(test).abs().mean().to_dict(), abs=1e-4)


def verdict_on(cohort, seed):
    """By log likelihood, against 19 matched nulls."""
    table, labels, sets = cohort
    priors = [sets, *(nulls.matched_sets(sets, table.columns, 19 * seed + null + 1000) for null in range(19))]
    fold_of, codes = np.arange(len(table)) % FOLDS, np.unique(labels, return_inverse=True)[1]
    scores = np.empty((len(priors), FOLDS))
    for fold in range(FOLDS):
        test = fold_of == fold
        validation = np.arange((~test).sum()) % 7 == 0
        fits = batch.predict_with_priors(
            GINCCo(seed=seed), priors, table[~test], labels[~test], validation, table[test]
        )
        scores[:, fold] = [np.log(found[np.arange(test.sum()), codes[test]]).mean() for found, _ in fits]
    return judge(scores[0], scores[1:], 1 / FOLDS)


def test_the_prior_helps_where_the_signal_follows_the_complexes(simulate):
    verdict = verdict_on(simulate(patients=180, complexes=25, shift=0.6), 0)
    assert (verdict.outcome, verdict.p_value) == ("helped", 0.05)


@pytest.mark.slow
def test_the_error_rate_where_the_signal_is_on_random_genes(simulate):
    cohorts = (simulate(seed, patients=180, complexes=25, shift=0.6, scattered=True) for seed in range(100))
    verdicts = [verdict_on(cohort, seed) for seed, cohort in enumerate(cohorts)]
    outcomes, p_values = Counter(verdict.outcome for verdict in verdicts), [verdict.p_value for verdict in verdicts]
    print(outcomes, "p <= 0.05:", p_values.count(0.05), "mean p:", np.mean(p_values))
    # At a true rate of 5%, more than 10 errors in 100 has a chance of 1%.
    assert outcomes["helped"] + outcomes["hurt"] <= 10
    assert np.mean(p_values) == pytest.approx(0.525, abs=0.09)
