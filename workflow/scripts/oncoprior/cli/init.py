"""A short config for a user's own cohort."""

import os
import re
from pathlib import Path
from typing import Any

import yaml

from oncoprior.cohort.kinds import guess_kind
from oncoprior.cohort.labels import class_names, column, time_to_event
from oncoprior.cohort.samples import read_samples
from oncoprior.config import resolve
from oncoprior.errors import InputError
from oncoprior.study.study import Study

File = str | os.PathLike[str]

_HEADER = "# Only what differs from oncoprior's defaults. Its docs/configuration.md explains every key.\n"


def init_study(
    folder: File,
    tables: dict[str, File],
    samples: File,
    label: str,
    network: File | None = None,
    gene_names: File | None = None,
    gene_sets: File | None = None,
    group: str | None = None,
    drop: list[str] | None = None,
    survival: tuple[str, str] | None = None,
    id_column: str | None = None,
) -> Path:
    """Write `folder/config.yaml`. A table named cnv or cna is copy number; clinical or features, not genes.

    `survival` is a time column and an event column.
    """
    target = Path(folder, "config.yaml")
    if target.exists():
        raise InputError(f"{target} exists already; edit it, or choose another folder.")
    kinds = {name: guess_kind(name) for name in tables}
    has_genes, name = next(iter(kinds.values())).has_genes, _as_name(label, "task")
    if name in resolve({}, Path(folder))["tasks"]:
        # It would inherit the settings of the built-in task of that name.
        name = f"own_{name}"
    # A slip in a column's name is caught now, while the command can still be repeated.
    sheet, _ = read_samples([_absolute(samples)], id_column)
    class_names(column(sheet, label), drop or ())
    if group:
        column(sheet, group)
    task: dict[str, Any] = {"cohort": "own", "label": label}
    task |= {key: value for key, value in {"group": group, "drop": drop}.items() if value}
    entries = {table: {"source": _absolute(path), "kind": kinds[table].name} for table, path in tables.items()}
    config: dict[str, Any] = {
        "study": _as_name(Path(folder).resolve().name, "study"),
        "run": [name],
        "cohorts": {"own": {"samples": [_absolute(samples)], "tables": entries}},
        "tasks": {name: task},
    }
    if id_column:
        config["cohorts"]["own"]["id_column"] = id_column
    if survival:
        time_to_event(sheet, *survival)
        config["cohorts"]["own"]["survival"] = dict(zip(("time", "event"), survival, strict=True))
    if network:
        config["networks"] = {"own": {"sources": [_absolute(network)]} | ({} if has_genes else {"genes": False})}
        config["models"] = {"x2graph_own": {"type": "x2graph", "network": "own"}}
        config["complexes"] = {"dpclus": {"network": "own"}}
    if not has_genes:
        priors = ["x2graph_own"] if network else []
        task |= {
            "models": ["ensemble", *priors, "logistic", "xgboost"],
            "explain": ["ensemble", *priors],
            "nulls": priors,
        }
    elif network:
        task["models"] = ["ensemble", "x2graph_own", "gincco_dpclus", "logistic", "xgboost"]
        task["explain"] = ["ensemble", "x2graph_own", "gincco_dpclus", "xgboost"]
    if gene_names:
        config["gene_names"] = _absolute(gene_names)
    if gene_sets:
        config |= {"sources": {"gene_sets": _absolute(gene_sets)}, "enrichment": {"libraries": ["gene_sets"]}}
    Study(resolve(config, Path(folder)))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(
        _HEADER + yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None), "utf-8"
    )
    return target


def _absolute(path: File) -> str:
    if not Path(path).is_file():
        raise InputError(f"The file {path} does not exist; check the path.")
    return str(Path(path).absolute())


def _as_name(text: str, fallback: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_").lower()[:60] or fallback
