"""Probes and logged counts get all that the plain reader does, and no reader takes a statistic for a sample."""

import numpy as np
import pandas as pd
import pytest

from oncoprior.cohort.tables import read_table
from oncoprior.errors import InputError, OtherPlatform
from tests.cohort.test_plain_tables import CASES, COUNTS, GENES, IDS, LOGGED, NAMES, assert_values, log_cpm

PROBES = LOGGED.set_axis(pd.Index([f"{200_000 + row}_at" for row in range(len(GENES))], name="probe"))
DEEP = COUNTS * np.arange(1, 13)
XENA = np.log2(DEEP + 1).round(6)
AGES = pd.DataFrame([np.arange(40, 52)], ["age"], LOGGED.columns)
CLASSES = pd.DataFrame([["Basal", "LumA"] * 6], ["subtype"], LOGGED.columns)
ENSEMBL = pd.Index(IDS.loc[GENES, "ensembl_gene_id"], name="Ensembl_ID")


@pytest.fixture
def read(tmp_path):
    def read(frame, mapped=False, **settings):
        frame.to_csv(tmp_path / "table.csv")
        pd.Series(GENES, PROBES.index, name="Gene Symbol").to_csv(tmp_path / "platform.csv")
        return read_table(
            tmp_path / "table.csv", NAMES, probes=tmp_path / "platform.csv" if mapped else None, **settings
        )

    return read


def long(table):
    return table.stack().rename_axis([table.index.name, "sample"]).rename("value")


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (long(PROBES), {}),
        (pd.concat([CLASSES, AGES, PROBES]), {}),
        (pd.concat([PROBES, AGES, AGES.rename({"age": "os_months"})]).T, {}),
        (PROBES.T.add_prefix("X"), {}),
        (PROBES.T, {"orientation": "samples_in_rows"}),
        (PROBES.T.add_prefix("rna_").join(PROBES.T.add_prefix("cn_") * 0), {"columns": "rna_*"}),
        (PROBES.assign(EntrezID=7157), {}),
    ],
    ids=["long", "described", "wide", "R", "turned", "glob", "entrez"],
)
def test_probes_in_any_layout(read, frame, settings):
    assert_values(read(frame, mapped=True, **settings), LOGGED)


@pytest.mark.parametrize("frame", [LOGGED, LOGGED.T, long(LOGGED)])
def test_genes_are_not_a_platforms_probes(read, frame):
    with pytest.raises(OtherPlatform):
        read(frame, mapped=True)


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (XENA.T, {}),
        (XENA.rename_axis(None), {}),
        (pd.concat([XENA, AGES]).rename_axis("gene"), {}),
        (pd.concat([CLASSES, XENA]).rename_axis("gene"), {}),
        (XENA.join(XENA.add_prefix("normal_")), {"columns": "T*"}),
    ],
    ids=["turned", "R", "age", "classes", "glob"],
)
def test_logged_counts_in_any_layout(read, frame, settings):
    assert_values(read(frame, **settings), log_cpm(DEEP))


def test_a_model_of_logged_counts_gets_them_as_they_are(read):
    assert_values(read(XENA.set_axis(ENSEMBL), prefer="log"), XENA)


def test_logged_spectral_counts_can_be_protein(read):
    assert_values(read(XENA, kind="protein"), XENA)


@pytest.mark.parametrize(
    "titles",
    ["logFC CI.L CI.R AveExpr t P.Value adj.P.Val B", "logFC logCPM LR PValue", "logFC logCPM F", "N.Sequences"],
)
def test_statistics_are_not_samples(read, titles):
    assert_values(read(LOGGED.assign(**dict.fromkeys(titles.split(), 2.5))), LOGGED)


def test_lettered_samples_are_not_statistics(read):
    lettered = LOGGED.set_axis(list("ABCDEFGHIJKL"), axis=1)
    assert_values(read(lettered.assign(logFC=2.5)), lettered)


def test_a_second_unit_is_not_more_samples(read):
    both = COUNTS.join(COUNTS.add_suffix("_TPM") / 3)
    with pytest.raises(InputError, match=r"several measures.*'\*_TPM'"):
        read(both)
    assert_values(read(both, columns="*_TPM", samples=list(COUNTS)), np.log2(COUNTS / 3 + 1))
    located = pd.DataFrame({"Chr": "1", "Start": 1, "End": 9, "Strand": "+", "Length": 9}, COUNTS.index)
    counted = located.join(both.rename(columns={sample: f"{sample}.bam" for sample in COUNTS}))
    assert_values(read(counted.rename_axis("Geneid")), log_cpm(COUNTS))


@pytest.mark.parametrize("settings", [{"scale": "log"}, {"mapped": True}])
def test_fields_have_no_scale_and_no_probes(read, settings):
    with pytest.raises(InputError, match="has no effect; leave it out"):
        read(AGES.T, kind="features", **settings)


def test_xenas_calls_are_read_as_a_maf_is(read):
    calls = {"sample": ["A", "A", "B"], "alt": "C", "gene": ["TP53", "ESR1", "TP53"], "DNA_VAF": 0.3}
    table = read(pd.DataFrame(calls).assign(effect=["Missense_Mutation", "stop_gained", "Silent"]).set_index("sample"))
    assert table.values.to_dict("index") == {"A": {"TP53": 1, "ESR1": 1}, "B": {"TP53": 0, "ESR1": 0}}


def test_a_measures_name_is_no_part_of_a_sample(read):
    beads = PROBES.add_suffix(".AVG_Signal").join(PROBES.add_suffix(".Detection Pval") * 0)
    assert_values(read(beads, mapped=True), LOGGED)
    ratios = LOGGED.add_suffix(" Log Ratio").join(LOGGED.add_suffix(" Unshared Log Ratio") + 1)
    assert_values(read(ratios, kind="protein", columns="* Log Ratio", samples=list(LOGGED)), LOGGED)


def test_a_model_that_was_trained_with_control_probes_keeps_them():
    path = CASES / "nanostring-controls/counts.csv"
    counts = pd.read_csv(path, index_col="Name").select_dtypes("number")
    assert_values(read_table(path, NAMES, features=list(counts.index)), log_cpm(counts))
