import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from oncoprior.enrich.significance import fitted_tails
from oncoprior.enrich.top_genes import TopGenes
from oncoprior.explain.importance import gene_scores, rank_units
from oncoprior.explain.traits import unit_sizes, unit_traits
from oncoprior.knowledge.network import Network

GENES = [f"G{number}" for number in range(1000)]
SINGLES = {gene: [gene] for gene in GENES}


def top_genes(importance, members, networks=None, linked=GENES, **options):
    traits = unit_traits(members, networks or {}, dict.fromkeys(GENES, "rna"))
    units = rank_units([importance.to_frame("(all)")], None, traits)
    genes = gene_scores(importance, members).rename_axis("gene").reset_index(name="importance")
    link = pd.DataFrame({"(all)": np.where(np.isin(GENES, linked), 0.001, 0.5)}, GENES)
    return TopGenes(genes.assign(**{"class": "(all)", "splits": np.nan}), units, members, link, 60, 0, **options)


def has_term(top, library):
    terms = top.terms(library)
    return pd.Series({"fdr": (terms["fdr"] < 0.05).any(), "paper": (terms["p_value"] < 0.05 / len(library)).any()})


def test_whole_complexes_and_their_hubs_are_not_findings():
    random = np.random.default_rng(0)
    complexes = {f"c{n}": [*GENES[50 + 10 * n : 60 + 10 * n], *random.choice(GENES[:50], 5, False)] for n in range(95)}
    library = {name: genes[:10] for name, genes in complexes.items()} | {"well studied": GENES[:50]}
    noise = (pd.Series(random.exponential(size=95) ** 2, list(complexes)) for _ in range(20))
    found = pd.DataFrame(has_term(top_genes(importance, complexes), library) for importance in noise).mean()
    assert found["paper"] == 1
    assert found["fdr"] <= 0.1

    pathway = [f"c{n}" for n in range(0, 95, 12)]
    importance = pd.Series(random.random(95), list(complexes)) + 20 * pd.Index(complexes).isin(pathway)
    library["pathway"] = [gene for name in pathway for gene in library[name]]
    assert top_genes(importance, complexes).terms(library).query("fdr < 0.05")["term"].tolist() == ["pathway"]


def test_one_complex_is_a_finding_if_its_genes_are_the_ones_that_follow_the_labels():
    complexes = {f"c{n}": GENES[10 * n : 10 * n + 10] for n in range(100)}
    importance = pd.Series(np.arange(100.0, 0, -1), list(complexes))
    few, most = (top_genes(importance, complexes, linked=GENES[:count]).terms(complexes) for count in (20, 900))
    assert few.query("fdr < 0.05")["term"].tolist() == ["c0", "c1"]
    assert most.query("fdr < 0.05").empty


def test_the_genes_of_a_fusions_small_network_are_no_evidence_for_the_disease():
    random = np.random.default_rng(0)
    networks = {
        "large": Network.from_pairs(GENES[:-1], GENES[1:]),
        "small": Network.from_pairs(GENES[:199], GENES[1:200]),
    }
    importance = pd.Series(random.exponential(size=1000) * np.where(np.arange(1000) < 200, 6, 1), GENES)
    known = set(GENES[:200:2])
    chance = top_genes(importance, SINGLES, networks).evidence(known, complete=True)
    assert (chance["share"] > 2 * chance["background_share"]).all()
    assert chance["share"].iloc[-1] == pytest.approx(chance["expected_share"].iloc[-1], abs=0.08)
    assert (chance["fdr"] > 0.05).all()

    importance[list(known)] *= 10
    assert (top_genes(importance, SINGLES, networks).evidence(known, complete=True)["fdr"] < 0.05).any()
    assert top_genes(importance, SINGLES, networks).evidence(known, complete=False)["fdr"].isna().all()


def test_only_genes_that_follow_the_labels_count():
    importance, library = pd.Series(np.arange(1000.0, 0, -1), GENES), {"first": GENES[:20], "second": GENES[20:40]}
    terms = top_genes(importance, SINGLES, linked=GENES[:20]).terms(library).set_index("term")
    assert terms.loc["first", "p_value"] == terms.loc["second", "p_value"] < 1e-20
    assert terms[["overlap", "linked", "fdr"]].to_numpy().tolist() == [[20, 20, 0.001], [20, 0, 1]]


def test_genes_that_a_model_does_not_use_are_not_its_top_genes():
    sparse, blind = (top_genes(pd.Series((used - np.arange(1000.0)).clip(0), GENES), SINGLES) for used in (25, 0))
    shares = sparse.evidence(set(GENES[:10]), complete=True)[["top", "share", "background_share"]]
    assert shares.to_numpy().tolist() == [[10, 1, 0.01], [20, 0.5, 0.01]]
    assert sparse.terms({"term": GENES[:10]})[["overlap", "list_size"]].to_numpy().tolist() == [[10, 25]]
    assert blind.terms({"term": GENES[:10]}).empty
    assert blind.evidence(set(GENES[:10]), complete=True).empty


def test_each_top_complex_gets_a_list_of_all_its_genes():
    complexes = {f"c{n}": GENES[n:40] for n in range(7)}
    top = top_genes(pd.Series(np.arange(1.0, 8), list(complexes)), complexes, has_complexes=True)
    overlaps = top.terms({"term": GENES[:40]}).set_index("class")["overlap"]
    assert overlaps[1:].to_dict() == {f"(complex) c{n}": 40 - n for n in (6, 5, 4, 3, 2)}


def test_copy_number_counts_loci_or_gives_no_fdr():
    importance, library = pd.Series(np.arange(1000.0, 0, -1), GENES), {"family": GENES[:20]}
    positions = pd.DataFrame({"chromosome": (np.arange(1000) // 20).astype(str), "band": 0}, GENES)
    by_gene, by_locus, unplaced = (
        top_genes(importance, SINGLES, positions=at).terms(library).iloc[0] for at in (None, positions, positions[:9])
    )
    assert by_gene["p_value"] == by_locus["p_value"] == unplaced["p_value"]
    assert by_gene["fdr"] < 0.01 < 0.5 < by_locus["fdr"]
    assert np.isnan(unplaced["fdr"])


@pytest.mark.parametrize("clump", [1, 5])
def test_the_fitted_tail_counts_clumps(clump):
    overlaps = clump * binom.rvs(20, 0.1, size=(200_000, 1), random_state=0)
    tail = fitted_tails(overlaps, np.array([10 * clump]), 20 * clump)[0]
    assert tail == pytest.approx(binom.sf(9, 20, 0.1), rel=0.1)


def test_a_neighbour_in_two_networks_counts_once():
    networks = {"one": Network.from_pairs([*"aa"], [*"bc"]), "two": Network.from_pairs([*"ad"], [*"ba"])}
    assert unit_sizes(None, networks).to_dict() == {"a": 3, "b": 1, "c": 1, "d": 1}
