"""Files that release 0.1.0 wrote for a simulated cohort. Never write them anew: later releases must open them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from oncoprior import InputError, Network, Predictor, load_model, make_model, storage
from oncoprior.knowledge.gene_sets import load_sets

STORED = Path(__file__).with_name("version_1")
EXPECTED = pd.read_csv(STORED / "probabilities.tsv", sep="\t")


@pytest.mark.parametrize("model", EXPECTED.columns)
def test_a_stored_model_makes_the_same_calls(model):
    calls = Predictor.load(STORED / f"{model}.safetensors").predict(
        {"rna": storage.read_matrix(STORED / "table.parquet")}
    )
    np.testing.assert_allclose(calls["p:A"][: len(EXPECTED)], EXPECTED[model], atol=1e-4)


@pytest.mark.parametrize("model", ["gincco", "mlp"])
def test_the_former_name_of_class_balance_is_read_in_files_and_refused_in_configs(model):
    assert b"balance_classes" in (STORED / f"{model}.safetensors").read_bytes()
    assert load_model(STORED / f"{model}.safetensors").get_params()["class_balance"] == 1
    with pytest.raises(InputError, match="balance_classes is now class_balance"):
        make_model(model, balance_classes=True)


def test_stored_priors_open():
    assert Network.load(STORED / "network.parquet").edge_count == 24
    assert load_sets(STORED / "complexes.parquet")["s4"] == ["G4", "G5", "G6", "G7"]


def test_a_newer_format_is_refused(monkeypatch):
    monkeypatch.setattr(storage, "FORMAT_VERSION", 0)
    monkeypatch.setattr("oncoprior.models.archive.MODEL_FORMAT", 0)
    for read, file in ((storage.read_matrix, "table.parquet"), (Predictor.load, "svm.safetensors")):
        with pytest.raises(InputError, match="from a newer oncoprior"):
            read(STORED / file)
