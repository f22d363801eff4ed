"""A task's final model, packed for `oncoprior predict`."""

from importlib.metadata import version
from typing import Any

import pandas as pd

from oncoprior import __version__
from oncoprior.cohort.columns import columns_by_table
from oncoprior.cohort.splits import FINAL
from oncoprior.models.ensemble.model import Ensemble
from oncoprior.models.stacking import fit_stacker
from oncoprior.predict.input_checks import describe
from oncoprior.stages.fitted import read_fitted
from oncoprior.stages.gene_names import load_names
from oncoprior.stages.task_data import TaskData
from oncoprior.storage import read_details


def package_model(
    splits: str,
    tables: list[str],
    models: dict[str, str],
    about: dict[str, Any],
    target: str,
    weights: str | None = None,
    gene_names: str | None = None,
) -> None:
    model, data = read_fitted(list(models), list(models.values()), weights, TaskData.load(splits, tables))
    table, labels, validation, _ = data.fitting_rows(FINAL)
    # The ensemble calibrates itself, and has seen the validation rows.
    is_ensemble, calibration = isinstance(model, Ensemble), None
    if not is_ensemble:
        truth = pd.Index(model.classes_).get_indexer(labels[validation])
        probabilities = model.predict_proba(table[validation], check_coverage=False)
        calibration = [part.tolist() for part in fit_stacker(probabilities[None], truth)]

    described, origins = {}, {}
    for (name, columns), path in zip(columns_by_table(model.features_, data.kinds).items(), tables, strict=False):
        details = read_details(path)
        origins[name] = details["origin"]
        own = table[list(columns)].rename(columns=columns).dropna(how="all")
        described[name] = describe(own, details["kind"], labels) | {"inferred": details["inferred"]}
    genes = {gene for entry in described.values() for gene in entry["features"]}
    versions = {"oncoprior": __version__} | {package: version(package) for package in ("numpy", "scikit-learn")}
    provenance = about | {"inputs": origins, "patients": labels.value_counts().to_dict(), "versions": versions}
    model.save(
        target,
        tables=described,
        optional_tables=is_ensemble,
        gene_names=load_names(gene_names).subset(genes).to_json(),
        calibration=calibration,
        own_calls=True,
        provenance=provenance,
    )
