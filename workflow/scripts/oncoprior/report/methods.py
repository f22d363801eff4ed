"""How the results were made, for a paper's methods section."""

import platform
from collections.abc import Iterator
from importlib.metadata import packages_distributions, version
from typing import Any

import numpy as np
import pandas as pd

from oncoprior import __version__
from oncoprior.cohort.targets.outcome import Outcome
from oncoprior.models.specs import model_spec
from oncoprior.report.blocks import Block, Paragraph, Table
from oncoprior.report.reporting import Reporting
from oncoprior.report.results import Tables, TaskResults
from oncoprior.report.wording import listed, title

_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "statsmodels", "torch", "torch_geometric", "xgboost", "numba")


def describe_task(task: TaskResults) -> str:
    folds = task.splits["folds"]
    scheme = f"{folds}-fold cross-validation" if task.splits["scheme"] == "kfold" else f"{folds} repeated 80:20 splits"
    if task.folds:
        scheme = f"the {folds} folds" if folds > 1 else "the single test set"
        scheme += f" that the sheet's column {task.folds} gives"
    chosen = [f"{name} is {' or '.join(map(str, np.ravel(values)))}" for name, values in (task.where or {}).items()]
    cohort = f"{task.cohort}, where {listed(chosen)}," if chosen else task.cohort
    tables = listed(f"{name} ({kind.words})" for name, kind in zip(task.tables, task.kinds, strict=True))
    groups = task.once_each.get("group")
    if groups is not None and not groups.is_unique:
        scheme += ", with the samples of one group, and any duplicates, kept in one fold"
    return (
        f"Predicts {task.label} in cohort {cohort} from {tables}. Models are ranked by {title(task.metric)}, "
        f"over {scheme}. The model saved for new samples is {task.final_model}."
    )


def method_blocks(tasks: list[TaskResults], tables: Tables, about: dict[str, Any]) -> Iterator[Block]:
    yield Paragraph(" ".join(filter(None, _sentences(tasks, tables, about))))
    yield from (Paragraph(Reporting.of(target).metric_meanings) for target in _targets(tasks))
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


def _targets(tasks: list[TaskResults]) -> list[str]:
    return list(dict.fromkeys(task.target for task in tasks))


def _describe(entry: dict[str, Any]) -> str:
    spec = model_spec(entry["type"])
    prior = entry[spec.prior] if spec.prior else []
    words = spec.description.format(prior=listed([prior] if isinstance(prior, str) else prior))
    settings = ", ".join(f"{key}: {value}" for key, value in entry.get("settings", {}).items())
    return f"{words} ({settings})" if settings else words


def _attributions(tasks: list[TaskResults]) -> list[str]:
    """The methods behind the models that were explained."""
    found = {}
    for task in tasks:
        for model in dict.fromkeys(task.rows("importance").get("model", [])):
            for part in task.models.get(model, {}).get("members", [model]):
                if part in task.models and (method := task.spec(part).attribution):
                    found[method] = True
    return list(found) or ["each model's own method"]


def _sentences(tasks: list[TaskResults], tables: Tables, about: dict[str, Any]) -> Iterator[str]:
    preset = f"the preset {about['preset']}" if about["preset"] else "no preset"
    yield f"The study ran with oncoprior {__version__}, seed {about['seed']} and {preset}."
    own = [Reporting.of(target) for target in _targets(tasks)]
    strata = " or ".join(Outcome.of(target).stratum.noun for target in _targets(tasks))
    drawn = f"Splits were stratified by {strata}"
    if given := [task.name for task in tasks if task.folds]:
        drawn = f"{drawn}, or in {listed(given)} taken" if len(given) < len(tasks) else "Splits were taken"
        drawn += " from the sample sheet,"
    yield (
        f"{drawn} and shared by all models. Scaling, tuning, early stopping, fusion and "
        "calibration saw training and validation samples only; every score is from test samples."
    )
    yield from (each.fitting for each in own)
    for task in tasks:
        if searched := [f"{name} ({count})" for name, entry in task.models.items() if (count := entry.get("trials"))]:
            yield f"In {task.name}, trials of random search, scored on validation samples, tuned {listed(searched)}."
    if any(task.has_folds for task in tasks):
        yield (
            "Intervals and paired tests take their variance from the patients, each counted once however often tested, "
            "with as much again for the training samples that folds share."
        )
    if single := [task.name for task in tasks if not task.has_folds]:
        yield (
            f"With the single test set of {listed(single)}, intervals, paired tests and verdicts take their variance "
            "from its patients, and so describe the fitted models, not those that other training samples would give."
        )
    yield from (each.interval_floor for each in own)
    yield (
        "Models were ruled out as the best by a model confidence set (Hansen, Lunde and Nason). The best model is "
        "picked on the same test samples, so its score is optimistic; the comparison with a guess allows for that."
    )
    if len(tables["verdicts"]):
        metrics = listed(map(title, tables["verdicts"]["metric"].unique()))
        tests = dict.fromkeys(
            "correlated t-test (Nadeau and Bengio)" if task.has_folds else "paired t-test" for task in tasks
        )
        yield (
            f"A prior was compared with {about['verdict']['nulls']} null priors by "
            f"{metrics}. It is said to help or hurt only when the 95% interval, which "
            "covers test samples and nulls, leaves out zero and the one-sided p of its rank among them is at most "
            f"0.05. The comparison with no prior at all is a two-sided {' or '.join(tests)}. Verdicts are "
            "not adjusted for their number."
        )
        judged = [task.spec(model) for task in tasks for model in task.rows("verdicts")["model"]]
        for spec in {spec.name: spec for spec in judged if spec.slow_nulls}.values():
            shorter = listed(f"{key} {value}" for key, value in about["verdict"][spec.name].items())
            yield f"For that, {spec.class_name} was refitted on real and null networks alike, with {shorter}."
    if len(tables["importance"]):
        yield (
            "Importance is the mean absolute attribution over test samples, as a share within each test set, "
            f"from {listed(_attributions(tasks))}."
        )
    if len(tables["enrichment"]):
        yield (
            "Enrichment counted only top genes that follow the labels, by Westfall and Young's maximum test on "
            "shuffled labels. A term had to beat both Fisher's exact test and null lists that keep the model's "
            "complexes and degrees, at Benjamini and Hochberg's false discovery rate."
        )
        if any(kind.along_genome for task in tasks for kind in task.kinds):
            yield "With copy number, the exact test counted runs of adjacent cytobands in place of genes."
        if any(kind.has_burden for task in tasks for kind in task.kinds):
            yield (
                "With mutations, labels were shuffled among tumours of like burden, and null lists were matched on "
                "how often each gene is mutated, which allows for long genes."
            )
