"""Files of mutations, protein and methylation, read to the right values."""

import numpy as np
import pandas as pd
import pytest

from oncoprior import GeneNames, InputError, read_table
from oncoprior.audit import WARNING
from oncoprior.cohort.duplicates import duplicate_pairs
from oncoprior.cohort.kinds import methylation, table_kind
from oncoprior.config import resolve
from oncoprior.study.study import Study
from tests.planted_mutations import mutated_cohort, write_maf

NAN = np.nan


def read(folder, text, kind, **options):
    (folder / "table.csv").write_text(text if isinstance(text, str) else text.T.rename_axis("gene").to_csv())
    return read_table(folder / "table.csv", GeneNames.empty(), kind, **options)


def mutations(folder, rows, header="sample,TP53,KRAS,S100P", **options):
    return read(folder, "\n".join([header, *rows]), "mutation", samples=["P1", "P2", "P3"], **options).values


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["P1,1,0,0", "P2,0,3,0", "P3,0,0,"], [[1, 0, 0], [0, 1, 0], [0, 0, NAN]]),
        (["P1,0.31,0,0", "P2,0,0.05,0", "P3,0,0,0"], [[1, 0, 0], [0, 1, 0], [0, 0, 0]]),
        (["P1,1,,", "P2,,1,1", "P3,,,"], [[1, 0, 0], [0, 1, 1], [0, 0, 0]]),
        (["P1,R175H,,", "P2,p.R213=,p.Gly12Asp,", "P3,NA,G12G,"], [[1, 0, 0], [0, 1, 0], [0, 0, 0]]),
        (["P1,X307_splice,0,0", "P2,R213R Q100*,0,K3Nfs*12", "P3,0,,0"], [[1, 0, 0], [1, 0, 1], [0, NAN, 0]]),
        (["P1,E746_A750del,WT,NP", "P2,WT,MUT,WT", "P3,WT,Silent,WT"], [[1, 0, NAN], [0, 1, 0], [0, 0, 0]]),
        (["P1,Silent;Missense_Mutation,,", "P2,,Intron,", "P3,,,Frame_Shift_Del"], [[1, 0, 0], [0, 0, 0], [0, 0, 1]]),
        (["P1,True,False,False", "P2,False,True,False", "P3,False,False,False"], [[1, 0, 0], [0, 1, 0], [0, 0, 0]]),
    ],
)
def test_mutations_are_0_or_1_in_either_orientation(tmp_path, rows, expected):
    expected = pd.DataFrame(expected, pd.Index(["P1", "P2", "P3"], name="sample"), ["TP53", "KRAS", "S100P"], "float32")
    pd.testing.assert_frame_equal(mutations(tmp_path, rows), expected)
    turned = zip(["TP53", "KRAS", "S100P"], *(row.split(",")[1:] for row in rows), strict=True)
    pd.testing.assert_frame_equal(mutations(tmp_path, map(",".join, turned), "gene,P1,P2,P3"), expected)


def test_protein_changes_are_taken_from_a_wide_sheet_or_a_list(tmp_path):
    rows = ["P1,61,LumA,H178P,0", "P2,47,Basal,0,0", "P3,55,Her2,0,G12V"]
    wide = mutations(tmp_path, rows, "patient_id,age,subtype,TP53_mut,KRAS_mut", columns="*_mut")
    rows = ["P1,TP53,H178P", "P1,KRAS,G12G", "P2,TP53,R213R", "P2,KRAS,G13G", "P3,KRAS,G12V", "P3,KRAS,Q61H"]
    for table in (wide, mutations(tmp_path, rows, "sample,gene,change")):
        assert table.to_dict("list") == {"TP53": [1, 0, 0], "KRAS": [0, 0, 1]}


def test_what_holds_no_mutations_is_refused(tmp_path):
    with pytest.raises(InputError, match="'maybe' in row 'P3'"):
        mutations(tmp_path, ["P1,R175H,0,0", "P2,0,0,0", "P3,maybe,0,0"])
    expression = pd.DataFrame(np.random.default_rng(0).uniform(2, 9, (6, 30))).add_prefix("G").add_prefix("P", axis=0)
    for table in (expression, (expression - 6).round().clip(-2, 2)):
        with pytest.raises(InputError, match="holds measurements"):
            read(tmp_path, table, "mutation")


@pytest.mark.parametrize(("genes", "severity"), [(600, "info"), (4, WARNING)])
def test_a_patient_whom_the_maf_lacks_is_announced_as_not_sequenced(tmp_path, genes, severity):
    table = mutated_cohort(40)[0].iloc[:, :genes]
    table.iloc[0] = 0
    found = read_table(write_maf(tmp_path / "calls.maf", table[:-2]), GeneNames.empty(), samples=table.index)
    assert set(found.values.index) == set(table.index[:-2])
    assert (found.values.loc[table.index[0]] == 0).all()
    (step,) = (step for step in found.steps if step.step == "sequenced")
    assert (step.dropped, step.severity) == (2, severity)


def test_tumours_with_few_calls_among_many_genes_are_duplicates_only_if_they_are():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.random((300, 12_000)) < 0.001, dtype=np.float32)
    table.iloc[:, :5] = (random.random((300, 5)) < 0.4).astype(np.float32)
    table.iloc[:20] = table.iloc[20:40].to_numpy()
    assert duplicate_pairs(table_kind("mutation").identifying(table)) == [(row, row + 20) for row in range(20)]


def test_tumours_that_each_have_a_run_of_genes_as_in_a_maf_are_no_duplicates():
    assert not duplicate_pairs(table_kind("mutation").identifying(pd.DataFrame(np.eye(200).repeat(20, axis=1))))


def logged_intensities():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(28, 3, (6, 200))).add_prefix("G").add_prefix("P", axis=0)
    return table.mask(random.random(table.shape) < 0.2)


@pytest.mark.parametrize(
    "written", [lambda t: t, lambda t: t.fillna(0), lambda t: (2**t).round(), lambda t: (2**t).round().fillna(0)]
)
def test_an_undetected_protein_is_missing_however_it_is_written(tmp_path, written):
    table = logged_intensities()
    np.testing.assert_allclose(read(tmp_path, written(table), "protein").values, table, atol=1e-4)


def test_a_ratio_or_a_spectral_count_of_0_is_a_measurement(tmp_path):
    ratios = (logged_intensities() - 28).round(1)
    np.testing.assert_allclose(read(tmp_path, ratios, "protein").values, ratios, atol=1e-5)
    counts = ratios.fillna(0).abs().round()
    expected = np.log2(1 + 1e6 * counts.div(counts.sum(axis=1), axis=0))
    np.testing.assert_allclose(read(tmp_path, counts, "protein").values, expected, atol=1e-4)


def test_logged_and_unlogged_proteins_in_one_file_are_refused(tmp_path):
    table = logged_intensities()
    table.iloc[:2] = 2 ** table.iloc[:2]
    with pytest.raises(InputError, match="mixes scales: 'P2' looks logged"):
        read(tmp_path, table, "protein")


def beta_values():
    table = pd.DataFrame(np.random.default_rng(0).beta(0.5, 0.5, (6, 200)).clip(0.01, 0.99))
    table.iloc[0, 0] = NAN
    return table.add_prefix("G").add_prefix("P", axis=0)


@pytest.mark.parametrize("written", [lambda b: b, lambda b: 100 * b, lambda b: b - 0.5, lambda b: np.log2(b / (1 - b))])
def test_methylation_becomes_beta_values(tmp_path, written):
    np.testing.assert_allclose(read(tmp_path, written(beta_values()), "methylation").values, beta_values(), atol=1e-5)


def test_methylation_on_an_unclear_scale_is_refused_with_advice_that_works(tmp_path):
    beta = 0.4 + beta_values() / 5
    values = np.log2(beta / (1 - beta))
    with pytest.raises(InputError, match="set scale to log if they are M-values, or to none"):
        read(tmp_path, values, "methylation")
    for scale, expected in (("log", beta), ("none", values)):
        np.testing.assert_allclose(read(tmp_path, values, "methylation", scale=scale).values, expected, atol=1e-5)


def test_probes_need_their_manifest_and_become_each_genes_mean(tmp_path, monkeypatch):
    beta = beta_values().set_axis([f"cg{number:08}" for number in range(200)], axis=1)
    genes = [f"G{number // 4}" for number in range(200)]
    with pytest.raises(InputError, match="set probes to the array's manifest"):
        read(tmp_path, beta, "methylation")
    rows = (f"{probe},{gene};{gene}\n" for probe, gene in zip(beta, genes, strict=True))
    (tmp_path / "manifest.csv").write_text("IlmnID,UCSC_RefGene_Name\n" + "".join(rows))
    found = read(tmp_path, np.log2(beta / (1 - beta)), "methylation", probes=tmp_path / "manifest.csv").values
    np.testing.assert_allclose(found, beta.T.groupby(np.array(genes)).mean().T[found.columns], atol=1e-5)

    assert read(tmp_path, beta, "methylation", ids="as_is").values.shape == beta.shape
    monkeypatch.setattr(methylation, "MOST_PROBES", 100)
    with pytest.raises(InputError, match="has 200 probes, over the limit of 100"):
        read(tmp_path, beta, "methylation", ids="as_is")


def test_a_probe_in_a_shared_promoter_counts_for_both_genes(tmp_path):
    genes = ["MLH1", "MLH1;EPM2AIP1;MLH1", "EPM2AIP1", ""]
    (tmp_path / "manifest.csv").write_text(
        "IlmnID,UCSC_RefGene_Name\n" + "".join(f"cg{n:08},{own}\n" for n, own in enumerate(genes))
    )
    text = "ID_REF,P1\n" + "".join(f"cg{n:08},{beta}\n" for n, beta in enumerate([0.1, 0.9, 0.3, 0.5]))
    found = read(tmp_path, text, "methylation", probes=tmp_path / "manifest.csv").values
    assert found.loc["P1"].to_dict() == pytest.approx({"MLH1": 0.5, "EPM2AIP1": 0.6})


def test_only_a_task_with_mutations_gets_the_baseline_of_burden(tmp_path):
    study = Study(resolve({"cohorts": {"brca": {"tables": {"cnv": {"kind": "mutation"}}}}}, tmp_path))
    with_burden = {name for name, task in study.tasks.items() if "burden" in task.models}
    assert with_burden == {"brca_cnv", "brca_cnv_clinical", "brca_all"}
