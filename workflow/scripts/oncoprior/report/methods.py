"""How the results were made, for a paper's methods section."""

import platform
from collections.abc import Iterator
from importlib.metadata import packages_distributions, version
from typing import Any

import pandas as pd

from oncoprior import __version__
from oncoprior.report.blocks import Block, Paragraph, Table
from oncoprior.report.results import Tables, TaskResults
from oncoprior.report.wording import METRICS, listed

_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "statsmodels", "torch", "torch_geometric", "xgboost", "numba")
_MODELS = {
    "x2graph": "X2Graph: a graph neural network on each sample's genes, linked by {prior}",
    "gincco": "GINCCo: a neural network whose first layer joins genes into the complexes of {prior}",
    "graphreg": "a neural network that draws together the first-layer weights of neighbours in {prior}",
    "fusion": "a weighted combination of {prior}, fitted on validation samples",
    "ensemble": "a calibrated combination of logistic regressions and boosted trees",
    "logistic": "logistic regression",
    "lasso": "a linear model that keeps few features",
    "ridge": "a linear model that shrinks all its weights",
    "svm": "a support vector machine",
    "xgboost": "boosted decision trees",
    "mlp": "a fully connected neural network",
    "tabpfn": "TabPFN: a pretrained model for small tables",
    "majority": "always calls the largest class",
}
_ATTRIBUTIONS = {
    "x2graph": "GNNExplainer for X2Graph",
    "gincco": "Integrated Gradients for GINCCo",
    "mlp": "Integrated Gradients for the MLP",
    "graphreg": "Integrated Gradients for GraphReg",
    "xgboost": "TreeSHAP for XGBoost",
    "ensemble": "TreeSHAP and weight times value for the ensemble",
    **dict.fromkeys(["logistic", "lasso", "ridge"], "weight times value for linear models"),
}
_METRIC_MEANINGS = (
    "Accuracy is the share of right calls. Balanced accuracy averages that share over classes, so that small classes "
    "count as much as large ones. AUC is the chance that a sample of a class gets a higher probability of it than a "
    "sample of another class: 0.5 is a guess. F1 joins precision and recall. Kappa is agreement beyond chance. "
    "“Macro” averages over classes equally, and “weighted” by their sizes. Calibration error is the mean gap between "
    "the top probability and the share of such calls that are right, in 15 bins; its noise floor is the gap that "
    "chance alone leaves."
)


def describe_task(task: TaskResults) -> str:
    folds = task.splits["folds"]
    scheme = f"{folds}-fold cross-validation" if task.splits["scheme"] == "kfold" else f"{folds} repeated 80:20 splits"
    tables = listed(f"{name} ({kind.replace('_', ' ')})" for name, kind in task.tables.items())
    groups = task.once_each.get("group")
    if groups is not None and not groups.is_unique:
        scheme += ", with the samples of one group, and any duplicates, kept in one fold"
    return (
        f"Predicts {task.label} in cohort {task.cohort} from {tables}. Models are ranked by {METRICS[task.metric]}, "
        f"over {scheme}. The model saved for new samples is {task.final_model}."
    )


def method_blocks(tasks: list[TaskResults], tables: Tables, about: dict[str, Any]) -> Iterator[Block]:
    yield Paragraph(" ".join(_sentences(tasks, tables, about)))
    yield Paragraph(_METRIC_MEANINGS)
    models = {name: entry for task in tasks for name, entry in task.models.items()}
    cells = pd.DataFrame([(name, _describe(entry)) for name, entry in models.items()], columns=["Model", "What it is"])
    yield Table("", "", cells, (0, 1))
    # A module's distribution may have another name, such as xgboost-cpu.
    installed = packages_distributions()
    versions = [f"{name} {version(name)}" for module in _LIBRARIES for name in installed.get(module, [])[:1]]
    yield Paragraph(f"Versions: oncoprior {__version__}, Python {platform.python_version()}, {listed(versions)}.")
    yield Paragraph(
        "X2Graph is from Bui et al., “X2Graph for Cancer Subtyping Prediction on Biological Tabular Data”. "
        "GINCCo is from Scherer et al., Bioinformatics 38(5), 2022, doi:10.1093/bioinformatics/btab830."
    )


def _describe(entry: dict[str, Any]) -> str:
    prior = entry.get("network") or entry.get("complexes") or entry.get("members") or []
    words = _MODELS.get(entry["type"], entry["type"]).format(prior=listed([prior] if isinstance(prior, str) else prior))
    settings = ", ".join(f"{key}: {value}" for key, value in entry.get("settings", {}).items())
    return f"{words} ({settings})" if settings else words


def _attributions(tasks: list[TaskResults]) -> list[str]:
    """The methods behind the models that were explained."""
    found = {}
    for task in tasks:
        for model in dict.fromkeys(task.rows("importance").get("model", [])):
            for part in task.models.get(model, {}).get("members", [model]):
                if (kind := task.models.get(part, {}).get("type")) in _ATTRIBUTIONS:
                    found[_ATTRIBUTIONS[kind]] = True
    return list(found) or ["each model's own method"]


def _sentences(tasks: list[TaskResults], tables: Tables, about: dict[str, Any]) -> Iterator[str]:
    preset = f"the preset {about['preset']}" if about["preset"] else "no preset"
    yield f"The study ran with oncoprior {__version__}, seed {about['seed']} and {preset}."
    yield (
        "Splits were stratified by class and shared by all models. Scaling, tuning, early stopping, fusion and "
        "calibration saw training and validation samples only; every score is from test samples."
    )
    yield (
        "A task's models weighed classes alike unless set otherwise: equally where balanced accuracy ranks them, and "
        "else by class size to the power of -0.6. The ensemble is calibrated instead."
    )
    for task in tasks:
        if searched := [f"{name} ({count})" for name, entry in task.models.items() if (count := entry.get("trials"))]:
            yield f"In {task.name}, trials of random search, scored on validation samples, tuned {listed(searched)}."
    yield (
        "Intervals and paired tests take their variance from the patients, each counted once however often tested, "
        "with as much again for the training samples that folds share. They are no narrower than the number of "
        "patients in the smallest class allows. Models were ruled out as the best by a model confidence set (Hansen, "
        "Lunde and Nason). The best model is picked on the same folds, so its score is optimistic; the comparison "
        "with a guess allows for that."
    )
    if len(tables["verdicts"]):
        yield (
            f"A prior was compared with {about['verdict']['nulls']} null priors by "
            f"{METRICS[about['verdict']['metric']]}. It is said to help or hurt only when the 95% interval, which "
            "covers folds and nulls, leaves out zero and the one-sided p of its rank among them is at most 0.05. "
            "The comparison with no prior at all is a two-sided correlated t-test (Nadeau and Bengio). Verdicts are "
            "not adjusted for their number."
        )
        graph_models = {name for task in tasks for name, entry in task.models.items() if entry["type"] == "x2graph"}
        if graph_models & set(tables["verdicts"]["model"]):
            shorter = listed(f"{key} {value}" for key, value in about["verdict"]["x2graph"].items())
            yield f"For that, X2Graph was refitted on real and null networks alike, with {shorter}."
    if len(tables["importance"]):
        yield (
            "Importance is the mean absolute attribution over test samples, as a share within each fold, "
            f"from {listed(_attributions(tasks))}."
        )
    if len(tables["enrichment"]):
        yield (
            "Enrichment counted only top genes that follow the labels, by Westfall and Young's maximum test on "
            "shuffled labels. A term had to beat both Fisher's exact test and null lists that keep the model's "
            "complexes and degrees, at Benjamini and Hochberg's false discovery rate."
        )
        if any("copy_number" in task.tables.values() for task in tasks):
            yield "With copy number, the exact test counted runs of adjacent cytobands in place of genes."
