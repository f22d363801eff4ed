import inspect

import pytest

from oncoprior import InputError
from oncoprior.config import ROOT, read_yaml, resolve
from oncoprior.models.registry import model_class
from oncoprior.study.study import Study


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"sead": 1}, "Unknown config key 'sead' in the top level; did you mean 'seed'"),
        ({"tasks": {"mine": {"cohort": "brca", "lable": "x"}}}, "'lable' in tasks.mine; did you mean 'label'"),
        ({"tasks": {"a/b": {"cohort": "brca", "label": "x"}}}, "letters, digits"),
        ({"run": ["brca_cvn"]}, "Unknown task 'brca_cvn'; did you mean 'brca_cnv'"),
        ({"sources": {"brca_cnv": "absent.tsv"}}, "absent.tsv does not exist"),
        ({"models": {"xgboost": {"network": "mondo"}}}, "give it no prior"),
        ({"models": {"x2graph": {"members": ["ensemble"]}}}, "cannot fuse 'ensemble'"),
        ({"tasks": {"brca_cnv": {"drop": [False]}}}, "put it in quotes"),
        ({"tasks": {"brca_cnv": {"explain": ["svm"]}}}, "has no explanation"),
        ({"models": {"xgboost": {"by_kind": {"rna": {}}}}}, "'rna'; choose from expression, copy_number"),
        ({"cohorts": {"brca": {"tables": {"rna": {"kind": "expresion"}}}}}, "did you mean 'expression'"),
        ({"settings": {"mlp": {"balance_classes": True}}}, "balance_classes is now class_balance"),
        ({"models": {"gincco_dpclus": {"settings": {"balance_classes": 1}}}}, "is now class_balance"),
        ({"models": {"xgboost": {"by_kind": {"features": {"balance_classes": 1}}}}}, "is now class_balance"),
        ({"verdict": {"x2graph": {"balance_classes": 1}}}, "is now class_balance"),
        ({"models": {"xgboost": {"type": "xgbost"}}}, "did you mean 'xgboost'"),
        ({"models": {"xgboost": {"table": "protein"}}}, "reads the table 'protein', which task"),
        ({"models": {"x2graph": {"table": "rna"}}}, "give table to each member"),
        ({"tasks": {"brca_cnv": {"metric": "macro_AUC"}}}, "of task brca_cnv: 'macro_AUC'; did you mean 'macro_auc'"),
        ({"verdict": {"metric": "log_loss"}}, "metric of verdict: 'log_loss'; choose from accuracy, "),
        ({"preset": "papers"}, "did you mean 'paper'"),
    ],
)
def test_bad_settings_get_one_line(overrides, message, tmp_path):
    with pytest.raises(InputError, match=message) as error:
        Study(resolve(overrides, tmp_path))
    assert "\n" not in str(error.value)


def test_later_layers_win(tmp_path):
    (tmp_path / "config.yaml").write_text("preset: paper\nseed: 3\ntrials: 7\n")
    config = resolve({"seed": 4}, tmp_path)
    assert (config["seed"], config["trials"], config["study"]) == (4, 7, "paper")


@pytest.mark.parametrize("preset", [None, "paper", "ablation"])
def test_every_shipped_setting_exists(preset, tmp_path):
    study = Study(resolve({"preset": preset, "run": list(read_yaml(ROOT / "config.yaml")["tasks"])}, tmp_path))
    for task in study.run:
        for model in task.models:
            known = inspect.signature(model_class(study.model(model)["type"])).parameters
            assert set(study.settings(task, model)) <= set(known), model
    assert set(study.config["verdict"]["x2graph"]) <= set(inspect.signature(model_class("x2graph")).parameters)


def test_a_mirror_keeps_the_hash_and_another_file_does_not(tmp_path):
    mirror, other = {"urls": ["https://example.org/a"]}, {"urls": ["https://example.org/b"], "file": "b.txt"}
    sources = resolve({"sources": {"brca_rna": mirror, "hgnc": other}}, tmp_path)["sources"]
    assert "sha256" in sources["brca_rna"]
    assert sources["hgnc"] == other


def test_null_switches_off_a_listed_hash(tmp_path):
    study = Study(resolve({"sources": {"brca_rna": {"sha256": None}}}, tmp_path))
    assert set(study.download("brca_rna")) == {"file", "release", "urls"}


def test_a_users_setting_beats_what_the_task_implies():
    own = {"max_features": 200, "class_balance": 0}
    study = Study(resolve({"settings": {"xgboost": own}}, ROOT))
    assert own.items() <= study.settings(study.tasks["brca_rna"], "xgboost").items()


@pytest.mark.parametrize(("task", "balance"), [("brca_cnv", 0.6), ("metabric_pam50", 1)])
def test_a_tasks_models_weigh_classes_alike(task, balance):
    study = Study(resolve({}, ROOT))
    for model in ("x2graph", "x2graph_mondo", "gincco_dpclus", "logistic", "xgboost", "svm", "mlp"):
        settings = study.settings(study.tasks[task], model)
        assert settings["class_balance"] == balance
