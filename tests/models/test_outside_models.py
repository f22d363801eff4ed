"""Models from outside the package: any scikit-learn classifier, and types that a distribution registers."""

import importlib
import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.utils.class_weight import compute_sample_weight

from oncoprior import InputError, Predictor, load_model, make_model
from oncoprior.config import ROOT, resolve
from oncoprior.models.specs import model_spec
from oncoprior.stages.final import package_model
from oncoprior.stages.train import train_fold
from oncoprior.storage import read_parquet, write_matrix, write_parquet
from oncoprior.study.outside_code import outside_code
from oncoprior.study.study import Study
from tests.models.test_interface import plan_for
from tests.planted import planted_cohort

TABLE, LABELS = planted_cohort(genes=20)
NEW, TRUTH = planted_cohort(60, genes=20, seed=1)
FOREST = "sklearn.ensemble.RandomForestClassifier"


def study_with(models, **task):
    task = {"models": list(models), "explain": [], "nulls": []} | task
    return Study(resolve({"run": ["brca_rna"], "models": models, "tasks": {"brca_rna": task}}, ROOT))


def recipe_of(entry):
    study = study_with({"own": entry})
    return study.recipe(study.run[0], "own")


def train(folder, recipe, fold):
    plan = plan_for(TABLE, LABELS)
    inferred = {"ids": "as_is"}
    write_matrix(TABLE, folder / "table", kind="expression", origin={}, inferred=inferred)
    write_parquet(plan, folder / "splits", samples=list(plan.index), kinds={"rna": "expression"}, excluded=[])
    files = {"model": folder / "model", "predictions": folder / "predictions"}
    train_fold(splits=folder / "splits", tables=[folder / "table"], recipe=recipe, trials=0, fold=fold, **files)
    return read_parquet(folder / "predictions")


def test_an_estimator_gets_imputed_scaled_and_weighted_training_rows():
    table, kept = TABLE.mask(np.eye(*TABLE.shape, dtype=bool)), (LABELS != "A") | (np.arange(len(TABLE)) < 40)
    table, labels = table[kept], LABELS[kept]
    held = np.arange(len(table)) % 5 == 0
    model = make_model("sklearn", estimator="sklearn.linear_model.LogisticRegression", settings={"C": 0.1})
    model.fit(table, labels, held)
    scaled, new = (model.scaler_.transform(part.to_numpy(np.float32)) for part in (table[~held], NEW))
    peer = LogisticRegression(C=0.1).fit(scaled, labels[~held], compute_sample_weight("balanced", labels[~held]))
    np.testing.assert_allclose(model.predict_proba(NEW), peer.predict_proba(new), atol=1e-4)


@pytest.mark.parametrize("classes", [["A", "B"], ["A", "B", "C"]])
@pytest.mark.parametrize(
    ("estimator", "settings"),
    [
        ("sklearn.svm.LinearSVC", {"C": 0.01}),
        ("sklearn.svm.SVC", {"decision_function_shape": "ovo"}),
        ("sklearn.neighbors.KNeighborsClassifier", {}),
        ("xgboost.XGBClassifier", {"n_estimators": 30, "max_depth": 2}),
    ],
)
def test_classifiers_of_every_interface_learn(estimator, settings, classes):
    kept, asked = LABELS.isin(classes), TRUTH.isin(classes)
    model = make_model("sklearn", estimator=estimator, settings=settings).fit(TABLE[kept], LABELS[kept])
    np.testing.assert_allclose(model.predict_proba(NEW).sum(1), 1, atol=1e-5)
    assert model.score(NEW[asked], TRUTH[asked]) > 0.75


def test_the_seed_reaches_the_estimator():
    first, again, other = (
        make_model("sklearn", estimator=FOREST, settings={"n_estimators": 5}, seed=seed)
        .fit(TABLE, LABELS, np.zeros(len(TABLE), bool))
        .predict_proba(NEW)
        for seed in (0, 0, 1)
    )
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize(
    ("estimator", "settings", "line"),
    [
        ("sklearn.ensemble.RandomForrestClassifier", {}, "did you mean 'RandomForestClassifier'"),
        ("sklearn.ensembel.RandomForestClassifier", {}, "Cannot import the estimator"),
        ("RandomForestClassifier", {}, "Cannot import the estimator"),
        (FOREST, {"n_estimator": 5}, "did you mean 'n_estimators'"),
        ("sklearn.linear_model.Ridge", {}, "is not a classifier"),
        ("sklearn.metrics.accuracy_score", {}, "is not a scikit-learn estimator's class"),
        ("collections.Counter", {}, "is not a scikit-learn estimator's class"),
        ("sklearn.multiclass.OneVsRestClassifier", {}, "give that under settings"),
    ],
)
def test_a_wrong_class_or_setting_gets_one_line_before_any_fit(estimator, settings, line):
    study = study_with({"own": {"type": "sklearn", "estimator": estimator, "settings": settings}})
    with pytest.raises(InputError, match=line) as error:
        study.check_estimators()
    assert "\n" not in str(error.value)


def test_a_value_that_the_estimator_refuses_gets_one_line():
    with pytest.raises(InputError, match="could not be fitted: The 'n_estimators' parameter"):
        make_model("sklearn", estimator=FOREST, settings={"n_estimators": -5}).fit(TABLE, LABELS)


def test_an_estimator_is_scored_from_the_config_and_never_stored(tmp_path):
    recipe = recipe_of({"type": "sklearn", "estimator": FOREST, "settings": {"n_estimators": 30}})
    calls = train(tmp_path, recipe, "0")
    assert accuracy_score(calls["label"], calls["call"]) > 0.8
    with pytest.raises(InputError, match="only scored"):
        load_model(tmp_path / "model")
    fusion = make_model("fusion", prior={"own": make_model(recipe["type"], **recipe["settings"])})
    with pytest.raises(InputError, match="cannot be stored without pickle"):
        fusion.fit(TABLE, LABELS).save(tmp_path / "fusion")


@pytest.mark.parametrize("use", [{"final_model": "own"}, {"final_model": "both"}, {"explain": ["own"]}])
def test_what_cannot_be_stored_is_refused_where_its_file_is_needed(use):
    models = {"own": {"type": "sklearn", "estimator": FOREST}, "both": {"type": "fusion", "members": ["own", "ridge"]}}
    assert study_with(models).run[0].models == ["own", "both", "ridge"]
    with pytest.raises(InputError, match="'own' cannot be stored without pickle"):
        study_with(models, **use)


def manual_example(first_line):
    blocks = (ROOT / "docs/models.md").read_text().split("```")
    return next(block.partition("\n")[2] for block in blocks if block.partition("\n")[2].startswith(first_line))


def forget_packages():
    for name in [name for name in sys.modules if name.startswith("centroids")]:
        del sys.modules[name]
    model_spec.cache_clear()
    outside_code.cache_clear()
    importlib.invalidate_caches()


@pytest.fixture
def site(tmp_path, monkeypatch):
    """The manual's example, installed as a distribution."""
    site = tmp_path / "site"
    files = {name: manual_example(f"# {name}") for name in ("centroids/__init__.py", "centroids/model.py")}
    files["nearest_centroids-1.0.dist-info/METADATA"] = "Metadata-Version: 2.1\nName: nearest-centroids\nVersion: 1.0\n"
    files["nearest_centroids-1.0.dist-info/entry_points.txt"] = (
        "[oncoprior.models]\ncentroids = centroids:SPEC\nbroken = no_such_module:SPEC\n"
    )
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    monkeypatch.syspath_prepend(site)
    yield site
    forget_packages()


def test_a_registered_model_trains_saves_loads_and_predicts(site, tmp_path):
    study_with({"own": {"type": "centroids"}}, final_model="own")
    train(tmp_path, recipe_of({"type": "centroids"}), "final")
    package_model(
        splits=tmp_path / "splits",
        tables=[tmp_path / "table"],
        models={"own": tmp_path / "model"},
        about={},
        target=tmp_path / "final",
    )
    forget_packages()
    assert accuracy_score(TRUTH, Predictor.load(tmp_path / "final").predict(NEW)["best_class"]) > 0.85

    sys.path.remove(str(site))
    forget_packages()
    with pytest.raises(InputError, match="type 'centroids', which the package 'nearest-centroids' provides; install"):
        Predictor.load(tmp_path / "final")


def test_a_broken_registration_is_named(site):
    with pytest.raises(InputError, match="reinstall nearest-centroids"):
        recipe_of({"type": "broken"})


def test_a_packages_code_is_in_its_recipe(site):
    before = recipe_of({"type": "centroids"})
    forget_packages()
    assert recipe_of({"type": "centroids"}) == before
    with (site / "centroids/model.py").open("a") as file:
        file.write("CHANGED = True\n")
    forget_packages()
    assert recipe_of({"type": "centroids"}) != before


@pytest.mark.parametrize("kind", ["centroids.model:Centroids", "centroids.model.Centroids", "ScikitLearn"])
def test_a_file_cannot_choose_what_is_imported(kind, site, tmp_path):
    archive = make_model("majority").fit(TABLE, LABELS).to_archive()
    replace(archive, kind=kind, settings={"estimator": "centroids.model.Centroids"}).write(tmp_path / "model", {})
    with pytest.raises(InputError):
        load_model(tmp_path / "model")
    assert "centroids" not in sys.modules
