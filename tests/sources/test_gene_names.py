import json

import pytest

from oncoprior.errors import InputError
from oncoprior.sources.gene_names import GeneNames

HGNC = """hgnc_id\tsymbol\tstatus\tlocation\talias_symbol\tprev_symbol\tentrez_id\tensembl_gene_id
HGNC:1\tTP53\tApproved\t17p13.1\t"p53|LFS1"\t\t7157\tENSG00000141510
HGNC:2\tTAFAZZIN\tApproved\tXq28\tSHARED\tTAZ\t6901\t
HGNC:3\tWWTR1\tApproved\t3q25.1\t"TAZ|SHARED|TWICE"\t\t25937\t
HGNC:4\tC1orf43\tApproved\t17p11.2\tTP53\tTWICE\t25912\t
HGNC:5\tHLA-A\tApproved\t17q21-q22\t\t"TWICE|WWTR1"\t3105\t
HGNC:6\tGONE\tEntry Withdrawn\t\t\t\t\t
HGNC:7\tMT-ND1\tApproved\tmitochondria\t\t\t\t
"""
MEANT = {
    " tp53 ": "TP53",
    "P53": "TP53",
    "7157": "TP53",
    "7157.0": "TP53",
    "X7157": "TP53",
    "ENSG00000141510.17": "TP53",
    "?|7157": "TP53",
    "WWTR1|7157": "TP53",
    "TAZ": "TAFAZZIN",
    "WWTR1": "WWTR1",
    "C1ORF43": "C1orf43",
    "HLA.A": "HLA-A",
    "SHARED": None,
    "TWICE": None,
    "GONE": None,
    "1-Mar": None,
    "": None,
}


@pytest.fixture
def names(tmp_path):
    (tmp_path / "hgnc.txt").write_text(HGNC)
    return GeneNames.read(tmp_path / "hgnc.txt")


def test_names_resolve_by_precedence_and_survive_saving(names, tmp_path):
    names.save(tmp_path / "names.parquet")
    for table in (names, GeneNames.load(tmp_path / "names.parquet")):
        assert dict(zip(MEANT, table.resolve(MEANT), strict=True)) == MEANT


def test_entrez_comes_first_and_the_symbol_stands_in(names):
    assert list(names.resolve(["TAZ", "1-Mar", "TP53", "TP53"], [25937, "7157", None, "999"])) == [
        "WWTR1",
        *["TP53"] * 3,
    ]


@pytest.mark.parametrize("gene", ["TP53", "WWTR1", "C1orf43", "HLA-A"])
def test_a_subset_never_claims_more_than_the_whole_table(names, gene):
    subset = GeneNames.from_json(json.loads(json.dumps(names.subset([gene]).to_json())))
    assert list(subset.resolve(MEANT)) == [meant if meant == gene else None for meant in MEANT.values()]


def test_unknown_genes_keep_their_own_names(names):
    assert list(names.harmonise(["p53", " shared"])) == ["TP53", "SHARED"]


def test_positions_sort_along_the_chromosome(names):
    positions = names.positions()
    assert list(positions.query("chromosome == '17'").sort_values("band").index) == ["TP53", "C1orf43", "HLA-A"]
    assert positions.loc["TAFAZZIN"].tolist() == ["X", "q", 28]
    assert "MT-ND1" not in positions.index


def test_the_cbioportal_table(tmp_path):
    (tmp_path / "genes").write_text(
        "entrez_id\tsymbol\tchromosome\tcytoband\tsynonyms\n1\tA1BG\t19\t19q13.43\tA1B|GAB\n"
    )
    names = GeneNames.read(tmp_path / "genes")
    assert list(names.resolve(["gab", "1"])) == ["A1BG", "A1BG"]
    assert names.positions().loc["A1BG", "band"] == 13.43


def test_a_table_without_genes_is_refused(tmp_path):
    (tmp_path / "genes").write_text(HGNC.splitlines()[0])
    with pytest.raises(InputError, match="lists no genes"):
        GeneNames.read(tmp_path / "genes")


def test_without_a_table_names_are_only_tidied():
    assert list(GeneNames.empty().resolve([" Tp53", "ENSG00000141510.1", None])) == ["TP53", "ENSG00000141510", None]
