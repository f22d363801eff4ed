"""From a user's files to calls for new patients, through the stages and the command line."""

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from oncoprior import GeneNames, InputError, Predictor, check_study, init_study
from oncoprior.cli.main import app
from oncoprior.cohort.dataset import Dataset
from oncoprior.stages.cohorts import prepare_sheet, prepare_table
from oncoprior.stages.external import validate_externally
from oncoprior.stages.final import package_model
from oncoprior.stages.scores import score_external
from oncoprior.stages.tasks import prepare_task
from oncoprior.stages.train import train_fold
from oncoprior.storage import read_parquet
from tests.planted import planted_cohort, write_cohort

GENES = 300
AWKWARD = {"A": "=A/1", "B": '<b>"B"</b>', "C": "C"}


def prepare(folder, table, labels, **options):
    rna, sheet = write_cohort(folder, table, labels)
    prepare_sheet([sheet], {}, folder / "sheet")
    prepare_table(rna, folder / "sheet", {"kind": "expression"}, folder / "table")
    options |= {"label": "subtype", "splits": {"scheme": "kfold", "folds": 3}, "seed": 0}
    prepare_task(folder / "sheet", [folder / "table"], {"rna": "expression"}, options, folder / "splits")
    return folder / "splits", [folder / "table"]


@pytest.fixture(scope="module", params=["ensemble", "logistic"])
def saved(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    table, labels = planted_cohort(genes=GENES)
    splits, tables = prepare(folder, table, labels.map(AWKWARD), exclude_genes=["g299"])
    recipe = {"type": request.param, "settings": {"inner_folds": 2} if request.param == "ensemble" else {}}
    train_fold(splits, recipe, 0, "final", folder / "fold", folder / "predictions", tables)
    package_model(splits, tables, {"model": folder / "fold"}, {"task": "subtype"}, folder / "model.safetensors")
    return folder / "model.safetensors"


@pytest.fixture
def new():
    table, labels = planted_cohort(60, GENES, seed=1, prefix="=N")
    return table, labels.map(AWKWARD)


def test_calls_from_the_command_line(saved, new, tmp_path):
    rna, _ = write_cohort(tmp_path, new[0].rename(columns=str.lower).iloc[:, :270], new[1])
    result = CliRunner().invoke(app, ["predict", str(saved), "--table", f"rna={rna}", "-o", str(tmp_path / "calls")])
    assert "covers 90.3% of the model's features" in result.output
    calls = pd.read_csv(tmp_path / "calls", sep="\t")
    assert calls["sample"][0] == "'=N000"
    assert (calls["best_class"].str.lstrip("'") == new[1].to_numpy()).mean() > 0.8
    assert ((calls["call"] == "uncertain") == (calls["confidence"] < 0.6)).all()
    assert calls["top"].str.split("; ").str[0].isin(new[0].columns[:12]).mean() > 0.8


def test_a_call_does_not_depend_on_the_other_patients(saved, new, tmp_path):
    predictor = Predictor.load(saved)
    together = predictor.predict({"rna": write_cohort(tmp_path, *new)[0]})
    alone = predictor.predict({"rna": write_cohort(tmp_path, new[0][3:4], new[1])[0]})
    pd.testing.assert_frame_equal(alone, together[3:4].reset_index(drop=True), atol=1e-5)
    one_class = predictor.predict({"rna": new[0][new[1] == "C"]})
    np.testing.assert_allclose(one_class["confidence"], together["confidence"][(new[1] == "C").to_numpy()], atol=1e-5)


def test_unlogged_values_give_the_same_calls(saved, new, tmp_path):
    predictor = Predictor.load(saved)
    unlogged = predictor.predict({"rna": write_cohort(tmp_path, 2 ** new[0].astype(float) - 1, new[1])[0]})
    np.testing.assert_allclose(unlogged["confidence"], predictor.predict({"rna": new[0]})["confidence"], atol=1e-3)


@pytest.mark.parametrize(
    "platform",
    [
        lambda table: (table - table.mean()) / table.std(),
        lambda table: table * np.log(2),
        lambda table: table + np.random.default_rng(1).normal(0, 1, GENES),
    ],
)
def test_another_platform_is_refused_unless_adapted(saved, new, platform):
    predictor, table = Predictor.load(saved), platform(new[0])
    with pytest.raises(InputError, match="another scale or platform"):
        predictor.predict({"rna": table})
    assert (predictor.predict({"rna": table}, adapt=True)["best_class"] == new[1].to_numpy()).mean() > 0.8
    with pytest.raises(InputError, match="cohort of 20 or more"):
        predictor.predict({"rna": table[:5]}, adapt=True)


def test_single_bad_patients_are_refused_alone(saved, new):
    table = new[0].copy()
    table.iloc[0] *= 10
    table.iloc[1, 100:] = np.nan
    calls = Predictor.load(saved).predict({"rna": table})
    assert list(calls.index[calls["call"] == "refused"]) == [0, 1]
    assert calls["confidence"][:2].isna().all()
    assert "unlike" in calls["note"][0] and "Under 80%" in calls["note"][1]


def test_too_few_genes_or_the_wrong_file_are_refused(saved, new):
    with pytest.raises(InputError, match="has 200 of the model's 299 features"):
        Predictor.load(saved).predict({"rna": new[0].iloc[:, :200]})
    with pytest.raises(InputError, match="one fold's model"):
        Predictor.load(saved.with_name("fold"))


def test_external_validation_uses_shared_genes_and_classes(tmp_path_factory):
    folder, other = tmp_path_factory.mktemp("train"), tmp_path_factory.mktemp("test")
    table, labels = planted_cohort(seed=1)
    outside = prepare(other, 0.5 * table.iloc[:, :50], labels.replace("C", "D"))
    recipe, tags = {"type": "logistic", "settings": {}}, {"validation": "away"}
    validate_externally(
        *prepare(folder, *planted_cohort()), *outside, recipe, tags, folder / "tested", folder / "calls"
    )
    score_external(folder / "tested", tags, folder / "scores")
    accuracy = read_parquet(folder / "scores").set_index("metric").loc["accuracy"]
    assert accuracy[["genes", "classes", "samples"]].tolist() == [50, 2, 90]
    assert 0.9 < accuracy["low"] <= accuracy["mean"] <= accuracy["high"]
    with pytest.raises(InputError, match="the same patients"):
        validate_externally(*outside, *outside, recipe, tags, folder / "tested", folder / "calls")


def test_init_then_check_audits_a_cohort(tmp_path):
    table, labels = planted_cohort()
    rna, sheet = write_cohort(tmp_path, table.assign(LEAK=5.5 + (labels == "B")), labels[10:])
    (tmp_path / "edges.csv").write_text("from,to\nG1,G2\nG2,G3\nG3,OTHER\n")
    arguments = [
        "--table",
        f"rna={rna}",
        "--samples",
        sheet,
        "--label",
        "Subtype",
        "--drop",
        "C",
        "--network",
        tmp_path / "edges.csv",
    ]
    assert CliRunner().invoke(app, ["init", str(tmp_path / "my study"), *map(str, arguments)]).exit_code == 0
    with (tmp_path / "my study/config.yaml").open("a") as config:
        config.write("gene_names: null\n")
    audit = check_study(tmp_path / "my study").drop_duplicates("step").set_index("step")
    assert audit.loc["in the sheet", ["before", "kept"]].tolist() == [120, 110]
    assert audit.loc["dropped classes", "kept"] == (labels[10:] != "C").sum()
    assert audit.loc["network coverage", ["before", "kept"]].tolist() == [81, 3]
    assert "LEAK (for B)" in audit.loc["label leaks in rna", "reason"]
    with pytest.raises(InputError, match="exists already"):
        init_study(tmp_path / "my study", {"rna": rna}, sheet, "subtype")


def test_cluster_writes_a_complex_a_line(tmp_path):
    (tmp_path / "edges").write_text(
        "from\tto\n" + "".join(f"{a}\t{b}\n" for a, b in ["AB", "AC", "BC", "XY", "XZ", "YZ"])
    )
    CliRunner().invoke(app, ["cluster", str(tmp_path / "edges"), "--set", "density=0.8", "-o", str(tmp_path / "out")])
    assert (tmp_path / "out").read_text() == "A\tB\tC\nX\tY\tZ\n"


def test_the_label_is_no_feature_when_the_sheet_is_the_clinical_table(tmp_path):
    labels = planted_cohort()[1]
    pd.DataFrame({"Subtype": labels, "age": range(len(labels))}).to_csv(tmp_path / "sheet.csv")
    prepare_sheet([tmp_path / "sheet.csv"], {}, tmp_path / "sheet")
    prepare_table(tmp_path / "sheet.csv", tmp_path / "sheet", {"kind": "features"}, tmp_path / "table")
    options = {"label": "subtype", "splits": {"scheme": "kfold", "folds": 3}, "seed": 0}
    prepare_task(tmp_path / "sheet", [tmp_path / "table"], {"clinical": "features"}, options, tmp_path / "splits")
    assert list(Dataset.load(tmp_path / "splits", [tmp_path / "table"]).table.columns) == ["age"]


def test_counts_are_refused_by_a_model_trained_on_logged_values(saved, new, tmp_path):
    counts, _ = write_cohort(tmp_path, (2 ** new[0][:1]).round(), new[1])
    with pytest.raises(InputError, match="reads as counts"):
        Predictor.load(saved).predict({"rna": counts})


def test_renamed_training_patients_are_not_scored_as_external(tmp_path_factory):
    folder, other = tmp_path_factory.mktemp("train"), tmp_path_factory.mktemp("test")
    training, fresh = planted_cohort(), planted_cohort(seed=1, prefix="N")
    mixed = [pd.concat([new, old[:30].add_prefix("again ", axis=0)]) for new, old in zip(fresh, training, strict=True)]
    recipe, tags = {"type": "logistic", "settings": {}}, {"validation": "away"}
    validate_externally(*prepare(folder, *training), *prepare(other, *mixed), recipe, tags, folder / "a", folder / "b")
    score_external(folder / "a", tags, folder / "c")
    assert read_parquet(folder / "c").loc[0, ["samples", "seen_in_training"]].tolist() == [120, 30]


def test_batches_give_the_calls_of_one_pass(saved, new, monkeypatch):
    whole = Predictor.load(saved).predict(new[0])
    monkeypatch.setattr("oncoprior.predict.predictor._BATCH_VALUES", 25 * GENES)
    pd.testing.assert_frame_equal(Predictor.load(saved).predict(new[0]), whole, atol=1e-5)


def test_a_frames_genes_go_by_their_other_names(saved, new):
    loaded = Predictor.load(saved)
    names = GeneNames({gene: gene for gene in new[0]} | {"FORMER": "G1"}).to_json()
    predictor = Predictor(loaded.model, loaded.details | {"gene_names": names})
    renamed = new[0].rename(columns={"G1": "FORMER", "G2": "g2"}).assign(note="text")
    pd.testing.assert_frame_equal(predictor.predict(renamed), predictor.predict(new[0]))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: table.T, "transposing"),
        (lambda table: table[:0], "is empty"),
        (lambda table: table.iloc[[0, 0, 1]], "several rows for '=N000'"),
        (lambda table: table.assign(G1="high"), "must hold numbers"),
        (lambda table: table.assign(G1=-np.inf), "infinity"),
    ],
)
def test_a_bad_frame_is_named(saved, new, spoil, message):
    with pytest.raises(InputError, match=message):
        Predictor.load(saved).predict(spoil(new[0]))


def test_a_scale_is_not_ignored_for_a_frame(saved, new):
    with pytest.raises(InputError, match="scale applies to files"):
        Predictor.load(saved).predict(new[0], scale="linear")


def test_a_study_and_a_file_are_enough_to_predict(saved, new, tmp_path):
    with pytest.raises(InputError, match="run the study first"):
        Predictor.load(tmp_path)
    (task := tmp_path / "results/mine/tasks/subtype").mkdir(parents=True)
    (task / "model.safetensors").write_bytes(saved.read_bytes())
    arguments = ["predict", tmp_path, "--table", write_cohort(tmp_path, *new)[0], "-o"]
    assert CliRunner().invoke(app, [*map(str, arguments), str(tmp_path / "calls")]).exit_code == 0
    assert len(pd.read_csv(tmp_path / "calls", sep="\t")) == 60
    overwriting = CliRunner().invoke(app, [*map(str, arguments), str(task / "model.safetensors")])
    assert "is an input too" in str(overwriting.exception)


def test_calibration_does_not_change_the_calls_that_were_scored(saved, new):
    loaded = Predictor.load(saved)
    skewed = Predictor(loaded.model, loaded.details | {"calibration": [[[1.0]], [50.0, 0, 0]]})
    calls = skewed.predict(new[0])
    assert calls["best_class"].tolist() == loaded.model.predict(new[0]).tolist()
    assert calls[f"p:{loaded.model.classes_[0]}"].min() > 0.9
