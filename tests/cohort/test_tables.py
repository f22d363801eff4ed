import numpy as np
import pandas as pd
import pytest

from oncoprior.cohort.tables import read_table
from oncoprior.errors import InputError
from oncoprior.sources.gene_names import GeneNames

GENES = [f"GN{n}" for n in range(120)]
ENTREZ = [str(1000 + n) for n in range(120)]
ENSEMBL = [f"ENSG{n:011}" for n in range(120)]
OLD = [f"OLD{n}" for n in range(120)]
SAMPLES = ["P1", "P2", "P3", "P4"]
NAMES = GeneNames(
    {name: gene for ids in (GENES, ENTREZ, ENSEMBL, OLD) for name, gene in zip(ids, GENES, strict=True)},
    {"NICK": "GN0"},
)
LOGGED = pd.DataFrame(np.random.default_rng(0).normal(7, 2, (120, 4)).clip(0).round(4), GENES, SAMPLES)


@pytest.fixture
def read(tmp_path):
    def read(content, names=NAMES, **settings):
        path = tmp_path / "P9.csv"
        path.write_text(content if isinstance(content, str) else content.to_csv())
        return read_table(path, names, **settings)

    return read


def reasons(table):
    return " ".join(step.detail for step in table.steps)


@pytest.mark.parametrize("logged", [True, False])
def test_one_sample_on_another_scale_is_named(read, logged):
    logs = pd.DataFrame(np.random.default_rng(0).normal(7, 2, (120, 450)).clip(0).round(2), GENES).add_prefix("P")
    usual, other = (logs, 2**logs) if logged else (2**logs, logs)
    assert "WARNING" not in reasons(read(usual))
    [warning] = [step for step in read(usual.assign(P1=other["P1"])).steps if step.severity == "warning"]
    assert f"1 of its samples look {'un' * logged}logged" in warning.reason
    assert warning.examples == "'P1'"
    assert "P1" not in warning.remark


@pytest.mark.parametrize("orientation", ["genes_in_rows", "samples_in_rows"])
@pytest.mark.parametrize("samples", [SAMPLES, ["P2"]])
@pytest.mark.parametrize(
    ("ids", "labels"),
    [
        ("symbol", [gene.lower() for gene in GENES]),
        ("symbol", OLD),
        ("entrez", ENTREZ),
        ("ensembl", [f"{gene}.12" for gene in ENSEMBL]),
    ],
)
def test_any_naming_and_orientation_gives_the_clean_table(read, orientation, samples, ids, labels):
    frame = LOGGED[samples].set_axis(labels)
    table = read(frame if orientation == "genes_in_rows" else frame.T)
    pd.testing.assert_frame_equal(table.values, LOGGED[samples].T.rename_axis("sample").astype(np.float32))
    assert table.inferred == {"orientation": orientation, "scale": "log", "ids": ids, "barcodes": "none"}


@pytest.mark.parametrize("scale", ["counts", "linear", "log", "zscore"])
def test_scales_are_inferred_and_a_patient_reads_alike_alone(read, scale):
    counts, wild = (2**LOGGED).round().astype(int), LOGGED.copy()
    wild.iloc[0, 0] = 5000
    given, expected = {
        "counts": (counts, np.log2(counts / counts.sum() * 1e6 + 1)),
        "linear": (2**LOGGED - 1, LOGGED),
        "log": (wild, wild),
        "zscore": ((wild - 7) / 2, (wild - 7) / 2),
    }[scale]
    table, alone = read(given), read(given[["P1"]])
    assert table.inferred["scale"] == alone.inferred["scale"] == scale
    np.testing.assert_allclose(table.values, expected.T, atol=1e-4)
    pd.testing.assert_frame_equal(alone.values, table.values.loc[["P1"]])


def test_estimated_counts_are_counts_but_floored_or_rounded_values_are_not(read):
    random = np.random.default_rng(0)
    counts = pd.DataFrame(random.lognormal(4, 2, (400, 2)).round(), [f"G{n}" for n in range(400)], ["a", "b"])
    counts[::3] += random.random((134, 2)).round(2)
    settings = {"orientation": "genes_in_rows"}
    np.testing.assert_allclose(read(counts, **settings).values.T, np.log2(counts / counts.sum() * 1e6 + 1), atol=1e-4)
    for linear in ((counts * 0.731).round(1), (counts * 0.731).clip(20)):
        assert read(linear, **settings).inferred["scale"] == "linear"


def test_inferences_can_be_overridden(read):
    table = read("x,a,b\nold1,100,300\nold2,300,100\n", orientation="genes_in_rows", scale="none", ids="as_is")
    assert table.values.to_dict("list") == {"old1": [100, 300], "old2": [300, 100]}


def test_numbered_samples_are_not_taken_for_entrez_ids(read):
    frame = LOGGED.set_axis(ENTREZ[:4], axis=1)
    assert list(read(frame.T).values.index) == list(read(frame).values.index) == ENTREZ[:4]


def test_the_sheet_decides_orientation_without_a_gene_table(read):
    assert list(read(",p,q\na,1,2\nb,3,4\n", GeneNames.empty(), samples=["a", "b"]).values) == ["P", "Q"]


@pytest.mark.parametrize(
    "text",
    [
        "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\tP9\n"
        "GN1\t1\t5\t9\t+\t4\t250\nGN2\t2\t5\t9\t-\t4\t750\n",
        "GN1\t250\nGN2\t750\n__no_feature\t9000\n",
        f"N_unmapped\t9\t9\t9\n{ENSEMBL[1]}\t250\t1\t2\n{ENSEMBL[2]}\t750\t3\t4\n",
        "gene_id\tgene_name\tgene_type\tunstranded\tstranded_first\ttpm_unstranded\nN_unmapped\t\t\t9\t9\t\n"
        f"{ENSEMBL[1]}.1\tx\tcoding\t250\t1\t2.5\n{ENSEMBL[1]}.1_PAR_Y\tx\tcoding\t0\t0\t0\n{ENSEMBL[2]}.1\ty\tcoding\t750\t1\t3.5\n",
        "#1.2\n2\t1\nName\tDescription\tP9\nGN1\tfirst gene\t250\nGN2\tsecond gene\t750\n",
        "gene,P9,Total\nGN1,250,250\nGN2,750,750\nTotal,1000,1000\n",
    ],
    ids=["featureCounts", "HTSeq", "STAR", "GDC", "GCT", "totals"],
)
def test_counting_tools_give_only_their_genes(read, text):
    values = read(text).values
    assert (list(values.index), list(values)) == (["P9"], ["GN1", "GN2"])
    np.testing.assert_allclose(values.loc["P9"], np.log2([250_001, 750_001]), rtol=1e-6)


def test_duplicates_become_their_mean_and_calls_stay_whole(read):
    text = (
        "gene,a,b,c\nGN1,1,-1,2\nOLD1,2,0,\nGN0,0,0,0\nNICK,1,1,1\nU6|ENSG99999999998,0,0,0\nU6|ENSG99999999999,1,1,1\n"
    )
    assert read(text).values["GN1"].tolist() == [1.5, -0.5, 2]
    calls = read(text, kind="copy_number").values
    assert calls["GN1"].tolist() == [2, -1, 2]
    assert list(calls) == ["GN1", "GN0", "NICK", "U6|ENSG99999999998", "U6|ENSG99999999999"]


def test_many_duplicates_agree_with_pandas(read):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        random.random((900, 2)).round(4), [f"G{n}" for n in random.integers(600, size=900)], ["a", "b"]
    )
    expected = frame.groupby(level=0, sort=False).mean().T.rename_axis("sample").astype(np.float32)
    pd.testing.assert_frame_equal(read(frame, scale="log").values, expected)


def test_dates_are_resolved_by_id_or_reported(read):
    table = read("Hugo_Symbol,Entrez_Gene_Id,a\n1-Mar,1003,1\n2-Sep,,2\n45171,,3\n,1004,4\nGN5,,5\nGN6,,6\n")
    assert table.values.loc["a"].to_dict() == {"GN3": 1, "GN4": 4, "GN5": 5, "GN6": 6}
    assert "'2-Sep', '45171'" in reasons(table)


def test_a_saved_models_names_do_not_take_another_genes_row(read):
    table = read("symbol,entrez,a\nGN1,1002,1\nGN3,1003,2\n", NAMES.subset(["GN1", "GN3"]))
    assert "GN1" not in table.values
    assert table.values["GN3"].item() == 2


def test_tcga_keeps_one_primary_tumour_for_each_patient(read):
    header = "TCGA-AA-0001-11,TCGA-AA-0001-01B,TCGA-AA-0001-01A-11R-A1,TCGA.BB.0002.01,TCGA-CC-0003-06,TCGA-DD-0004"
    table = read(f"sample,{header}\nGN1,1,2,3,4,5,6\n")
    assert table.values["GN1"].to_dict() == {"TCGA-AA-0001": 3, "TCGA-BB-0002": 4, "TCGA-DD-0004": 6}
    assert len(read(f"sample,{header}\nGN1,1,2,3,4,5,6\n", barcodes="none").values) == 6


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        ("gene,a,a\nGN1,1,2\n", {}, "'a' twice"),
        ("gene,a,\nGN1,1,2\n", {}, "has values but no id"),
        ("GN0,1.5,2.5\nGN1,1,2\n", {}, "add a header row"),
        ("a,b\n1.5,2.5\n3.5,4.5\n", {}, "no names for its rows"),
        ("gene,a\n", {}, "no rows"),
        pytest.param(
            "gene,a,b\n" + "".join(f"G{n},1.5,{'ND' if n < 150 else 2}\n" for n in range(400)),
            {},
            "'ND' in row 'G0', column 'b'",
            id="words at the top",
        ),
        ("sample,GN1,GN2\nP1,failed,2\n", {}, "'failed' in the column of gene 'GN1'"),
        (",p,q\na,1,2\nb,3,4\n", {}, "set orientation"),
        ("gene,a\nGN1,-1\n", {"scale": "counts"}, "negative values"),
        ("gene,a\nGN1,1\n", {"scale": "tpm"}, "choose one of"),
        (LOGGED.assign(P4=2 ** LOGGED["P4"]), {}, "mixes scales.*'P4'"),
    ],
)
def test_doubtful_tables_are_refused(read, content, settings, cause):
    with pytest.raises(InputError, match=cause):
        read(content, **settings)


CLINICAL = (
    "id,age,er,grade,note\nP1,50,Positive,1,a\nP2,[Not Available], positive ,X,b\nP3,61.5,Negative,2,c\nP4,70,,2,d\n"
)


def test_fields_become_numbers_and_levels(read):
    values = read(CLINICAL, kind="features", columns=["AGE", "er", "grade"]).values
    assert list(values) == ["age", "er=Negative", "er=Positive", "grade=1", "grade=2", "grade=X"]
    expected = [[50, 0, 1, 1, 0, 0], [np.nan, 0, 1, 0, 0, 1], [61.5, 1, 0, 0, 1, 0], [70, 0, 0, 0, 1, 0]]
    np.testing.assert_array_equal(values, expected)


def test_a_new_patient_is_encoded_as_at_training(read):
    features = ["age", "er=Negative", "er=Positive", "grade=1", "grade=X", "stage=>=2", "absent"]
    table = read("id,Age,ER,grade,stage\nQ,,POSITIVE,3.0,>=2\n", kind="features", features=features)
    assert list(table.values) == [*features[:-1], "grade=3"]
    np.testing.assert_array_equal(table.values.loc["Q"], [np.nan, 0, 1, 0, 0, 1, 1])


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        (CLINICAL, {"columns": ["stage"]}, "no column 'stage'"),
        (CLINICAL.replace("70", "old"), {}, "'old' for sample 'P4'"),
        (CLINICAL, {"features": ["grade"]}, "'X' for sample 'P2'"),
        ("id,slide\n" + "".join(f"P{n},S{n}\n" for n in range(20)), {}, "'slide'.*like an identifier"),
    ],
)
def test_doubtful_fields_are_refused(read, content, settings, cause):
    with pytest.raises(InputError, match=cause):
        read(content, kind="features", **settings)


def test_sample_barcodes_beat_a_patient_column_that_repeats(read):
    rows = ["TCGA-AA-0001-01,TCGA-AA-0001,50", "TCGA-AA-0001-11,TCGA-AA-0001,51", "TCGA-AA-0002-01,TCGA-AA-0002,60"]
    content, patients = "\n".join(["sampleID,_PATIENT,age", *rows]), ["TCGA-AA-0001", "TCGA-AA-0002"]
    table = read(content, kind="features", columns=["age"], samples=patients)
    assert table.values["age"].to_dict() == dict(zip(patients, [50, 60], strict=True))
