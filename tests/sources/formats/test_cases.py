"""Files as their providers write them give the values that pandas finds in them by hand."""

import csv
import gzip
import io
import shutil

import numpy as np
import pandas as pd
import pytest

from oncoprior.cohort.samples import read_samples
from oncoprior.errors import InputError

TUMOURS = [f"T{number:02}" for number in range(1, 13)]
TABLES = [
    "featurecounts-bam-names/counts.txt",
    "gct-negative-intensities/mas4.gct",
    "gdc-folder/download/00000000-aaaa/11111110-bbbb.rna_seq.augmented_star_gene_counts.tsv",
    "geo-series-matrix/series_matrix.txt",
    "long-formats/long_cna.txt",
    "long-formats/mutations.maf",
    "maxquant/proteinGroups.txt",
    "nanostring-controls/counts.csv",
    "nanostring-export/export.csv",
    "rsem-unit/T01.genes.results",
    "xena-log-counts/star_counts.tsv",
]


def log_cpm(counts):
    return np.log2(counts / counts.sum() * 1e6 + 1).T


def test_feature_counts_names_samples_after_their_alignments(read, cases):
    path = cases / "featurecounts-bam-names/counts.txt"
    table = read(path)
    assert list(table.values.index) == TUMOURS
    np.testing.assert_allclose(table.values, log_cpm(pd.read_csv(path, sep="\t", skiprows=1).iloc[:, 6:]), rtol=1e-6)


@pytest.mark.parametrize("scale", ["auto", "linear"])
def test_negative_intensities_are_floored_and_logged(read, cases, scale):
    path = cases / "gct-negative-intensities/mas4.gct"
    raw = pd.read_csv(path, sep="\t", skiprows=2, index_col=0)[TUMOURS]
    np.testing.assert_allclose(read(path, scale=scale).values, np.log2(raw.clip(lower=0) + 1).T, rtol=1e-6)


def test_a_cls_file_labels_the_columns_of_its_matrix(cases):
    sheet, _ = read_samples([cases / "gct-negative-intensities/classes.cls"])
    assert sheet["class"].to_dict() == dict(zip(TUMOURS, ["Basal", "Luminal"] * 6, strict=True))


def test_a_gdc_folder_is_named_through_its_sample_sheet(read, cases):
    table = read(cases / "gdc-folder/download")
    assert list(table.values.index) == ["TCGA-ZZ-0000", "TCGA-ZZ-0001", "TCGA-ZZ-0002"]
    for sample, path in zip(table.values.index, sorted((cases / "gdc-folder/download").glob("*/*")), strict=True):
        counts = pd.read_csv(path, sep="\t", skiprows=1, index_col="gene_name")["unstranded"][4:]
        pd.testing.assert_series_equal(table.values.loc[sample], log_cpm(counts), check_dtype=False, check_names=False)


def test_spot_numbers_become_genes_only_on_request(read, cases):
    path = cases / "geo-numbered-probes/series_matrix.txt"
    with pytest.raises(InputError, match=r"probe ids.*GPL00000.*--probes FILE.*entrez.*as_is"):
        read(path)
    assert list(read(path, ids="as_is").values)[:3] == ["1", "2", "3"]
    assert list(read(path, ids="entrez").values)[:3] == ["A1BG", "A2M", "A2MP1"]


def test_ragged_characteristics_are_matched_by_their_tags(cases):
    sheet, _ = read_samples([cases / "geo-series-matrix/series_matrix.txt"])
    expected = pd.read_csv(cases / "geo-series-matrix/samples.csv", index_col=0)["subtype"]
    assert sheet["subtype"].to_dict() == expected.to_dict()
    assert sheet["grade"].isna().tolist() == [True, False, False, False] * 3


def test_a_maf_has_a_row_for_each_tumour(read, cases):
    path = cases / "long-formats/mutations.maf"
    calls, values = pd.read_csv(path, sep="\t", skiprows=1), read(path).values
    expected = pd.crosstab(calls["Tumor_Sample_Barcode"], calls["Hugo_Symbol"]).clip(upper=1)
    np.testing.assert_array_equal(values.loc[expected.index, expected.columns], expected)


def test_long_copy_number_is_pivoted(read, cases):
    path = cases / "long-formats/long_cna.txt"
    expected = pd.read_csv(path, sep="\t").pivot(index="Sample_Id", columns="Hugo_Symbol", values="Value")
    values = read(path, kind="copy_number").values
    assert values.shape == (12, 6)
    np.testing.assert_array_equal(values[expected.columns], expected)


def test_segments_are_refused_by_name(read, cases):
    with pytest.raises(InputError, match=r"SEG file.*GISTIC 2"):
        read(cases / "long-formats/segments.seg", kind="copy_number")


@pytest.mark.parametrize("name", ["proteinGroups.txt", "lfq_only.txt"])
def test_maxquant_gives_its_lfq_columns_with_zeros_missing(read, cases, name):
    path = cases / "maxquant" / name
    raw = pd.read_csv(path, sep="\t", index_col="Gene names").filter(like="LFQ")[:24]
    leading = [genes.split(";")[0] for genes in raw.index]
    table = read(path)
    assert (list(table.values.index), list(table.values)) == (TUMOURS[: raw.shape[1]], leading)
    np.testing.assert_allclose(table.values, np.log2(raw.where(raw > 0) + 1).T, rtol=1e-6)


def test_spike_ins_do_not_count_towards_a_lanes_input(read, cases):
    values = read(cases / "nanostring-controls/counts.csv").values
    assert values.shape == (2, 24)
    np.testing.assert_allclose(values.iloc[0], values.iloc[1], rtol=1e-6)


def test_an_export_passes_over_the_rows_about_lanes(read, cases):
    path = cases / "nanostring-export/export.csv"
    values = read(path).values
    assert list(values.index) == TUMOURS
    np.testing.assert_allclose(values, log_cpm(pd.read_csv(path, skiprows=4).iloc[:, 3:]), rtol=1e-6)


@pytest.mark.parametrize("settings", [{"scale": "counts"}, {"prefer": "counts"}])
def test_rsem_gives_counts_to_whoever_asks(read, cases, settings):
    path = cases / "rsem-unit/T01.genes.results"
    raw = pd.read_csv(path, sep="\t")
    np.testing.assert_allclose(read(path, **settings).values.loc["T01"], log_cpm(raw["expected_count"]), rtol=1e-6)
    np.testing.assert_allclose(read(path).values.loc["T01"], np.log2(raw["TPM"] + 1), rtol=1e-6)


def test_logged_counts_are_corrected_for_depth(read, cases):
    path = cases / "xena-log-counts/star_counts.tsv"
    table = read(path)
    assert table.inferred["scale"] == "counts"
    np.testing.assert_allclose(table.values.iloc[0], table.values.iloc[1], rtol=1e-6)
    assert read(path, scale="log").values["TP53"].tolist() == pytest.approx([9.9672, 11.9661])


def resaved(text, separator):
    """As a spreadsheet saves it: quoted only where need be, and with every row as long as the longest."""
    rows = list(csv.reader(text.splitlines(), delimiter="\t" if "\t" in text else ","))
    width, saved = max(map(len, rows)), io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(row + [""] * (width - len(row)) for row in rows)
    return saved.getvalue()


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: resaved(text, ",").encode(),
        lambda text: resaved(text, ";").encode(),
        lambda text: resaved(text, "\t").encode("utf-16"),
    ],
    ids=["gzip", "Windows", "commas", "semicolons", "Unicode text"],
)
def test_a_format_is_announced_and_read_alike_however_it_was_saved(read, cases, tmp_path, name, save):
    settings = {"ids": "as_is"} if name.startswith("geo") else {}
    copy = shutil.copy(cases / name, tmp_path)
    (tmp_path / copy).write_bytes(save((cases / name).read_text()))
    table, again = read(cases / name, **settings), read(copy, **settings)
    pd.testing.assert_frame_equal(again.values, table.values)
    assert next(step for step in again.steps if step.step == "format").reason.startswith(f"{(cases / name).name} is ")
