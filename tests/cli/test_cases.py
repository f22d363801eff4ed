"""Files that 0.2.0 misread or refused, from `init` to the values that the models get."""

import pandas as pd
import pytest

from oncoprior import InputError
from oncoprior.storage import read_by_sample, read_matrix
from tests.cli.studies import CASES, init, read_cohort

SHEET = "--samples samples.csv --label subtype"
SUBTYPES = {"Basal": 6, "Luminal": 6}


@pytest.fixture
def read(tmp_path, monkeypatch):
    def table_and_labels(case, options):
        monkeypatch.chdir(CASES / case)
        study = init(f"{options} --gene-names ../breast_genes.tsv", tmp_path / "study")
        task = read_cohort(study)
        table = read_matrix(study / task.table)
        return table, read_by_sample(study / "sheet").loc[table.index, task.options["label"]]

    return table_and_labels


@pytest.mark.parametrize(
    ("case", "options", "genes"),
    [
        ("depmap", "--table rna=expression.csv --samples Model.csv --label subtype", 24),
        ("excel-sheets", "--table rna=supplement.xlsx --samples 'supplement.xlsx#S1 patients' --label subtype", 24),
        ("excel-sheets", f"--table rna=two_cohorts.xlsx#Discovery {SHEET}", 24),
        ("featurecounts-bam-names", f"--table rna=counts.txt {SHEET}", 24),
        ("gct-negative-intensities", "--table rna=mas4.gct --samples classes.cls --label class", 24),
        ("long-formats", f"--table cnv=long_cna.txt {SHEET}", 6),
        ("uniprot-ids", f"--table protein=proteins.csv {SHEET}", 24),
    ],
)
def test_every_sample_gets_its_label_and_every_gene_its_symbol(read, case, options, genes):
    table, labels = read(case, options)
    assert labels.value_counts().to_dict() == SUBTYPES
    assert table.shape == (12, genes)
    assert set(table) <= set(pd.read_csv(CASES / "breast_genes.tsv", sep="\t")["symbol"])


def test_clinical_columns_of_a_joined_file_are_no_genes(read):
    options = "--table rna=joined.csv --samples joined.csv --label died --survival os_months died"
    table, _ = read("clinical-in-table", options)
    assert table.shape == (12, 24)
    assert table["TP53"].to_numpy() == pytest.approx(pd.read_csv("joined.csv")["TP53"].to_numpy())


def test_a_gdc_folder_is_named_through_its_sheet(read):
    table, labels = read("gdc-folder", "--table rna=download --samples gdc_sample_sheet.tsv --label 'Project ID'")
    assert table.shape == (3, 10)
    assert (
        labels.to_dict() == pd.read_csv("gdc_sample_sheet.tsv", sep="\t").set_index("Case ID")["Project ID"].to_dict()
    )


def test_a_series_matrix_is_its_own_sheet(read):
    options = "--table rna=series_matrix.txt --samples series_matrix.txt --label subtype --ids as_is"
    assert read("geo-series-matrix", options)[1].value_counts().to_dict() == SUBTYPES


@pytest.mark.parametrize(
    ("case", "options", "message"),
    [
        (
            "excel-sheets",
            "--table rna=supplement.xlsx --samples supplement.xlsx --label subtype",
            "no column 'subtype'.* S2 expression, and not 'README', 'S1 patients'; to read another",
        ),
        ("geo-numbered-probes", f"--table rna=series_matrix.txt {SHEET}", "--probes FILE.* ids to entrez"),
        ("long-formats", f"--table cnv=segments.seg {SHEET}", "is a SEG file.*GISTIC"),
    ],
)
def test_what_cannot_be_known_is_asked_for(read, case, options, message):
    with pytest.raises(InputError, match=message):
        read(case, options)
