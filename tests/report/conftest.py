"""A small finished study, scored by the real evaluation code."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from oncoprior.cohort.targets.classes.outcome import Classes
from oncoprior.cohort.targets.classes.predictions import call_columns
from oncoprior.config import ROOT, read_yaml
from oncoprior.evaluate.controls import judge_priors, summarise_controls
from oncoprior.evaluate.leaderboard import compare, fold_scores, summarise
from oncoprior.explain.importance import ALL_CLASSES, rank_units
from oncoprior.stages.report import write_report
from oncoprior.storage import tagged, write_parquet

MODELS = read_yaml(ROOT / "config.yaml")["models"]
TABLES = ["metrics", "comparisons", "verdicts", "controls", "audit", "complexes", "fusion_weights", "importance"]
TABLES += ["explanation_checks", "neighbourhoods", "enrichment", "evidence", "external"]
FOLDS = 5


def make_task(name="mine", classes=("A", "B"), skills=None, size=200, genes=None, repeats=False, **entry):
    """`skills` says how well each model separates the classes. With `genes`, every optional table is filled."""
    random, classes = np.random.default_rng(0), np.array(list(classes), object)
    skills = skills or {"logistic": 3}
    truth = np.arange(size) % len(classes)
    labels = pd.Series(classes[truth], [f"SECRET-{number}" for number in range(size)])
    parts, noise = [], random.normal(size=(size, len(classes)))
    for model, skill in skills.items():
        chances = softmax(skill * np.eye(len(classes))[truth] + noise, axis=1)
        for fold in range(FOLDS):
            rows = np.isin(np.arange(size) // len(classes) % FOLDS, [fold, 0] if repeats else [fold])
            roles = pd.Series("test", labels.index[rows], name=str(fold))
            predicted = call_columns(classes, chances[rows], chances[rows].argmax(1))
            calls = Classes().prediction_table(labels[rows], roles, predicted)
            parts.append(tagged(calls.drop(columns="role"), model=model))
    predictions = pd.concat(parts, ignore_index=True)
    scores = fold_scores(predictions)
    tables = {"metrics": summarise(predictions, scores, 0.2), "comparisons": compare(scores["accuracy"], 0.2)}
    tables |= explained(list(skills), classes, genes, random) if genes else {}
    tables = {key: table.assign(task=name) for key, table in tables.items()}
    if genes:
        fits = tagged(null_fits(list(skills)[-1], random), task=name)
        tables |= {"verdicts": judge_priors(fits, "macro_auc"), "controls": summarise_controls(fits)}
    steps = [(f"class {label}", count, "") for label, count in labels.value_counts().items()]
    steps += [("groups", size - 2, "those that look like duplicates (2 pairs, such as SECRET-0 and SECRET-(1))")]
    steps += [("annotation columns", size, "not used: SECRET-2")]
    audit = pd.DataFrame(steps, columns=["step", "kept", "reason"])
    tables["audit"] = tagged(audit, of=f"tasks/{name}/splits", unit="samples", before=size)
    days, dead = random.exponential(100 * (1 + 3 * truth)), random.random(size) < 0.7
    defaults = {"name": name, "cohort": "own", "tables": {"rna": "expression"}, "label": "subtype", "survival": None}
    defaults |= {"metric": "accuracy", "splits": {"scheme": "kfold", "folds": FOLDS}, "final_model": "ensemble"}
    return SimpleNamespace(
        entry=defaults | {"models": {model: MODELS[model] for model in skills}} | entry,
        tables=tables,
        predictions=predictions,
        target=None,  # as in results of 0.2.0
        sheet=pd.DataFrame({"days": days.astype(str), "dead": dead.astype(str)}, labels.index),
    )


def explained(models, classes, genes, random):
    folds = [pd.DataFrame(random.random((len(genes), 1 + len(classes))), genes, [ALL_CLASSES, *classes])] * 2
    ranked = rank_units(folds, pd.Series(3 + np.arange(len(genes)), genes)).assign(splits=np.nan, members="")
    ranked.loc[ranked["unit"] == genes[-1], ["unit", "members"]] = "complex_7", "ESR1 FOXA1 GATA3"
    links = [(network, gene, 9, near, 3) for network in "abc" for gene in genes[:6] for near in genes[:6]]
    terms = [(label, gene, 3, 9, 1e-5, 1e-4, ";".join(genes), 0.25) for label in folds[0] for gene in genes]
    term_columns = ["class", "term", "overlap", "term_size", "p_value", "fdr", "genes", "null_share"]
    checks = {"rank_correlation": 0.8, "top_overlap": 0.6, "deleted_genes": 5, "fall_top": 0.2, "fall_random": 0.01}
    each = {
        "importance": ranked,
        "explanation_checks": pd.DataFrame([checks]),
        "neighbourhoods": pd.DataFrame(links, columns=["network", "gene", "degree", "neighbour", "neighbour_rank"]),
        "enrichment": pd.DataFrame(terms, columns=term_columns).assign(library="hallmark", linked=3, expected=0.5),
        "evidence": pd.DataFrame({"top": [10, 20], "share": [0.5, 0.4], "expected_share": 0.1, "fdr": 0.2}),
    }
    tables = {key: pd.concat([tagged(table, model=model) for model in models[:4]]) for key, table in each.items()}
    weights = [(fold, member, label, random.random()) for fold in "01" for member in "abc" for label in classes]
    fusion = pd.DataFrame(weights, columns=["fold", "member", "class", "weight"]).assign(model=models[0])
    return tables | {"fusion_weights": fusion}


def null_fits(model, random):
    priors = [("real", 0), ("RC MLP-M", 0), *(("random complexes", replicate) for replicate in range(19))]
    fits = pd.DataFrame([(*prior, fold) for prior in priors for fold in "012"], columns=["prior", "replicate", "fold"])
    scores = 0.7 + 0.2 * (fits["prior"] == "real") + random.normal(0, 0.01, len(fits))
    metrics = ["accuracy", "balanced_accuracy", "macro_auc", "weighted_auc"]
    return fits.assign(model=model, test_share=0.2, **dict.fromkeys(metrics, scores))


def write(folder, tasks, tables=None, **about):
    for name in TABLES:
        parts = [source[name] for source in (*(task.tables for task in tasks), tables or {}) if name in source]
        filled = [part for part in parts if len(part)]
        write_parquet(pd.concat(filled) if filled else pd.DataFrame(), folder / f"{name}.parquet")
    for number, task in enumerate(tasks):
        write_parquet(task.predictions, folder / f"calls{number}", **({"target": task.target} if task.target else {}))
        write_parquet(task.sheet, folder / f"sheet{number}", samples=list(task.sheet.index))
    defaults = {"study": "test", "seed": 0, "preset": None, "simulated": False, "data_note": None}
    write_report(
        {name: folder / f"{name}.parquet" for name in TABLES},
        {task.entry["name"]: folder / f"calls{number}" for number, task in enumerate(tasks)},
        {task.entry["name"]: folder / f"sheet{number}" for number, task in enumerate(tasks)},
        [task.entry for task in tasks],
        defaults | {"verdict": {"nulls": 19, "metric": "macro_auc"}} | about,
        folder / "report.html",
        folder / ".charts",
    )
    return (folder / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def task():
    return make_task


@pytest.fixture
def report(tmp_path):
    return lambda *tasks, **about: write(tmp_path, tasks, **about)
