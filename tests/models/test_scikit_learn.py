"""Every model is an ordinary scikit-learn estimator."""

import pickle
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import oncoprior
from oncoprior import InputError, Network, load_model, make_model
from oncoprior.models.specs import BUILT_IN
from tests.planted import MARKERS, planted_cohort

TABLE, LABELS = planted_cohort(genes=20)
COLUMNS = [f"x{column}" for column in range(10)]  # what a model calls an array's columns
NETWORK = Network.from_pairs(COLUMNS[:5], COLUMNS[5:])
SHORT = {"epochs": 8, "learning_rate": 0.05, "input_dropout": 0}
TINY = {
    "xgboost": {"rounds": 10},
    "sklearn": {"estimator": "sklearn.linear_model.LogisticRegression"},
    "ensemble": {"inner_folds": 2},
    "fusion": {"prior": {name: make_model(name) for name in ("ridge", "svm")}},
    "mlp": SHORT | {"hidden": 16},
    "graphreg": SHORT | {"hidden": 8, "prior": NETWORK},
    "gincco": SHORT | {"prior": {name: [name] for name in COLUMNS}},
    "x2graph": {"prior": NETWORK, "epochs": 4, "views": 1, "dropout": 0, "sample_nodes": None, "learning_rate": 0.03},
}
# This check titles a frame's columns 0 and 1, which are no genes of the prior.
EXCEPTIONS = {name: {"check_classifier_data_not_an_array"} for name in ("gincco", "graphreg", "x2graph")}
# These allow 1e-7, and float32 products round by about that with a batch's shape. test_interface.py checks to 1e-4.
ROUNDING = {"check_methods_subset_invariance", "check_methods_sample_order_invariance"}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("model_type", BUILT_IN)
def test_the_common_checks_pass(model_type, monkeypatch):
    # TabPFN's weights are a download, so this checks our side of it.
    monkeypatch.setitem(sys.modules, "tabpfn", SimpleNamespace(TabPFNClassifier=lambda **_: LogisticRegression()))
    results = check_estimator(make_model(model_type, **TINY.get(model_type, {})), on_fail=None)
    failed = {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}
    assert failed.keys() - ROUNDING == EXCEPTIONS.get(model_type, set()), failed
    assert len(results) > 50


def test_every_model_is_exported_and_none_is_loaded_early():
    for model_type, entry in BUILT_IN.items():
        assert getattr(oncoprior, entry.class_name) is type(make_model(model_type))
    subprocess.run([sys.executable, "-c", "import oncoprior, sys; sys.exit('numpy' in sys.modules)"], check=True)


def test_a_pipeline_is_cross_validated():
    assert cross_val_score(make_pipeline(StandardScaler(), oncoprior.Logistic()), TABLE, LABELS, cv=3).mean() > 0.85


def test_a_prior_needs_a_pipeline_that_keeps_names():
    pipeline = make_pipeline(StandardScaler(), oncoprior.GINCCo(MARKERS, **SHORT))
    with pytest.raises(InputError, match=r"set_output\(transform='pandas'\)"):
        pipeline.fit(TABLE, LABELS)
    assert cross_val_score(pipeline.set_output(transform="pandas"), TABLE, LABELS, cv=3).mean() > 0.85


def test_the_winner_of_a_grid_search_is_saved_with_its_columns(tmp_path):
    grid = {"prior": [{"noise": ["G18", "G19"]}, MARKERS], "class_balance": np.arange(2)}
    best = GridSearchCV(oncoprior.GINCCo(**SHORT), grid, cv=2).fit(TABLE, LABELS).best_estimator_
    assert best.prior == MARKERS
    best.save(tmp_path / "model")
    for model in (load_model(tmp_path / "model"), pickle.loads(pickle.dumps(best))):
        assert (model.n_features_in_, list(model.feature_names_in_)) == (20, list(TABLE))
        with pytest.warns(UserWarning, match="valid feature names"):
            np.testing.assert_array_equal(model.predict_proba(TABLE.to_numpy()), best.predict_proba(TABLE))


def test_lists_give_what_frames_give(tmp_path):
    oncoprior.SVM().fit(TABLE.to_numpy().tolist(), list(LABELS)).save(tmp_path / "model")
    model, expected = load_model(tmp_path / "model"), oncoprior.SVM().fit(TABLE, LABELS).predict_proba(TABLE)
    assert not hasattr(model, "feature_names_in_")
    np.testing.assert_allclose(model.predict_proba(TABLE.to_numpy()), expected, atol=1e-5)


def test_a_model_is_unfitted_after_a_fit_that_failed(tmp_path):
    model = oncoprior.Logistic().fit(TABLE, LABELS)
    with pytest.raises(InputError):
        model.fit(TABLE.iloc[:, ::-1], ["A"] * len(TABLE))
    for use, argument in ((model.predict, TABLE), (model.attribute, TABLE), (model.save, tmp_path / "model")):
        with pytest.raises(NotFittedError):
            use(argument)
