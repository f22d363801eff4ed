"""One registration takes a new kind of target through the shared code."""

import re
import subprocess
import sys
from dataclasses import replace
from html import unescape
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import sem, ttest_1samp
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from oncoprior import InputError
from oncoprior.audit import audit_table, stored_steps
from oncoprior.cohort.dataset import Dataset
from oncoprior.cohort.targets import TARGETS
from oncoprior.cohort.targets.outcome import Outcome
from oncoprior.config import resolve
from oncoprior.enrich.label_link import link_p_values
from oncoprior.evaluate.bootstrap import bootstrap
from oncoprior.evaluate.controls import judge_priors
from oncoprior.models.specs import BUILT_IN
from oncoprior.stages.evaluate import evaluate_task
from oncoprior.stages.tasks import prepare_task
from oncoprior.storage import read_by_sample, read_details, read_parquet, write_matrix, write_parquet
from oncoprior.study.study import Study
from tests.report.conftest import write
from tests.targets.toy import TOY

SPLITS = {"scheme": "kfold", "folds": 5}
RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(RANDOM.normal(size=(200, 30))).add_prefix("G").add_prefix("P", axis=0)
DOSE = 3 * TABLE["G0"] + RANDOM.normal(size=200)
# The genes that each stand-in for a model reads.
READS = {"lasso": ["G1"], "ridge": ["G0"]}


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(TARGETS, "toy", TOY)


def plan(folder, dose=DOSE):
    write_parquet(dose.astype(str).to_frame("dose"), folder / "sheet", samples=list(dose.index))
    write_matrix(TABLE.assign(copy=2 * DOSE, DOSE=0), folder / "rna")
    options = {"value": "dose", "splits": SPLITS, "seed": 0}
    prepare_task(folder / "sheet", [folder / "rna"], {"rna": "expression"}, options, folder / "splits")
    return read_by_sample(folder / "splits")


def evaluated(folder, reads=READS):
    roles, files = plan(folder), {model: [folder / (model + fold) for fold in "01234"] for model in reads}
    for model, genes in reads.items():
        for fold, file in zip("01234", files[model], strict=True):
            tested = roles.index[roles[fold] == "test"]
            fitted = LinearRegression().fit(TABLE[genes].drop(tested), DOSE.drop(tested))
            predicted = pd.DataFrame({"estimate": fitted.predict(TABLE.loc[tested, genes])})
            write_parquet(Outcome.of("toy").prediction_table(DOSE[tested], roles[fold][tested], predicted), file)
    outputs = [folder / name for name in ("predictions", "table", "scores", "pairs")]
    evaluate_task(files, folder / "splits", "mine", "toy_error", *outputs)
    return [read_parquet(folder / name) for name in ("predictions", "scores", "pairs")]


def test_a_study_gives_it_its_own_metric_and_only_models_that_take_it(monkeypatch, tmp_path):
    def study(**own):
        config = resolve({"run": ["brca_cnv"]}, tmp_path)
        uses = {"models": ["ridge"], "final_model": "ridge", "explain": [], "nulls": []}
        config["tasks"]["brca_cnv"] = {"cohort": "brca", "value": "dose"} | uses | own
        return Study(config).tasks["brca_cnv"]

    with pytest.raises(InputError, match="'ridge' cannot predict"):
        study()
    monkeypatch.setitem(BUILT_IN, "ridge", replace(BUILT_IN["ridge"], targets=("toy",)))
    monkeypatch.setattr("oncoprior.study.study.model_spec", BUILT_IN.get)
    assert (study().target, study().options["metric"]) == ("toy", "toy_error")
    with pytest.raises(InputError, match="'accuracy'; choose from toy_error, toy_r"):
        study(metric="accuracy")


def test_a_model_is_given_its_values_without_the_test_rows(tmp_path):
    trained = plan(tmp_path).query("`0` != 'test'").index
    table, labels, *_ = Dataset.load(tmp_path / "splits", [tmp_path / "rna"]).fitting_rows("0")
    assert labels.to_dict() == pytest.approx(DOSE[trained].to_dict())
    assert list(table.columns) == list(TABLE.columns)


def test_an_outside_cohort_gets_students_interval_for_its_error():
    estimates = pd.DataFrame({"estimate": 3 * TABLE["G0"]})
    table = Outcome.of("toy").prediction_table(DOSE, pd.Series("test", DOSE.index, name="external"), estimates)
    found = bootstrap(table, "toy").set_index("metric").loc["toy_error"]
    exact = ttest_1samp((DOSE - estimates["estimate"]) ** 2, 0).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(exact, abs=0.03)


def test_folds_share_out_its_strata_and_its_leaks_are_left_out(tmp_path):
    roles = plan(tmp_path)
    assert roles["value"].to_dict() == pytest.approx(DOSE.to_dict())
    quartiles = pd.qcut(roles["value"], 4)
    assert all((quartiles[roles[fold] == "test"].value_counts() == 10).all() for fold in "01234")
    assert read_details(tmp_path / "splits")["excluded"] == ["DOSE", "copy"]
    with pytest.raises(InputError, match=r"Quartile 'Q.' has 2 samples, but 5 folds need 5; add samples\."):
        plan(tmp_path, DOSE[:8])


def test_its_error_gets_an_interval_and_the_lower_one_leads(tmp_path):
    predictions, scores, pairs = evaluated(tmp_path)
    own, scores = predictions.query("model == 'ridge'"), scores.set_index(["model", "metric"])
    error = scores.loc["ridge", "toy_error"]
    assert error["mean"] == pytest.approx(mean_squared_error(own["value"], own["estimate"]))
    # The training rows that folds share double the variance.
    margin = 1.97 * 2**0.5 * sem((own["value"] - own["estimate"]) ** 2)
    assert (error["mean"] - error["low"], error["high"] - error["mean"]) == pytest.approx((margin, margin), rel=0.15)
    assert scores.loc[("ridge", "toy_r"), "p_chance"] < 0.001 < 0.05 < scores.loc[("lasso", "toy_r"), "p_chance"]
    (pair,) = pairs.itertuples()
    assert (pair.model, pair.other) == ("ridge", "lasso")
    assert pair.difference == pytest.approx(scores.loc[("lasso", "toy_error"), "mean"] - error["mean"])
    assert pair.low > 0
    assert pair.p_not_best < 0.001


@pytest.mark.parametrize("reads", [READS, {"lasso": ["G1"]}])
def test_the_report_speaks_of_it_and_never_of_classes(tmp_path, reads):
    predictions, scores, pairs = evaluated(tmp_path, reads)
    audit = audit_table([("tasks/mine/splits", stored_steps(read_details(tmp_path / "splits")))])
    entry = {"name": "mine", "cohort": "own", "tables": {"rna": "expression"}, "label": "dose", "survival": None}
    entry |= {"metric": "toy_error", "splits": SPLITS, "final_model": "ridge"}
    entry["models"] = {model: {"type": model} for model in reads}
    tables = {"metrics": scores, "comparisons": pairs, "audit": audit}
    task = SimpleNamespace(entry=entry, tables=tables, predictions=predictions, sheet=TABLE[["G0"]], target="toy")
    text = unescape(re.sub(r"(?s)<style>.*</style>|<[^>]*>", " ", write(tmp_path, [task])))
    assert ("The best model is ridge: squared error" in text) == ("ridge" in reads)
    assert ("has not been shown to beat a guess" in text) == ("ridge" not in reads)
    for words in ("dose from rna: 200 measured samples", "except for squared error.", "The estimates of"):
        assert words in text
    assert "they repeat the label: copy" in text
    assert not re.findall(r"(?i)class|accuracy|1 is perfect", text)


def test_a_prior_that_lowers_its_error_helped():
    priors = [("real", 0, 1.0), *(("rewired", number, 2.0) for number in range(19))]
    noise = iter(np.random.default_rng(0).normal(0, 0.05, 100))
    rows = [(*prior, fold, level + next(noise)) for *prior, level in priors for fold in range(5)]
    fits = pd.DataFrame(rows, columns=["prior", "replicate", "fold", "toy_error"])
    (verdict,) = judge_priors(fits.assign(task="t", model="m", test_share=0.2, target="toy"), "macro_auc").itertuples()
    assert (verdict.metric, verdict.outcome) == ("toy_error", "helped")
    assert verdict.gain == pytest.approx(1, abs=0.1)


def test_only_the_planted_gene_is_linked_to_it():
    p_values = link_p_values(TABLE, DOSE, TABLE.index.to_series(), 199, 0, "toy").squeeze()
    assert list(p_values.index[p_values < 0.05]) == ["G0"]


def test_a_bare_snakemake_can_name_targets_and_metrics():
    code = "import sys; sys.modules.update(numpy=None, pandas=None); import oncoprior.cohort.targets.metrics as m; "
    code += "print(m.metric_named(m.Metrics.of('classes').default).title)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "balanced accuracy\n"
