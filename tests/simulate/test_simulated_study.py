import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from oncoprior.errors import InputError
from oncoprior.simulate.study import FILES, simulate_study

RESOURCES = Path(__file__).parents[2] / "resources"
FEATURES = (RESOURCES / "clinical_features.txt").read_text().split()


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    simulate_study(folder)
    return folder


def read(study, name, **options):
    return pd.read_csv(study / FILES[name], **{"sep": "\t", "index_col": 0} | options)


def modules(study):
    return [line.split("\t")[2:] for line in (study / "known_complexes.gmt").read_text().splitlines()]


def task(study, matrix, table, label):
    values = read(study, matrix).drop(columns="Entrez_Gene_Id", errors="ignore")
    values = values.rename(index=lambda name: name.replace("OLDG", "SIMG") if isinstance(name, str) else name)
    values = values.groupby(level=0).mean().T.dropna(axis=1)
    labels = read(study, table)[label].dropna().astype(str)
    labels = labels[labels.index.isin(values.index) & ~labels.index.str.endswith(("-11", "-06"))]
    labels = labels[~labels.isin(["NC", "GX"])].replace("G4", "G3")
    return values.loc[labels.index], labels


def auc(values, labels):
    model = make_pipeline(StandardScaler(), LogisticRegression(C=0.1))
    return cross_val_score(model, np.asarray(values), labels.to_numpy(), scoring="roc_auc_ovr").mean()


def test_every_source_is_written_under_its_cached_name(study):
    sources = yaml.safe_load((RESOURCES / "sources.yaml").read_text())["sources"]
    assert {name: source["file"] for name, source in sources.items()} == FILES
    assert all((study / file).stat().st_size for file in FILES.values())


def test_a_seed_fixes_every_byte(study, tmp_path):
    simulate_study(tmp_path / "same")
    simulate_study(tmp_path / "other", seed=1, patients=60, genes=300)
    for file in study.iterdir():
        assert file.read_bytes() == (tmp_path / "same" / file.name).read_bytes()
        assert file.read_bytes() != (tmp_path / "other" / file.name).read_bytes()


def test_too_few_genes_are_refused(tmp_path):
    with pytest.raises(InputError, match="at least 300"):
        simulate_study(tmp_path, genes=50)


@pytest.mark.parametrize(
    ("matrix", "table", "label"),
    [
        ("brca_rna", "brca_subtypes", "Subtype_mRNA"),
        ("brca_cnv", "brca_subtypes", "Subtype_mRNA"),
        ("metabric_expression", "metabric_labels", "Pam50Subtype"),
        ("metabric_expression", "metabric_labels", "iC10"),
        ("metabric_expression", "metabric_labels", "DR"),
        ("hnsc_rna", "hnsc_clinical", "neoplasm_histologic_grade"),
    ],
)
def test_true_modules_pool_the_signal_and_random_ones_do_not(study, matrix, table, label):
    values, labels = task(study, matrix, table, label)
    rng = np.random.default_rng(0)
    true = auc(np.column_stack([values[genes].mean(axis=1) for genes in modules(study)]), labels)
    drawn = [rng.choice(values.columns, len(genes), replace=False) for genes in modules(study)]
    random = auc(np.column_stack([values[genes].mean(axis=1) for genes in drawn]), labels)
    assert auc(values, labels) > 0.9
    assert true > max(0.95, random + 0.1)


def test_truth_names_the_genes_that_differ(study):
    values, labels = task(study, "brca_rna", "brca_subtypes", "Subtype_mRNA")
    for name, genes in json.loads((study / "truth.json").read_text())["brca"]["Subtype_mRNA"].items():
        gap = (values[labels == name].mean() - values[labels != name].mean()).abs()
        assert len(set(gap.nlargest(len(genes)).index) & set(genes)) >= 0.75 * len(genes)


def test_copy_number_looks_like_gistic(study):
    calls = read(study, "brca_cnv").to_numpy()
    assert set(np.unique(calls)) == {-2, -1, 0, 1, 2}
    assert 0.45 < (calls == 0).mean() < 0.58


def test_string_holds_dense_modules_in_both_directions(study):
    links = read(study, "string_links", sep=" ", index_col=None)
    names = read(study, "string_info", quoting=3)["preferred_name"].str.replace("OLDG", "SIMG")
    pairs = set(zip(links["protein1"].map(names), links["protein2"].map(names), strict=True))
    assert pairs == {(b, a) for a, b in pairs}
    assert min(np.mean([pair in pairs for pair in combinations(genes, 2)]) for genes in modules(study)) > 0.9


def test_survival_follows_the_subtype(study):
    deaths = read(study, "brca_survival")["OS"].groupby(read(study, "brca_subtypes")["Subtype_mRNA"]).mean()
    assert deaths["Basal"] > 2 * deaths["LumA"]


def test_clinical_features_are_simulated_and_each_has_a_reasoned_edge(study):
    edges = pd.read_csv(RESOURCES / "clinical_network.tsv", sep="\t", skiprows=1)
    ends = edges[["feature_a", "feature_b"]].to_numpy()
    assert set(FEATURES) <= set(read(study, "brca_clinical").columns)
    assert set(ends.ravel()) == set(FEATURES)
    assert len({frozenset(pair) for pair in ends if pair[0] != pair[1]}) == len(edges)
    assert edges["reason"].notna().all()
