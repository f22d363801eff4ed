"""Files of one sample, alone and in folders."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oncoprior.cohort.samples import read_samples
from oncoprior.errors import InputError

TP53, ESR1 = "ENSG00000141510.4", "ENSG00000091831.9"
SALMON = "Name | Length | EffectiveLength | TPM | NumReads"
RSEM = "gene_id | transcript_id(s) | length | effective_length | expected_count | TPM | FPKM"
GDC = "gene_id | gene_name | gene_type | unstranded | stranded_first | stranded_second | tpm_unstranded"
SHEET = "File ID | File Name | Case ID | Sample ID | Tissue Type"


def gencode(number, gene, symbol):
    return f"ENST0000000000{number}.1|{gene}|-|-|{symbol}-20{number}|{symbol}|900|protein_coding|"


def star(tp53):
    return ["N_unmapped | 9 | 9 | 9", f"{TP53} | {tp53} | 1 | 2", f"{ESR1} | {1000 - tp53} | 3 | 4"]


# TP53 has 250 of 1,000 reads, and a TPM of 63. ESR1's TPM is 255.
FILES = {
    "P9.genes.results": [RSEM, f"{TP53}_TP53 | a | 9 | 9 | 250 | 63 | 1", f"{ESR1}_ESR1 | b | 9 | 9 | 750 | 255 | 1"],
    "P9.isoforms.results": [
        "transcript_id | gene_id | length | effective_length | expected_count | TPM | FPKM | IsoPct",
        f"a | {TP53} | 9 | 9 | 200.5 | 60 | 1 | 95",
        f"b | {TP53} | 9 | 9 | 49.5 | 3 | 1 | 5",
        f"c | {ESR1} | 9 | 9 | 750 | 255 | 1 | 100",
    ],
    "P9/quant.genes.sf": [SALMON, f"{TP53} | 9 | 9 | 63 | 250", f"{ESR1} | 9 | 9 | 255 | 750"],
    "P9/abundance.tsv.gz": [
        "target_id | length | eff_length | est_counts | tpm",
        f"{gencode(1, TP53, 'TP53')} | 9 | 9 | 200 | 60",
        f"{gencode(2, ESR1, 'ESR1')} | 9 | 9 | 750 | 255",
        f"{gencode(3, TP53, 'TP53')} | 9 | 9 | 50 | 3",
    ],
    "P9.tsv": [
        "# gene-model: GENCODE v36",
        GDC,
        "N_unmapped |  |  | 9 | 9 | 9 | ",
        f"{TP53} | TP53 | coding | 250 | 1 | 2 | 63",
        f"{ESR1} | ESR1 | coding | 750 | 1 | 2 | 255",
    ],
}
COUNTS_ONLY = {
    "P9_ReadsPerGene.out.tab": star(250),
    "P9.htseq.counts.gz": ["TP53 | 250", "ESR1 | 750", "__no_feature | 9000"],
    "counts.txt": [
        "Geneid | Chr | Start | End | Strand | Length | gene_name | /x/P9/Aligned.sortedByCoord.out.bam",
        "7157 | 17 | 1 | 9 | - | 9 | TP53 | 250",
        "2099 | 6 | 1 | 9 | + | 9 | ESR1 | 750",
    ],
    "P9.RCC": [
        *("<Sample_Attributes>", "ID,lane", "</Sample_Attributes>", "<Code_Summary>", "CodeClass,Name,Accession,Count"),
        *("Positive,POS_A(128),x,9000", "Endogenous,TP53,x,250", "Housekeeping,ESR1,x,750", "</Code_Summary>"),
    ],
}


def assert_sample(table, tp53, esr1, sample="P9"):
    assert list(table.values) == ["TP53", "ESR1"]
    np.testing.assert_allclose(table.values.loc[sample], np.log2([tp53 + 1, esr1 + 1]), rtol=1e-6)


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_the_unit_that_is_asked_for(read, write, name):
    path = write(name, *FILES[name])
    assert_sample(read(path, scale="counts"), 250_000, 750_000)
    assert_sample(read(path, scale="linear"), 63, 255)
    assert_sample(read(path, prefer="log"), 63, 255)
    with pytest.raises(InputError, match="leave out scale"):
        read(path, scale="log")


@pytest.mark.parametrize("name", COUNTS_ONLY)
def test_counts_leave_out_what_is_no_gene(read, write, name):
    assert_sample(read(write(name, *COUNTS_ONLY[name])), 250_000, 750_000)


def test_transcripts_are_summed_by_a_table_of_their_genes(read, write):
    rows = [f"ENST0000000000{number}.2 | 9 | 9 | {tpm} | 1" for number, tpm in enumerate([60, 255, 3, 500])]
    path = write("P9/quant.sf", SALMON, *rows)
    with pytest.raises(InputError, match="transcript_id and gene_id as probes"):
        read(path)
    genes = [f"ENST0000000000{number},{gene}" for number, gene in enumerate([TP53, ESR1, TP53])]
    assert_sample(read(path, probes=write("genes.csv", "transcript_id,gene_id", *genes)), 63, 255)


@pytest.mark.parametrize("name", [*FILES, "P9_ReadsPerGene.out.tab", "P9.htseq.counts.gz", "P9.RCC"])
def test_a_folder_is_its_files_side_by_side(read, write, tmp_path, name):
    paths = [write(f"run/{name.replace('P9', sample)}", *(FILES | COUNTS_ONLY)[name]) for sample in ("P.a", "P.b")]
    write("run/P.a_SJ.out.tab", "chr1 | 1 | 9 | 1")
    (tmp_path / "run/P.a.bam").write_bytes(b"BAM\x01\0")
    values = read(tmp_path / "run").values
    assert list(values.index) == ["P.a", "P.b"]
    np.testing.assert_array_equal(values.iloc[1], read(paths[1]).values.iloc[0])


def test_a_folder_is_read_by_gene_where_it_has_both(read, write, tmp_path):
    write("run/P9/quant.sf", SALMON, "ENST00000000001 | 9 | 9 | 1 | 1")
    write("run/P9/quant.genes.sf", *FILES["P9/quant.genes.sf"])
    assert_sample(read(tmp_path / "run"), 63, 255)


def test_the_cohorts_sheet_names_the_files_wherever_it_lies(read, write, tmp_path):
    for number in (1, 2, 3, 4):
        write(f"download/{number}/f{number}.star_counts.tsv", *star(100 * number))
    rows = [
        "1 | f1.star_counts.tsv | TCGA-ZZ-0001 | TCGA-ZZ-0001-11A | Normal",
        "3 | f3.star_counts.tsv | TCGA-ZZ-0001 | TCGA-ZZ-0001-01A | Tumor",
        "2 | f2.star_counts.tsv | TCGA-ZZ-0001 | TCGA-ZZ-0001-01A | Tumor",
        "4 | f4.star_counts.tsv | TCGA-ZZ-0002 | TCGA-ZZ-0002-01A | Tumor",
        "5 | f5.maf.gz | TCGA-ZZ-0002, TCGA-ZZ-0002 | TCGA-ZZ-0002-10A, TCGA-ZZ-0002-01A | Normal, Tumor",
    ]
    sheet, _ = read_samples([write("elsewhere/sheet.tsv", SHEET, *rows)])
    assert sheet["Tissue Type"].to_dict() == {"TCGA-ZZ-0001": "Tumor", "TCGA-ZZ-0002": "Tumor"}
    table = read(tmp_path / "download", sheet=sheet)
    assert len(table.values) == 2
    assert_sample(table, 200_000, 800_000, "TCGA-ZZ-0001")
    assert_sample(table, 400_000, 600_000, "TCGA-ZZ-0002")


def test_genes_may_come_in_any_order(read, write, tmp_path):
    write("run/A.tab", *star(250))
    write("run/B.tab", *(star(250)[row] for row in (0, 2, 1)))
    assert_sample(read(tmp_path / "run"), 250_000, 750_000, "B")


@pytest.mark.parametrize(("rows", "message"), [(star(1)[:2], "other genes"), ([], "no table")])
def test_a_file_that_arrived_in_part_stops_its_folder(read, write, tmp_path, rows, message):
    for sample in "AB":
        write(f"run/{sample}_ReadsPerGene.out.tab", *star(250))
    write("run/C_ReadsPerGene.out.tab", *rows)
    with pytest.raises(InputError, match=f"C_ReadsPerGene.*{message}"):
        read(tmp_path / "run")


@pytest.mark.parametrize(
    ("name", "row", "message"),
    [("data_cna.txt", "x", "cBioPortal.*data_cna.txt"), ("a.CEL", "[CEL]", "CEL file"), ("a.txt", "x", "is a folder")],
)
def test_other_folders_are_told_what_to_give(read, write, name, row, message):
    with pytest.raises(InputError, match=message):
        read(write(f"run/{name}", row).parent)


@pytest.mark.parametrize("decimals", [2, 4, 6])
def test_only_logged_whole_counts_are_restored(read, tmp_path, decimals):
    random = np.random.default_rng(0)
    genes = pd.Index([f"ENSG{number:011}" for number in range(150)], name="Ensembl_ID")
    amounts = pd.DataFrame(random.lognormal(3, 3, (150, 4)), genes, list("ABCD"))
    for values, scale in ((amounts.round(), "counts"), (amounts, "log"), (amounts.round(1), "log")):
        np.log2(values + 1).round(decimals).to_csv(tmp_path / "table.tsv", sep="\t")
        assert read(tmp_path / "table.tsv").inferred["scale"] == scale


def test_the_sheet_decides_how_much_of_a_files_name_is_the_samples(read, write, tmp_path):
    for sample in "AB":
        write(f"run/{sample}_1_counts.tab", *star(250))
    for ids in (["A", "B"], ["A_1", "B_1"], ["A_1_counts", "B_1_counts"]):
        assert list(read(tmp_path / "run", sheet=pd.DataFrame(index=ids)).values.index) == ids


@pytest.mark.parametrize(("depths", "scale"), [([1, 1, 1, 1], "log"), ([1, 2, 1, 3], "counts")])
def test_logged_counts_by_symbol_are_restored_only_if_depths_differ(read, tmp_path, depths, scale):
    genes = pd.read_csv(Path(__file__).with_name("genes.tsv"), sep="\t")["symbol"]
    counts = pd.DataFrame(np.outer(np.arange(len(genes)) * 7 + 40, depths) + np.arange(4), genes, list("ABCD"))
    np.log2(counts + 1).round(4).to_csv(path := tmp_path / "table.csv")
    assert read(path).inferred["scale"] == scale
    assert [read(path, prefer=trained).inferred["scale"] for trained in ("counts", "log")] == ["counts", "log"]
