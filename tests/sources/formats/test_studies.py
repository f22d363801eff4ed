"""From providers' files to a checked study, by the commands that their messages advise."""

from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from oncoprior import check_study
from oncoprior.cli.main import app
from oncoprior.errors import InputError

GENES = Path(__file__).with_name("genes.tsv")


@pytest.fixture
def check(tmp_path, write):
    def check(name, *options):
        local = ["--gene-names", GENES, "--network", write("edges.tsv", "TP53 | ESR1", "ESR1 | ERBB2")]
        CliRunner().invoke(app, list(map(str, ["init", tmp_path / name, *options, *local])), catch_exceptions=False)
        return check_study(tmp_path / name).set_index(["step", "subject"])["kept"].sort_index()

    return check


def test_a_series_matrix_is_the_sheet_and_with_its_platform_the_table(check, cases, write):
    series = cases / "geo-series-matrix/series_matrix.txt"
    options = ["--table", f"rna={series}", "--samples", series, "--label", "subtype"]
    with pytest.raises(InputError, match="--probes FILE"):
        check("without", *options)
    symbols = pd.read_csv(GENES, sep="\t")["symbol"][:24]
    platform = write("platform.txt", "ID | Gene Symbol", *(f"{900000 + n}_at | {gene}" for n, gene in symbols.items()))
    kept = check("with", *options, "--probes", platform)
    assert [kept[step].item() for step in (("class", "Basal"), ("class", "Luminal"), ("probes", ""))] == [6, 6, 24]


def test_a_gdc_folder_is_named_by_a_sheet_that_lies_elsewhere(check, cases, write, tmp_path):
    files, rows = sorted((cases / "gdc-folder/download").glob("*/*")), []
    for number in range(12):
        text = (
            files[number % 3].read_text().replace("protein_coding\t", f"protein_coding\t{number + 1}", number % 10 + 1)
        )
        write(f"download/{number}/file{number}.tsv", text)
        rows.append(f"{number} | file{number}.tsv | P{number % 2} | C{number} | TCGA-ZZ-{number:04}-01A")
    sheet = write("sheets/cart.tsv", "File ID | File Name | Project ID | Case ID | Sample ID", *rows)
    kept = check("study", "--table", f"rna={tmp_path / 'download'}", "--samples", sheet, "--label", "Project ID")
    assert [kept[step].item() for step in (("class", "P0"), ("class", "P1"), ("sample files", ""))] == [6, 6, 12]
