"""Enrichment of mutations: long genes follow burden, and show a link more easily."""

import numpy as np
import pandas as pd
import pytest

from oncoprior.enrich.label_link import link_p_values, shuffled_rows
from oncoprior.enrich.top_genes import TopGenes
from oncoprior.explain.importance import rank_units
from oncoprior.explain.traits import unit_traits
from tests.planted_mutations import GENES, LONG, PATHWAY, mutated_cohort

LIBRARY = {"long": LONG, "pathway": PATHWAY} | {f"t{start}": GENES[start::30] for start in range(30)}


def ranked(importance, link, calls):
    members = {gene: [gene] for gene in GENES}
    traits = unit_traits(members, {}, dict.fromkeys(GENES, "calls"), calls)
    units = rank_units([importance.to_frame("(all)")], None, traits)
    genes = units.rename(columns={"unit": "gene"}).assign(splits=np.nan)
    return TopGenes(genes, units, members, link, 60, 0, calls=calls)


def by_contrast(table, labels, allow):
    """A model that ranks genes by the gap between the classes, with or without the allowance for length."""
    link = link_p_values(table, labels, pd.Series(range(len(table))), 199, 0, calls=allow)
    return ranked(table.groupby(labels).mean().diff().iloc[1].abs(), link, table.sum() if allow else None)


def findings(top):
    return set(top.terms(LIBRARY).query("fdr < 0.05")["term"])


def test_a_label_that_follows_burden_enriches_nothing():
    cohorts = [mutated_cohort(400, seed, burden_ratio=4) for seed in range(6)]
    assert findings(by_contrast(*cohorts[0], allow=False)) == {"long"}
    for cohort in cohorts:
        top = by_contrast(*cohort, allow=True)
        assert not findings(top)
        assert (top.evidence(set(LONG), complete=True)["fdr"] > 0.05).all()


def test_genes_are_linked_by_chance_no_more_often_than_stated():
    cohorts = (mutated_cohort(200, seed, burden_ratio=3) for seed in range(40))
    least = [link_p_values(*cohort, pd.Series(range(200)), 99, 0, calls=True)["(all)"].min() for cohort in cohorts]
    assert np.mean(np.array(least) <= 0.05) <= 0.125
    assert np.mean(least) == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("burden_ratio", [1, 2])
def test_a_planted_pathway_is_found_whatever_the_burden(burden_ratio):
    top = by_contrast(*mutated_cohort(400, 0, burden_ratio, pathway_rate=0.2), allow=True)
    assert findings(top) == {"pathway"}
    assert top.evidence(set(PATHWAY), complete=True)["fdr"].min() < 0.05


def test_linked_genes_are_compared_with_genes_that_are_mutated_as_often():
    calls = mutated_cohort(400)[0].sum()
    linked = np.random.default_rng(0).choice(calls.nlargest(100).index, 30, replace=False)
    link = pd.DataFrame({"(all)": np.where(calls.index.isin(linked), 0.001, 0.5)}, GENES)
    importance = calls + 100 * calls.index.isin(linked)
    assert findings(ranked(importance, link, None)) == {"long"}
    assert not findings(ranked(importance, link, calls))


def test_shuffled_groups_stay_whole_and_in_their_stratum():
    groups = np.repeat(np.arange(12), 2)
    rows = shuffled_rows(groups, 50, 0, groups // 4)
    assert (groups[rows] // 4 == groups // 4).all()
    assert (groups[rows[:, ::2]] == groups[rows[:, 1::2]]).all()
    assert set(groups[rows[:, 0]]) == {0, 1, 2, 3}
