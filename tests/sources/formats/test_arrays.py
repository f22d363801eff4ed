"""GEO, GCT and the platforms' tables."""

import numpy as np
import pytest

from oncoprior.cohort.samples import read_samples
from oncoprior.errors import InputError

PROBES = ["1_at | 1 | 2", "2_at | 3 | 6", "3_at | 5 | 5", "4_at | 7 | 8", "5_at | 9 | 9"]
# TP53 has two probes of its own, so the shared one does not count for it. ESR1 has only a shared one.
MAPPED = {"TP53": {"A": 2, "B": 4}, "ESR1": {"A": 7, "B": 8}}


def series(rows, *lines):
    return [
        '!Series_platform_id | "GPL1"',
        *lines,
        "!series_matrix_table_begin",
        '"ID_REF" | "A" | "B"',
        *rows,
        "!series_matrix_table_end",
    ]


PLATFORMS = {
    "GPL1.annot.gz": [
        "^Annotation",
        "#Gene symbol = Entrez Gene symbol",
        "!platform_table_begin",
        "ID | Gene title | Gene symbol | Gene ID",
        '1_at | a 5" stray quote | TP53 | 7157',
        "2_at | an old name | P53 | 7157",
        "3_at | x |  | ",
        "4_at | x | TP53///ESR1 | 7157///2099",
        "5_at",
        "!platform_table_end",
        "^SAMPLE = GSM1",
    ],
    "assigned.txt": [
        "ID | gene_assignment",
        "1_at | NM_1 // TP53 // p53 // 17p13 // 7157 /// NM_2 // TP53 // p53 // 17p13 // 7157",
        "2_at | NM_1 // TP53 // p53 // 17p13 // 7157",
        "3_at | ---",
        "4_at | NM_3 // ESR1 // receptor // 6q25 // 2099",
    ],
    "agilent.txt": ["ID | NAME | GENE", "1 | 1_at | 7157", "2 | 2_at | 7157", "3 | 3_at | ", "4 | 4_at | 2099"],
    "bare.csv": ["1_at,TP53", "2_at,TP53", "4_at,ESR1"],
}


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(
    "rows",
    [
        series(PROBES),
        ["#1.2", "5 | 2", "Name | Description | A | B", *(row.replace("_at", "_at | na") for row in PROBES)],
        ["probe | A | B | Detection Pval", *(f"{row} | 0.01" for row in PROBES)],
        ["sample | 1_at | 2_at | 3_at | 4_at | 5_at", "A | 1 | 3 | 5 | 7 | 9", "B | 2 | 6 | 5 | 8 | 9"],
    ],
    ids=["GEO", "GCT", "plain", "samples in rows"],
)
def test_a_platform_maps_probes_to_genes(read, write, platform, rows):
    assert read(write("table.txt", *rows), probes=write(platform, *PLATFORMS[platform])).values.to_dict() == MAPPED


def test_the_wrong_platform_is_refused(read, write):
    with pytest.raises(InputError, match="lacks 5 of the 5 ids"):
        read(write("named.txt", *series(PROBES)), probes=write("other.csv", "ID,Symbol", "x,TP53"))
    numbered = write("numbered.txt", *series(["1 | 5 | 6"]))
    with pytest.raises(InputError, match="give that of GPL1"):
        read(numbered, probes=write("GPL2.csv", "ID,Symbol", "1,TP53"))
    assert list(read(numbered, probes=write("GPL1.csv", "ID,Symbol", "1,TP53")).values) == ["TP53"]


def test_a_series_of_genes_needs_no_platform_and_its_intensities_are_not_counts(read, write):
    values = read(write("series.txt", *series(["TP53 | 255 | 1023", "ESR1 | 63 | null"]))).values
    np.testing.assert_array_equal(values, [[8, 6], [10, np.nan]])


def test_a_series_without_values_is_still_a_sheet(read, write):
    tags = ['!Sample_characteristics_ch1 | "sample id: 7" | "er: a: b"', "!Sample_characteristics_ch1 | er: x | er: y"]
    path = write("series.txt", *series([], *tags))
    with pytest.raises(InputError, match="give it as the samples"):
        read(path)
    assert read_samples([path])[0].loc["B", ["er", "er (2)"]].tolist() == ["a: b", "y"]


@pytest.mark.parametrize(
    "rows", [series(["TP53 | 1 | 2"])[:-1], ["#1.2", "2 | 2", "Name | Description | A | B", "TP53 | na | 1 | 2"]]
)
def test_a_file_that_is_cut_short_is_refused(read, write, rows):
    with pytest.raises(InputError, match=r"fetch .* again"):
        read(write("table.txt", *rows))


def test_gct_13_keeps_its_fields_apart_from_its_values(read, write):
    path = write(
        "table.gct",
        "#1.3",
        "2 | 2 | 2 | 2",
        "id | spectra | geneSymbol | A | B",
        "age | na | na | 61 | na",
        "subtype | na | na | Basal | Luminal",
        "NP_000537.3 | 12 | TP53 | 1.5 | -1",
        "NP_000116.2 | 40 | ESR1 | 0.5 | 2",
    )
    assert read(path).values.to_dict() == {"TP53": {"A": 1.5, "B": -1}, "ESR1": {"A": 0.5, "B": 2}}
    assert read_samples([path])[0].fillna("").to_numpy().tolist() == [["61", "Basal"], ["", "Luminal"]]


def test_numbers_in_a_cls_file_count_only_where_its_readers_agree(write):
    path = write("study.cls", "3 2 1", "# ALL AML", "0 1 0")
    with pytest.raises(InputError, match=r"beside it as study\.gct"):
        read_samples([path])
    write("study.gct", "#1.2", "1 | 3", "Name | Description | A | B | C", "TP53 | na | 1 | 2 | 3")
    assert read_samples([path])[0]["class"].to_dict() == {"A": "ALL", "B": "AML", "C": "ALL"}
    with pytest.raises(InputError, match="write the names"):
        read_samples([write("study.cls", "3 2 1", "# ALL AML", "1 0 0")])
    assert read_samples([write("study.cls", "3 2 1", "# ALL AML", "AML ALL ALL")])[0].loc["A", "class"] == "AML"


def test_a_model_of_probes_still_finds_its_columns(read, write):
    features = [f"{number}_AT" for number in range(1, 6)]
    assert list(read(write("series.txt", *series(PROBES)), features=features).values) == features
