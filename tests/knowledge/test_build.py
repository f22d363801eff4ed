from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from oncoprior.errors import InputError
from oncoprior.knowledge.build import read_network
from oncoprior.knowledge.columns import expand_to_columns
from oncoprior.knowledge.gene_lists import read_gene_list
from oncoprior.knowledge.libraries import read_gene_sets
from oncoprior.knowledge.network import Network
from oncoprior.sources.gene_names import GeneNames

GENES = ["ESR1", "MYC", "PTEN", "TP53"]
NAMES = GeneNames(
    {name: gene for n, gene in enumerate(GENES, 1) for name in (gene, str(n), f"HGNC:{n}")}, {"P53": "TP53"}
)
EXPECTED = {("ESR1", "TP53"), ("MYC", "PTEN")}
BIOGRID = "\t".join(
    ["#BioGRID Interaction ID"]
    + [f"{title} Interactor {side}" for title in ("Entrez Gene", "Official Symbol", "Organism ID") for side in "AB"]
    + ["Qualifications\n"]
)
MONARCH = "subject\tsubject_label\tnegated\tobject\n"


@pytest.fixture
def write(tmp_path):
    def write(*texts):
        paths = [tmp_path / f"file{number}" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text)
        return paths

    return write


def pairs(network):
    return set(zip(*network.genes[network.edges], strict=True))


@pytest.mark.parametrize(
    ("format", "texts", "min_score"),
    [
        ("auto", ["gene,neighbor,cluster\nTP53,ESR1,1\nMYC,PTEN,1\n"], None),
        ("auto", ["p53,esr1\nMYC,PTEN\nPTEN,MYC\nMYC,MYC\n2-Sep,MYC\n"], None),
        ("edges", ["id,gene_a,gene_b\n2,TP53,ESR1\n4,MYC,PTEN\n"], None),
        ("edges", ["source,target,source_genesymbol,target_genesymbol\nP1,P2,TP53,ESR1\nP3,P4,MYC,PTEN\n"], None),
        ("edges", ["Official Symbol Interactor A,Official Symbol Interactor B\nTP53,ESR1\nMYC,PTEN\n"], None),
        ("edges", ["TP53\tpp\tESR1\nMYC\tinteracts with\tPTEN\n"], None),
        ("edges", ["4 1\n", "2 3\n"], None),
        ("edges", ['"","from","to"\n"1","TP53","ESR1"\n"2","MYC","PTEN"\n'], None),
        ("edges", ["x;y;strength\nTP53;ESR1;0,7\nMYC;PTEN;0,9\nMYC;TP53;0,69\nESR1;MYC;\n"], 0.7),
        ("edges", ["TP53\tESR1\t700\nMYC\tPTEN\t900\nMYC\tTP53\t1\n"], 700),
        ("auto", ["one set\t\tTP53,1.0\tESR1,1.0\t\nother\thttp://x\tMYC\tPTEN\n"], None),
        (
            "memberships",
            ["entrez_id,gene_symbol,mondo_id\n4,old,D1\n1,ESR1,d1\n,MYC,D2\n3,PTEN,D2\n1,ESR1,\n2,MYC,\n"],
            None,
        ),
        (
            "string",
            [
                "protein1 protein2 combined_score\n9606.a 9606.b 700\n9606.b 9606.a 700\n9606.c 9606.d 999\n"
                "9606.a 9606.c 699\n9606.a 9606.unknown 800\n",
                '#string_protein_id\tpreferred_name\tannotation\n9606.a\tTP53\t"stray\n9606.b\tESR1\tx\n'
                "9606.c\tMYC\tx\n9606.d\tPTEN\tx\n",
            ],
            0.7,
        ),
        (
            "biogrid",
            [
                BIOGRID + '1\t4\t1\told\tESR1\t9606\t9606\t"stray\n2\t-\t3\tMYC\tPTEN\t9606\t9606\t-\n'
                "3\t4\t99\tTP53\tMyc\t9606\t10090\t-\n"
            ],
            None,
        ),
        (
            "reactome",
            [
                "".join(
                    f"{gene}\tR-HSA-{pathway}\thttps://x\tName, long \tTAS\tHomo sapiens\n"
                    for gene, pathway in ("4a", "1a", "2b", "3b")
                )
                + "MN908947.3\tR-HSA-a\thttps://x\tName\tTAS\tHomo sapiens\n"
                + "2\tR-HSA-a\thttps://x\tName\tIEA\tMus musculus\n"
            ],
            None,
        ),
        (
            "monarch",
            [
                MONARCH + "HGNC:4\told\t\tMONDO:1\nHGNC:2\tMYC\t\tMONDO:2\nHGNC:2\tMYC\tTrue\tMONDO:1\n",
                MONARCH + "HGNC:1\tESR1\t\tMONDO:1\nHGNC:3\tPTEN\t\tMONDO:2\nMGI:1\tMyc\t\tMONDO:1\n",
            ],
            None,
        ),
    ],
)
def test_every_format_gives_the_same_edges(write, format, texts, min_score):
    network, steps = read_network(write(*texts), format, NAMES, min_score)
    assert pairs(network) == EXPECTED
    assert steps[-1].kept == 2
    if format != "string":
        assert pairs(read_network(write(*texts), "auto", NAMES, min_score)[0]) == EXPECTED


@pytest.mark.parametrize("directed", [False, True])
def test_edge_lists_agree_with_networkx(write, directed):
    edges = [(f"n{a}", f"n{b}") for a, b in np.random.default_rng(0).integers(40, size=(500, 2))]
    network, _ = read_network(
        write("".join(f"{a}\t{b}\n" for a, b in edges)), "auto", GeneNames.empty(), None, directed
    )
    graph = nx.DiGraph if directed else nx.Graph
    assert nx.utils.graphs_equal(graph(list(pairs(network))), graph([(a, b) for a, b in edges if a != b]))


def test_groups_join_every_pair_of_members(write):
    random = np.random.default_rng(0)
    sets = [sorted(f"g{n}" for n in random.choice(60, size, replace=False)) for size in random.integers(1, 9, 30)]
    text = "".join("\t".join([f"set {n}", "", *genes]) + "\n" for n, genes in enumerate(sets))
    network, _ = read_network(write(text), "gmt", GeneNames.empty())
    assert pairs(network) == {pair for genes in sets for pair in combinations(genes, 2)}


def test_groups_are_joined_block_by_block_up_to_a_limit(write, monkeypatch):
    rng = np.random.default_rng(0)
    sets = [sorted(f"G{n:02}" for n in rng.choice(60, 8, replace=False)) for _ in range(20)]
    edges = sorted({pair for members in sets for pair in combinations(members, 2)})
    paths = write("".join("\t".join([f"set{n}", "a set", *members]) + "\n" for n, members in enumerate(sets)))
    monkeypatch.setattr("oncoprior.knowledge.build._PAIRS_AT_ONCE", 400)
    monkeypatch.setattr("oncoprior.knowledge.build.MAX_GROUP_EDGES", len(edges))
    network, _ = read_network(paths, "gmt", GeneNames.empty())
    assert list(zip(*network.genes[network.edges], strict=True)) == edges
    monkeypatch.setattr("oncoprior.knowledge.build.MAX_GROUP_EDGES", len(edges) - 1)
    with pytest.raises(InputError, match="passes the limit"):
        read_network(paths, "gmt", GeneNames.empty())


def test_a_providers_table_may_be_saved_again_with_quotes(write):
    rows = [BIOGRID.strip().split("\t"), ["1", "4", "1", "TP53", "ESR1", "9606", "9606", "-"]]
    text = "".join("\t".join(f'"{cell}"' for cell in row) + "\n" for row in rows)
    assert pairs(read_network(write(text), "biogrid", NAMES)[0]) == {("ESR1", "TP53")}


def test_biogrid_in_another_order_is_read_by_its_titles_or_refused(write):
    rows = [BIOGRID.strip().split("\t"), *[["1", "4", "1", "TP53", "ESR1", "9606", "9606", "in two assays"]] * 2]
    text = "".join("\t".join([row[3], *row[:3:-1], *row[1:3]]) + "\n" for row in rows)
    assert pairs(read_network(write(text), "auto", NAMES)[0]) == {("ESR1", "TP53")}

    cells = dict(enumerate(["7", "4", "1", "8", "9", "-", "-", "TP53", "ESR1"])) | {
        12: "physical",
        15: "9606",
        16: "9606",
    }
    row = [cells.get(position, "-") for position in range(37)]
    for end in ("\n", "\t\n"):
        assert pairs(read_network(write("\t".join(row) + end), "auto", NAMES)[0]) == {("ESR1", "TP53")}
    with pytest.raises(InputError, match="not in BioGRID's order"):
        read_network(write("\t".join(reversed(row)) + "\n"), "auto", NAMES)


def test_monarch_is_told_whatever_the_case_of_its_titles(write):
    text = MONARCH.title() + "HGNC:4\tTP53\t\tMONDO:1\nHGNC:1\tESR1\t\tMONDO:1\n"
    assert pairs(read_network(write(text), "auto", GeneNames.empty())[0]) == {("ESR1", "TP53")}


def test_nodes_called_like_titles_are_still_nodes(write):
    assert pairs(read_network(write("a,b\nb,c\n"), "edges", GeneNames.empty())[0]) == {("a", "b"), ("b", "c")}


@pytest.mark.parametrize(
    ("format", "text", "settings", "cause"),
    [
        ("edges", "TP53,TP53\n", {}, "no edge between two different genes"),
        ("edges", "source,target\n", {}, "no edge between two different genes"),
        ("edges", "from,score\nTP53,1\n", {"min_score": 1}, "no column of scores"),
        ("edges", "TP53\nMYC\n", {}, "one column"),
        ("edges", "target,score\nMYC,0.9\n", {}, "one column beside its scores"),
        ("edges", "TP53,MYC\n", {"min_score": 1}, "no column of scores"),
        ("edges", "from,to,score\nTP53,MYC,0.9\n", {"min_score": 700}, "the top is 0.9"),
        ("edges", "from,to,score\nTP53,MYC,high\n", {"min_score": 1}, "'high' among its scores"),
        ("gmt", "a\t\tTP53\tMYC\n", {"directed": True}, "no direction"),
        ("string", "protein1 protein2\n", {}, "two files"),
        ("biogrid", "a\tb\nTP53\tMYC\n", {}, "no column 'Entrez Gene Interactor A'"),
        ("kegg", "", {}, "choose one of"),
    ],
)
def test_doubtful_networks_are_refused(write, format, text, settings, cause):
    with pytest.raises(InputError, match=cause):
        read_network(write(text), format, NAMES, **settings)


def test_levels_inherit_their_fields_edges():
    network = Network.from_pairs(["Age", "er", "size"], ["er", "absent", "er=+"], directed=True)
    expanded = expand_to_columns(network, ["age", "er=+", "er=-", "size", "unlinked"])
    assert list(expanded.genes) == ["age", "er=+", "er=-", "size"]
    assert pairs(expanded) == {("age", "er=+"), ("age", "er=-"), ("size", "er=+")}
    with pytest.raises(InputError, match=r"'Age'.*shares no name.*'TP53'"):
        expand_to_columns(network, ["TP53"])


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("46, XX\t\tp53,1.0\tESR1,0.5\t\n\nb\t\tMYC\tPTEN\tMYC\n", ["46, XX", "b"]),
        ('"5 prime\t\tTP53\tESR1\nb\t"odd one\tMYC\tPTEN\n', ['"5 prime', "b"]),
        ("TP53 ESR1\nMYC PTEN\n", ["complex_1", "complex_2"]),
        ("TP53\tESR1\nMYC\tPTEN\tMYC\n", ["complex_1", "complex_2"]),
        ("complex_ac\tname\tgene_symbols\nCPX-1\ta, b\tTP53;ESR1\nCPX-2\tc\tMYC;PTEN\n", ["a, b (CPX-1)", "c (CPX-2)"]),
    ],
)
def test_gene_sets(write, text, titles):
    assert read_gene_sets(write(text)[0], NAMES) == dict(zip(titles, [["ESR1", "TP53"], ["MYC", "PTEN"]], strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "p53\n\nMYC\n# note\nNew1\nTP53\n",
        "Gene\nTP53\n2\nNEW1",
        "role,SYMBOL\nx,TP53\ny,MYC\nz,NEW1\n",
        "p53, MYC, new1\n",
        "TP53,MYC\nNEW1,\n",
        "TP53,PTEN\nMYC,PTEN\nNEW1,PTEN\n",
    ],
)
def test_gene_lists(write, text):
    assert read_gene_list(write(text)[0], NAMES) == ["TP53", "MYC", "NEW1"]


def test_a_date_in_a_gene_list_is_refused(write):
    with pytest.raises(InputError, match="'2-Sep'"):
        read_gene_list(write("TP53\n2-Sep\n")[0], NAMES)
