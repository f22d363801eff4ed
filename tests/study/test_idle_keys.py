"""A key that would change nothing is an error in a user's config, and the error's advice works."""

import pytest

from oncoprior import InputError
from oncoprior.config import ROOT, merge, read_yaml, resolve
from oncoprior.study.study import Study


def task(**keys):
    return {"tasks": {"brca_cnv": keys}}


def clinical(**keys):
    return {"cohorts": {"brca": {"tables": {"clinical": keys}}}}


# The key, the words that name it, and a change beside it that gives it an effect.
IDLE = [
    (clinical(scale="log"), "features, on which scale has no effect", clinical(kind="protein")),
    (clinical(orientation="genes_in_rows"), "on which orientation has", clinical(kind="protein")),
    (clinical(genes="hgnc"), "on which genes has", clinical(kind="protein")),
    (
        {"networks": {"reactome": {"min_score": 0}}},
        "reactome.min_score",
        {"networks": {"reactome": {"format": "edges"}}},
    ),
    ({"networks": {"string": {"directed": True}}}, "string.directed", {"networks": {"string": {"format": "edges"}}}),
    ({"models": {"majority": {"trials": 9}}}, "majority.trials", {"models": {"majority": {"type": "svm"}}}),
    ({"run": ["brca_cnv"], "trials": 9} | task(trials=0), "^trials has", task(trials=3)),
    (task(models=["ensemble"], trials=9), "brca_cnv.trials", task(more_models=["svm"])),
    (task(explain=["graphreg"]), "'graphreg' under tasks.brca_cnv.explain", task(more_models=["graphreg"])),
    (task(nulls=["gincco_ipca"]), "'gincco_ipca' under tasks.brca_cnv.nulls", task(more_models=["gincco_ipca"])),
    (task(models=["svm"], random_controls=2), "random_controls", task(more_models=["gincco_dpclus"])),
    (task(folds="part", splits={"scheme": "repeats"}), "splits.scheme", task(folds=None)),
    ({"complexes": {"own": {"source": "hallmark", "method": "mcode"}}}, "own.method", None),
    ({"sources": {"clinical_network": {"urls": ["https://example.org/a"]}}}, "clinical_network.urls", None),
    ({"cohorts": {"hnsc": {"evidence": {"uniprot": "cancer", "genes": "hgnc"}}}}, "evidence.genes", None),
]


@pytest.mark.parametrize(("key", "message", "change"), IDLE)
def test_a_key_is_refused_until_it_has_an_effect(key, message, change, tmp_path):
    with pytest.raises(InputError, match=message) as error:
        Study(resolve(key, tmp_path))
    assert "has no effect" in str(error.value)
    if change:
        Study(resolve(merge(key, change), tmp_path))


@pytest.mark.parametrize("preset", [None, "paper", "ablation"])
def test_the_defaults_may_hold_keys_that_a_study_does_not_use(preset, tmp_path):
    config = resolve({"preset": preset} | task(models=["svm"]), tmp_path)
    assert Study(config).tasks["brca_cnv"].chosen("explain") == []
    # A study's results hold its whole config, which has to run again.
    assert Study(resolve(config, tmp_path)).tasks == Study(config).tasks


@pytest.mark.parametrize("name", ["demo", "real"])
@pytest.mark.parametrize("preset", [None, "paper"])
def test_the_bundled_studies_are_valid(name, preset, tmp_path, monkeypatch):
    monkeypatch.setattr(Study, "references", lambda _: [])
    study = Study(resolve(read_yaml(ROOT / f"resources/studies/{name}.yaml") | {"preset": preset}, tmp_path))
    assert "brca_cnv" in study.tasks
