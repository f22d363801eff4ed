import numpy as np
import pandas as pd
import pytest
from scipy.stats import kruskal

from oncoprior.enrich.label_link import link_p_values, shuffled_rows
from tests.planted import MARKERS, planted_cohort


def link(table, labels, groups=None, shuffles=99):
    return link_p_values(table, labels, pd.Series(table.index if groups is None else groups), shuffles, seed=0)


def test_the_markers_are_linked_to_their_own_class_and_other_genes_to_none():
    found = link(*planted_cohort(genes=60, seed=1)) < 0.05
    assert set(found.index[found["(all)"]]) == {gene for genes in MARKERS.values() for gene in genes}
    assert found.loc[MARKERS["B"], "B"].all()
    assert not found[12:].any(axis=None)


def test_one_gene_gets_the_p_of_kruskal_and_wallis():
    table, labels = planted_cohort()
    for gene in ("G20", "G21", "G22"):
        expected = kruskal(*(values for _, values in table[gene].groupby(labels))).pvalue
        assert link(table[[gene]], labels, shuffles=4000).loc[gene, "(all)"] == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize("copies", [1, 3])
def test_random_labels_link_no_gene_however_genes_and_patients_repeat(copies):
    random, false = np.random.default_rng(0), 0
    for _ in range(100):
        patients = np.repeat(np.arange(40), copies)
        runs = np.repeat(random.standard_t(2, (40, 20)), 5, axis=1)[patients]
        table = pd.DataFrame(runs + random.normal(0, 0.1, runs.shape)).mask(random.random(runs.shape) < 0.1)
        labels = pd.Series(random.choice(list("AAAABBC"), 40)[patients])
        false += (link(table, labels, patients) < 0.05).any(axis=None)
    assert false <= 9


def test_a_label_that_is_only_the_site_links_no_gene():
    table, _ = planted_cohort()
    sites = np.repeat([0, 1, 2], [30, 40, 50])
    table, labels = table + sites[:, None], pd.Series(sites).astype(str)
    assert (link(table, labels)["(all)"] < 0.05).mean() > 0.5
    assert (link(table, labels, sites) == 1).all(axis=None)


def test_shuffles_move_whole_groups():
    groups = np.array(list("abacbdeeef"))
    rows = shuffled_rows(groups, 50, seed=0)
    assert (np.sort(rows) == np.arange(10)).all()
    assert all(pd.Series(groups[order]).groupby(groups).nunique().eq(1).all() for order in rows)
    assert set(groups[rows[:, 0]]) == {"a", "b"}
