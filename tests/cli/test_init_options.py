"""Files as people have them reach the models with the right values, through init's options alone."""

import numpy as np
import pandas as pd
import pytest

from oncoprior import InputError, init_study
from oncoprior.cli.workflow import snakemake_words
from oncoprior.config import read_yaml
from tests.cli.studies import CASES, command, init, prepared

USUAL = "--table rna=rna.tsv --samples sheet.csv --label subtype"


def assert_same(found, expected):
    pd.testing.assert_frame_equal(found, expected, check_names=False, check_dtype=False, atol=1e-5)


def test_one_wide_file_is_the_sheet_and_three_tables(cohort):
    table, sheet = cohort
    random = np.random.default_rng(0)
    calls = pd.DataFrame(random.integers(-2, 3, (120, 30)), table.index, table.columns[:30])
    fields = sheet.assign(age=random.integers(30, 90, 120), months=random.integers(1, 99, 120), died=sheet["round"] % 2)
    pd.concat([fields, table.add_suffix("_rnaseq"), calls.add_prefix("cn.")], axis=1).to_csv("wide.csv")
    found = prepared(
        init(
            "--table rna=wide.csv --table cnv=wide.csv --table clinical=wide.csv --samples wide.csv --label subtype "
            "--columns 'rna=*_rnaseq' --columns 'cnv=cn.*' --folds round --survival months died "
            "--columns clinical=age --columns clinical=round --columns clinical=months"
        )
    )
    assert_same(found["rna"], table)
    assert_same(found["cnv"], calls)
    assert list(found["clinical"].columns.difference(found["excluded"])) == ["age"]
    assert list(found["sheet"]) == list(fields)
    assert found["splits"]["label"].equals(sheet["subtype"])


def test_a_label_among_the_chosen_columns_is_no_gene(cohort):
    table, _ = cohort
    status = pd.DataFrame(np.random.default_rng(0).integers(2, size=(120, 40)), table.index, table.columns[:40])
    status.add_suffix("_mut").to_csv("wide.csv")
    found = prepared(init("--table mutations=wide.csv --columns 'mutations=*_mut' --samples wide.csv --label G7_mut"))
    assert found["excluded"] == ["G7"]


def test_where_keeps_any_value_of_a_column_and_needs_every_column(cohort):
    _, sheet = cohort
    found = prepared(init(f"{USUAL} --where site=North --where site=east --where stage=2.0"))
    assert list(found["splits"].index) == list(sheet.query("site != 'south' and stage == 2").index)


@pytest.mark.parametrize("layout", ["list", "genes in rows", "samples in rows"])
def test_genes_come_from_a_list_or_another_cohort_and_leave_the_scaling_alone(cohort, layout):
    table, _ = cohort
    counts = (2**table).round()
    counts.T.rename_axis("gene").to_csv("rna.tsv", sep="\t")
    other = table.iloc[:9, 20:50].rename(index=str.lower).assign(ABSENT1=1.5)
    {"list": other.columns.to_series(), "genes in rows": other.T, "samples in rows": other}[layout].to_csv(
        "other.csv", header=layout != "list", index=layout != "list"
    )
    per_million = np.log2(counts.div(counts.sum(axis=1), axis=0) * 1e6 + 1)
    assert_same(prepared(init(f"{USUAL} --genes other.csv --scale counts"))["rna"], per_million.iloc[:, 20:50])


def test_probes_become_genes(cohort):
    table, _ = cohort
    probes = pd.Series(table.columns, pd.Index([f"{1000 + n}_at" for n in range(80)], name="ID"), name="Gene Symbol")
    probes.to_csv("platform.tsv", sep="\t")
    table.set_axis(probes.index, axis=1).T.to_csv("rna.tsv", sep="\t")
    assert_same(prepared(init(f"{USUAL} --probes platform.tsv"))["rna"], table)


def test_two_sheets_are_joined_on_the_patient(tmp_path, monkeypatch):
    monkeypatch.chdir(CASES / "two-sheets")
    samples, patients = (pd.read_csv(f"data_clinical_{of}.txt", sep="\t", comment="#") for of in ("sample", "patient"))
    expected = samples.merge(patients, on="PATIENT_ID").set_index("SAMPLE_ID")
    sheets = "--samples data_clinical_sample.txt --samples data_clinical_patient.txt"
    options = f"--table rna=expression.tsv {sheets} --label SUBTYPE --survival OS_MONTHS OS_STATUS"
    sheet = prepared(init(options, tmp_path / "study"))["sheet"]
    assert sheet["SUBTYPE"].to_dict() == expected["SUBTYPE"].to_dict()
    assert sheet["OS_MONTHS"].astype(float).to_dict() == expected["OS_MONTHS"].to_dict()


@pytest.mark.parametrize(
    ("name", "option", "kind"),
    [
        ("tumour_RNA", "", "expression"),
        ("cna", "", "copy_number"),
        ("proteome", "", "protein"),
        ("olink", "--kind olink=protein", "protein"),
        ("rna", "--kind rna=features", "features"),
    ],
)
def test_a_kind_comes_from_the_name_or_the_user(cohort, name, option, kind):
    study = init(f"--table {name}=rna.tsv --samples sheet.csv --label subtype {option}")
    assert read_yaml(study / "config.yaml")["cohorts"]["own"]["tables"][name]["kind"] == kind


@pytest.mark.parametrize("name", ["mine", "rna"])
def test_a_format_says_its_kind(cohort, name):
    rows = [f"G{number}\t{sample}\tMissense_Mutation\n" for number, sample in enumerate(cohort[0].index)]
    with open("calls.maf", "w") as file:  # noqa: PTH123
        file.writelines(["Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\n", *rows])
    config = read_yaml(init_study("study", {name: "calls.maf"}, "sheet.csv", "subtype"))
    assert config["cohorts"]["own"]["tables"][name]["kind"] == "mutation"


@pytest.mark.parametrize(
    "line",
    [
        f"init study {USUAL} --label site",
        f"init study {USUAL} --survival a b --survival c d",
        f"init study {USUAL} --table rna=sheet.csv",
        f"init study {USUAL} --scale log --scale rna=counts",
        "predict model --table rna=rna.tsv -o a.tsv --output b.tsv",
        "cluster edges.tsv -o a.tsv --method mcode --method=ipca",
    ],
)
def test_an_option_that_takes_one_value_is_not_repeated(cohort, line):
    with pytest.raises(InputError, match=r"given 2 |write it like --scale NAME"):
        command(line)


def test_run_drops_no_repeated_flag():
    with pytest.raises(InputError, match="--forcerun is given more than once"):
        snakemake_words(["--forcerun", "a", "-R", "b"])
    assert snakemake_words(["--forcerun", "a", "b", "-n", "-n"])[-5:] == ["--forcerun", "a", "b", "-n", "-n"]
