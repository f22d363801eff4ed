"""Tables in no provider's format give the right values, or a refusal whose advice gives them."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oncoprior.cohort.samples import match_samples, read_samples
from oncoprior.cohort.tables import read_table
from oncoprior.errors import InputError
from oncoprior.sources.gene_names import GeneNames

CASES = Path(__file__).parents[1] / "cases"
IDS = pd.read_csv(CASES / "breast_genes.tsv", sep="\t", dtype=str, index_col=0)
NAMES = GeneNames.read(CASES / "breast_genes.tsv")
GENOME = replace(NAMES, locations=NAMES.locations | {f"OTHER{n}": "" for n in range(10_000)})
JOINED = pd.read_csv(CASES / "clinical-in-table/joined.csv", index_col=0)
LOGGED = JOINED.iloc[:, 3:].T.rename_axis(index="gene", columns=None)
COUNTS = (2**LOGGED).round().astype(int)
GENES = list(LOGGED.index)


@pytest.fixture
def read(tmp_path):
    def read(frame, names=NAMES, index=True, **settings):
        frame.to_csv(tmp_path / "P9.csv", index=index)
        return read_table(tmp_path / "P9.csv", names, **settings)

    return read


def log_cpm(counts):
    return np.log2(counts / counts.sum() * 1e6 + 1)


def assert_values(table, expected):
    assert (list(table.values), list(table.values.index)) == (list(expected.index), list(expected))
    np.testing.assert_allclose(table.values, expected.T, atol=1e-4)


def audit(table):
    return "\n".join(step.line() for step in table.steps)


@pytest.mark.parametrize("names", [NAMES, NAMES.subset(GENES[:3]), GeneNames.empty()], ids=["all", "model", "none"])
@pytest.mark.parametrize("own_sheet", [True, False])
def test_clinical_columns_are_not_genes(names, own_sheet):
    path = CASES / "clinical-in-table/joined.csv"
    sheet = read_samples([path])[0] if own_sheet else None
    table = read_table(path, names, sheet=sheet, orientation="auto" if names is NAMES else "samples_in_rows")
    assert_values(table, LOGGED)
    assert "'age', 'os_months', 'died'" in audit(table)


def test_a_sheets_column_is_no_gene_whatever_its_name_and_a_saved_model_knows(read):
    wide = COUNTS.T.assign(CA125=90_000, LOC100=50)
    expected = log_cpm(wide.drop(columns="CA125").T)
    table = read(wide, sheet=wide)
    assert_values(table, expected)
    assert_values(read(wide[:1], NAMES.subset(GENES[:9]), trained=table.inferred), expected[["T01"]])


def test_a_gene_stays_though_the_sheet_has_its_status(read):
    assert_values(read(LOGGED.T, sheet=pd.DataFrame({"TP53": "mutated"}, LOGGED.columns)), LOGGED)


def test_an_unknown_name_with_unlike_values_is_asked_about(read):
    wide = LOGGED.T.assign(CA125=300, CD4X=500)
    with pytest.raises(InputError, match=r"'CA125', 'CD4X' is no known gene.*set scale to log"):
        read(wide, GENOME)
    with pytest.raises(InputError, match="'CA125', 'CD4X' is no known gene"):
        read(wide, GeneNames.empty(), sheet=wide)
    assert_values(read(wide, GENOME, scale="log"), wide.T)


@pytest.mark.parametrize("turn", [False, True])
@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *[(name, 70_000) for name in ("ERCC-00002", "POS_A(128)", "AFFX-BioB-5_at", "Library size", "Total", "Mean")],
        *[(name, 61) for name in ("Age at diagnosis", "OS.time", "batch", "Lane ID", "lymphocytes")],
        ("PAM50", "LumA"),
        ("", "counts"),
        ("stage", ["2"] * 11 + ["2b"]),
    ],
)
def test_what_is_no_gene_does_not_count_in_the_library(read, name, cells, turn):
    frame = pd.concat([pd.DataFrame([np.broadcast_to(cells, 12)], [name], COUNTS.columns), COUNTS])
    assert_values(read(frame.T if turn else frame), log_cpm(COUNTS))


@pytest.mark.parametrize(
    "name",
    ["Gene length (bp)", "n_exons", "tx_start", "baseMean", "log2FoldChange", "adj.P.Val", "T01.Detection Pval", "GC"],
)
def test_what_is_no_sample_is_left_out_and_named(read, name):
    table = read(LOGGED.assign(**{name: 5000}))
    assert_values(table, LOGGED)
    assert repr(name) in audit(table)


def test_the_sheets_samples_stay_whatever_their_names(read):
    frame = LOGGED.rename(columns={"T01": "SD", "T02": "Max"})
    assert_values(read(frame, samples=frame.columns), frame)


def test_calls_are_not_the_genes(read):
    calls = np.resize(["P", "A", "P"], 24)
    names = replace(NAMES, known=NAMES.known | {"P": "OCA2", "A": "ASIP"})
    probes = LOGGED.set_axis([f"{200_000 + n}_s_at" for n in range(24)]).assign(call=calls)
    with pytest.raises(InputError, match=r"probe or transcript ids.*ids to as_is"):
        read(probes, names)
    assert_values(read(probes, names, ids="as_is"), probes.drop(columns="call"))
    assert_values(read(probes.assign(annotation=GENES), names), LOGGED)
    with pytest.raises(InputError, match="only 2 different names for 24 rows"):
        read(LOGGED.set_axis(calls), names, orientation="genes_in_rows")


def test_names_that_are_mostly_unknown_are_refused_unless_made_up(read):
    frame = pd.DataFrame(np.random.default_rng(0).random((90, 3)), columns=list("abc")).round(3)
    clones = frame.rename(index="IMAGE:{}".format)
    with pytest.raises(InputError, match="only 0% of the names"):
        read(clones, GENOME)
    assert_values(read(clones, GENOME, ids="as_is"), clones)
    assert_values(read(frame.rename(index="G{}".format), GENOME), frame.rename(index="G{}".format))


@pytest.mark.parametrize("title", ["", "ID_REF", "gene", "spot"])
def test_numbered_rows_are_not_entrez_ids(read, title):
    frame = LOGGED[:4].set_axis(pd.RangeIndex(1, 5, name=title))
    with pytest.raises(InputError, match="nothing says that they are Entrez ids"):
        read(frame, orientation="genes_in_rows")
    assert list(read(frame, orientation="genes_in_rows", ids="as_is").values) == ["1", "2", "3", "4"]
    assert list(read(frame, orientation="genes_in_rows", ids="entrez").values) == ["A1BG", "A2M", "A2MP1", "4"]


def test_a_title_a_setting_or_a_model_says_that_numbers_are_entrez_ids(read):
    frame = LOGGED.rename(index=IDS["entrez_id"]).rename_axis(None)
    with pytest.raises(InputError, match="set ids to entrez"):
        read(frame)
    assert_values(table := read(frame, ids="entrez"), LOGGED)
    assert_values(read(frame, NAMES.subset(GENES), trained=table.inferred), LOGGED)
    assert_values(read(frame.rename_axis("GeneID")), LOGGED)


@pytest.mark.parametrize("title", ["Sample_Id", "tumour"])
@pytest.mark.parametrize("samples", [list(LOGGED), [f"TCGA-AA-{n:04}" for n in range(12)]], ids=["plain", "TCGA"])
def test_a_long_table_has_all_its_samples(read, title, samples):
    counts = COUNTS.set_axis(samples, axis=1)
    long = counts.melt(var_name=title, value_name="n", ignore_index=False).assign(note="kept")
    assert_values(read(long), log_cpm(counts))
    with pytest.raises(InputError, match=r"several measures.*set columns"):
        read(long.assign(other=1.5))
    assert_values(read(long.assign(other=1.5), columns="n"), log_cpm(counts))


def test_two_units_are_not_twice_the_samples(read):
    both = COUNTS.add_suffix("_count").join(LOGGED.add_suffix("_TPM"))
    with pytest.raises(InputError, match=r"set columns to the one to use, such as '\*_count'"):
        read(both)
    assert_values(read(both, columns="*_count", samples=COUNTS.columns), log_cpm(COUNTS))


def test_count_rows_are_summed_unless_the_model_was_trained_on_their_mean(read):
    split = pd.concat([COUNTS, 0 * COUNTS[:1], COUNTS[1:2]])
    table = read(split)
    assert_values(table, log_cpm(split.groupby(level=0, sort=False).sum()))
    assert_values(read(split, trained=table.inferred), table.values.T)
    assert_values(read(split, trained={"scale": "counts"}), log_cpm(split).groupby(level=0, sort=False).mean())


@pytest.mark.parametrize("scale", ["auto", "linear"])
def test_negative_intensities_are_floored_and_logged(read, scale):
    intensities = COUNTS - 120
    table = read(intensities, scale=scale)
    assert_values(table, np.log2(intensities.clip(lower=0) + 1))
    assert f"{(intensities < 0).sum().sum()} negative" in audit(table)


def test_centred_linear_values_are_asked_about(read):
    centred = COUNTS - COUNTS.median()
    with pytest.raises(InputError, match=r"set scale to linear.*or to none"):
        read(centred)
    assert_values(read(centred, scale="none"), centred)


def test_another_species_is_named(read):
    mouse = LOGGED.rename(index=str.capitalize)
    with pytest.raises(InputError, match="mouse's or a rat's"):
        read(mouse)
    with pytest.raises(InputError, match="mouse's Ensembl ids"):
        read(LOGGED.set_axis([f"ENSMUSG{n:011}" for n in range(24)]))
    assert_values(read(mouse, ids="as_is"), mouse)
    assert_values(table := read(mouse, ids="symbol"), LOGGED)
    assert_values(read(mouse, trained=table.inferred), LOGGED)
    assert_values(read(mouse, GeneNames(NAMES.known, {}, dict.fromkeys(mouse.index, ""))), LOGGED)


@pytest.mark.parametrize(
    "form",
    [
        "{} ({})",
        "{} (2)",
        "{}_{}",
        "{}..{}.",
        "{2}_{0}",
        "{2}.7_OLD",
        "{0}_{2}",
        "{0} ({2})",
        "{3}",
        "{3}-2",
        "sp|{3}|X_HUMAN",
    ],
)
def test_compound_names_and_proteins_resolve(read, form):
    assert_values(read(LOGGED.rename(index=lambda gene: form.format(gene, *IDS.loc[gene]))), LOGGED)


def test_a_name_is_the_same_in_any_unicode_form(read):
    wide = {ord(letter): ord(letter) + 0xFEE0 for letter in "TP53"}
    table = read(LOGGED.rename(index={"TP53": "TP53".translate(wide), "ESR1": "E\u0301R1"}))
    assert list(table.values)[:2] == ["TP53", "\u00c9R1"]


def test_a_model_keeps_the_columns_it_was_trained_on(read):
    probes = LOGGED.set_axis(["AGE", "ERCC-00002", *(f"{n}_AT" for n in range(22))])
    assert_values(read(probes, features=list(probes.index)), probes)


def test_uniprot_case():
    path = CASES / "uniprot-ids/proteins.csv"
    assert_values(read_table(path, NAMES), pd.read_csv(path, index_col=0).set_axis(GENES))


def test_depmap_case():
    sheet, _ = read_samples([CASES / "depmap/Model.csv"])
    path = CASES / "depmap/expression.csv"
    expected = pd.read_csv(path, index_col=0).T.set_axis(GENES)
    assert_values(read_table(path, NAMES, sheet=sheet), expected)
    assert list(sheet.index) == list(expected)


def test_a_table_joins_the_sheet_by_the_column_that_has_its_samples(read):
    patients = [f"PT{n}" for n in range(12)]
    table = read(LOGGED, sheet=pd.DataFrame({"class": "a", "library": LOGGED.columns[::-1]}, patients))
    assert_values(table, LOGGED.set_axis(patients[::-1], axis=1))
    assert "'library'" in audit(table)


def test_patients_who_repeat_are_not_the_sheets_ids(tmp_path):
    (tmp_path / "sheet").write_text("line,PatientID,class\nL1,p,a\nL2,p,b\nL3,q,a\n")
    assert list(read_samples([tmp_path / "sheet"])[0].index) == ["L1", "L2", "L3"]


@pytest.mark.parametrize(
    "form",
    ["aligned/{}.sorted.bam", "/runs/{}/Aligned.sortedByCoord.out.bam", "C:\\bam\\{}Aligned.out.bam", "{}.CEL.gz"],
)
def test_files_name_their_samples(read, form):
    assert_values(read(LOGGED.rename(columns=form.format)), LOGGED)


def test_a_sheet_may_name_the_files():
    assert match_samples(["T01"], ["bam/T01.sorted.bam"]) == {"T01": "bam/T01.sorted.bam"}


def test_a_workbooks_sheet_is_announced_and_can_be_chosen():
    book = CASES / "excel-sheets/two_cohorts.xlsx"
    table = read_table(book, NAMES)
    assert table.values.index[0] == "V01"
    assert "Validation, and not 'Discovery'; to read another, name it as in two_cohorts.xlsx#Discovery" in audit(table)
    assert read_table(f"{book}#Discovery", NAMES).values.at["T01", "TP53"] == pytest.approx(8.54)
    with pytest.raises(InputError, match="no sheet 'Test'; choose from Discovery, Validation"):
        read_table(f"{book}#Test", NAMES)
    sheet, _ = read_samples([CASES / "excel-sheets/supplement.xlsx#S1 patients"])
    assert sheet["subtype"].value_counts().to_dict() == {"Basal": 6, "Luminal": 6}


def test_one_wide_file_gives_several_tables_and_a_model_reads_it_again(read):
    calls = (LOGGED > 8).astype(int)
    wide = pd.concat([JOINED[["age"]], COUNTS.T.add_prefix("rna_"), calls.T.add_suffix(".cn")], axis=1)
    assert_values(read(wide, kind="copy_number", columns="*.cn"), calls)
    assert_values(table := read(wide, columns="RNA_*"), log_cpm(COUNTS))
    assert_values(read(wide, trained=table.inferred), log_cpm(COUNTS))
    assert_values(read(COUNTS, trained=table.inferred), log_cpm(COUNTS))
    assert list(read(wide, kind="features", columns="ag*").values) == ["age"]
    with pytest.raises(InputError, match=r"No column of .* matches 'mut_\*'"):
        read(wide, columns="mut_*")


def test_listed_genes_are_kept_after_library_sizes_are_taken(read):
    assert_values(read(COUNTS, genes=["esr1", "7157", "ABSENT"]), log_cpm(COUNTS)[:2])
    with pytest.raises(InputError, match="none of the listed genes"):
        read(COUNTS, genes=["ABSENT"])
