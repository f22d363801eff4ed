"""A short config for a user's own cohort."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from oncoprior.cohort.kinds import KINDS, table_kind
from oncoprior.cohort.labels import class_names, column, time_to_event
from oncoprior.cohort.own_folds import OwnFolds
from oncoprior.cohort.samples import read_samples
from oncoprior.cohort.selection import select
from oncoprior.config import Config, lookup, resolve
from oncoprior.errors import InputError
from oncoprior.sources.workbook import split_sheet
from oncoprior.study.study import Study
from oncoprior.study.table_checks import kind_of_file

File = str | os.PathLike[str]
# One value for every table of genes, or a value by table.
ByTable = File | Mapping[str, File] | None

_HEADER = "# Only what differs from oncoprior's defaults. Its docs/configuration.md explains every key.\n"


def init_study(
    folder: File,
    tables: Mapping[str, File],
    samples: File | Sequence[File],
    label: str,
    network: File | None = None,
    gene_names: File | None = None,
    gene_sets: File | None = None,
    group: str | None = None,
    drop: list[str] | None = None,
    survival: tuple[str, str] | None = None,
    id_column: str | None = None,
    *,
    where: Mapping[str, Any] | None = None,
    folds: str | None = None,
    barcodes: str | None = None,
    kind: Mapping[str, str] | None = None,
    columns: Mapping[str, str | list[str]] | None = None,
    genes: ByTable = None,
    probes: ByTable = None,
    orientation: ByTable = None,
    scale: ByTable = None,
    ids: ByTable = None,
) -> Path:
    """Write `folder/config.yaml`. Each argument is the option of `oncoprior init` that docs/own-data.md describes.

    `survival` is a time column and an event column, and `where` has a value, or a list of them, for each column.
    """
    target = Path(folder, "config.yaml")
    if target.exists():
        raise InputError(f"{target} exists already; edit it, or choose another folder.")
    name = _as_name(label, "task")
    if name in resolve({}, Path(folder))["tasks"]:
        # It would inherit the settings of the built-in task of that name.
        name = f"own_{name}"
    reading = _given(columns=columns, genes=genes, probes=probes, orientation=orientation, scale=scale, ids=ids)
    entries = _table_entries(tables, kind or {}, reading)
    for entry in entries.values():
        if Path(folder).resolve().is_relative_to(Path(entry["source"]).resolve()):
            raise InputError(f"The study would lie inside its table {entry['source']}; choose a folder outside it.")
    sheets = list(map(_absolute, [samples] if isinstance(samples, str | os.PathLike) else samples))
    cohort = {"samples": sheets, "tables": entries} | _given(id_column=id_column, barcodes=barcodes)
    task: Config = {"cohort": "own", "label": label} | _given(group=group, drop=drop, folds=folds)
    task |= _given(where=dict(where or {}))

    # A slip in a column's name is caught now, while the command can still be repeated.
    sheet, _ = read_samples(sheets, id_column, barcodes or "auto")
    class_names(column(sheet, label), drop or ())
    select(sheet, sheet.index, where or {})
    if group:
        column(sheet, group)
    if folds:
        task["splits"] = {"folds": len(OwnFolds.read(sheet, folds, where or {}).tested)}
    if survival:
        time_to_event(sheet, *survival)
        cohort["survival"] = dict(zip(("time", "event"), survival, strict=True))

    config: Config = {"study": _as_name(Path(folder).resolve().name, "study"), "run": [name]}
    config |= {"cohorts": {"own": cohort}, "tasks": {name: task}}
    has_genes = table_kind(next(iter(entries.values()))["kind"]).has_genes
    if network:
        config["networks"] = {"own": {"sources": [_absolute(network)]} | ({} if has_genes else {"genes": False})}
        config["models"] = {"x2graph_own": {"type": "x2graph", "network": "own"}}
        config["complexes"] = {"dpclus": {"network": "own"}}
    task |= _models(has_genes, bool(network))
    if gene_names:
        config["gene_names"] = _absolute(gene_names)
    if gene_sets:
        if not has_genes:
            raise InputError("gene_sets has no effect unless the first table is of genes; leave it out.")
        config |= {"sources": {"gene_sets": _absolute(gene_sets)}, "enrichment": {"libraries": ["gene_sets"]}}
    Study(resolve(config, Path(folder)))
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(
        _HEADER + yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None), "utf-8"
    )
    return target


def _table_entries(tables: Mapping[str, File], kinds: Mapping[str, str], reading: Config) -> dict[str, Config]:
    if not tables:
        raise InputError("No table was given; name at least one.")
    entries: dict[str, Config] = {name: {"source": _absolute(path)} for name, path in tables.items()}
    for name, kind in kinds.items():
        lookup(entries, name, "table for kind:")["kind"] = lookup(KINDS, kind, f"kind of table {name}:").name
    for name, entry in entries.items():
        entry["kind"] = entry.get("kind") or kind_of_file(name, Path(entry["source"]))
    of_genes = [name for name, entry in entries.items() if table_kind(entry["kind"]).has_genes]
    for key, given in reading.items():
        # Tables share their genes, but seldom a platform or a unit.
        if not isinstance(given, Mapping) and key in ("probes", "scale") and len(of_genes) > 1:
            raise InputError(f"There are several tables of genes; say which {key} is for, as in {of_genes[0]}={given}.")
        for name, value in (given if isinstance(given, Mapping) else dict.fromkeys(of_genes or tables, given)).items():
            lookup(entries, name, f"table for {key}:")[key] = _absolute(value) if key in ("genes", "probes") else value
    for name, entry in entries.items():
        # Only among genes are the sheet's fields told from the measurements.
        sharing = [other for other in entries if other != name and entries[other]["source"] == entry["source"]]
        if "columns" not in entry and (rivals := [other for other in sharing if other in of_genes]):
            raise InputError(
                f"Tables {name!r} and {rivals[0]!r} are one file; give each its columns, as in --columns {name}=GLOB."
            )
    return entries


def _models(has_genes: bool, own_network: bool) -> Config:
    """A task's lists of models, where the defaults do not suit its table or network."""
    priors = ["x2graph_own"] if own_network else []
    if not has_genes:
        return {
            "models": ["ensemble", *priors, "logistic", "xgboost"],
            "explain": ["ensemble", *priors],
            "nulls": priors,
        }
    if not own_network:
        return {}
    first = ["ensemble", *priors, "gincco_dpclus"]
    return {"models": [*first, "logistic", "xgboost"], "explain": [*first, "xgboost"]}


def _given(**options: Any) -> Config:
    return {key: value for key, value in options.items() if value}


def _absolute(path: File) -> str:
    if not split_sheet(path)[0].exists():
        raise InputError(f"The file {path} does not exist; check the path.")
    return str(Path(path).absolute())


def _as_name(text: str, fallback: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_").lower()[:60] or fallback
