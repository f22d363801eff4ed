from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

from oncoprior.enrich.enrichment import enrich

GENES = [f"G{number}" for number in range(6000)]
# Twenty chromosomes of thirty bands of ten genes.
POSITIONS = pd.DataFrame(
    {"chromosome": (np.arange(6000) // 300).astype(str), "band": np.arange(6000) % 300 // 10}, GENES
)


@pytest.fixture(scope="module")
def library():
    """Each term has scattered genes, and a family of eight neighbours."""
    random = np.random.default_rng(0)
    return {
        f"term {number}": [*random.choice(GENES, 30), *GENES[start : start + 8]]
        for number, start in enumerate(random.integers(5990, size=200))
    }


def test_runs_of_neighbours_give_no_false_terms(library):
    starts = np.random.default_rng(1).integers(5950, size=(200, 2))
    lists = {str(number): GENES[a : a + 50] + GENES[b : b + 50] for number, (a, b) in enumerate(starts)}
    by_gene, by_locus = (enrich(lists, library, GENES, at).query("fdr < 0.05")["list"] for at in (None, POSITIONS))
    assert by_gene.nunique() > 100
    assert by_locus.nunique() <= 10


def test_a_term_with_a_gene_in_each_run_is_found(library):
    drivers = [GENES.index(gene) for gene in library["term 0"][:10]]
    runs = [gene for at in drivers for gene in GENES[max(0, at - 4) : at + 6]]
    assert enrich({"top": runs}, library, GENES, POSITIONS).query("fdr < 0.05")["term"].tolist() == ["term 0"]


def test_the_p_value_sums_over_every_way_for_as_many_loci_to_hit():
    # Adjacent bands, a band of its own, a chromosome's end and the next one's start, and genes without a band.
    loci = [[5, 9, 10, 25], [40], [299], [300, 301], [5000, 5900]]
    listed = [GENES[number] for locus in loci for number in locus]
    term = [GENES[number] for number in (5, 25, 299, 300, 5000, 5900, *range(1000, 1400))]
    chances = np.array([hypergeom.sf(0, len(GENES), len(term), len(locus)) for locus in loci])
    expected = sum(np.where(hit, chances, 1 - chances).prod() for hit in product([0, 1], repeat=5) if sum(hit) >= 4)
    row = enrich({"top": listed, "empty": []}, {"term": term}, GENES, POSITIONS[:4000]).iloc[0]
    assert (row["overlap"], row["list_size"], row["p_value"]) == (6, 10, pytest.approx(expected))
