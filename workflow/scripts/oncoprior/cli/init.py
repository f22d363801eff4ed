"""A short config for a user's own cohort."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from oncoprior.audit import READ_AS
from oncoprior.cohort.kinds import KINDS, table_kind
from oncoprior.cohort.labels import class_names, column, time_to_event
from oncoprior.cohort.own_folds import OwnFolds
from oncoprior.cohort.samples import read_samples
from oncoprior.cohort.selection import select
from oncoprior.cohort.table_options import options_by_table
from oncoprior.config import Config, lookup, resolve
from oncoprior.errors import InputError
from oncoprior.sources.text import sheet_names
from oncoprior.sources.workbook import split_sheet
from oncoprior.study.study import Study
from oncoprior.study.table_checks import kind_of_file, sheet_options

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
    columns: str | list[str] | Mapping[str, str | list[str]] | None = None,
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
    if survival:
        cohort["survival"] = dict(zip(("time", "event"), survival, strict=True))

    _check_columns(cohort, task)

    config: Config = {"study": _as_name(Path(folder).resolve().name, "study"), "run": [name]}
    config |= {"cohorts": {"own": cohort}, "tasks": {name: task}}
    has_genes = table_kind(next(iter(entries.values()))["kind"]).has_genes
    if network:
        config["networks"] = {"own": {"sources": [_absolute(network)]} | ({} if has_genes else {"genes": False})}
        config["models"] = {"x2graph_own": {"type": "x2graph", "network": "own"}}
        config["complexes"] = {"dpclus": {"network": "own"}}
    _choose_models(config, task, has_genes)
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


def _check_columns(cohort: Config, task: Config) -> None:
    """A slip in a column's name is caught now, while the command can still be repeated. The folds are counted."""
    sheet, steps = read_samples(cohort["samples"], **sheet_options(cohort, [task]))
    where = task.get("where", {})
    try:
        class_names(column(sheet, task["label"]), task.get("drop", ()))
        select(sheet, sheet.index, where)
        if "group" in task:
            column(sheet, task["group"])
        if "folds" in task:
            task["splits"] = {"folds": len(OwnFolds.read(sheet, task["folds"], where).tested)}
        if "survival" in cohort:
            time_to_event(sheet, **cohort["survival"])
    except InputError as error:
        # The column may well be in another sheet of the workbook.
        chosen = [f"The workbook's sheet is {step.reason}." for step in steps if step.title == f"{READ_AS}: sheet"]
        raise InputError(" ".join([str(error), *chosen])) from None


def _table_entries(tables: Mapping[str, File], kinds: Mapping[str, str], reading: Config) -> dict[str, Config]:
    if not tables:
        raise InputError("No table was given; name at least one.")
    entries: dict[str, Config] = {name: {"source": _absolute(path)} for name, path in tables.items()}
    for name, kind in kinds.items():
        lookup(entries, name, "table for kind:")["kind"] = lookup(KINDS, kind, f"kind of table {name}:").name
    for name, entry in entries.items():
        entry["kind"] = entry.get("kind") or kind_of_file(name, Path(entry["source"]))
    found = {name: table_kind(entry["kind"]) for name, entry in entries.items()}
    for name, options in options_by_table(reading, found).items():
        entries[name] |= options | {key: _absolute(options[key]) for key in ("genes", "probes") if key in options}
    for name, entry in entries.items():
        # Only among genes are the sheet's fields told from the measurements.
        sharing = [other for other in entries if other != name and entries[other]["source"] == entry["source"]]
        if "columns" not in entry and (rivals := [other for other in sharing if found[other].has_genes]):
            raise InputError(
                f"Tables {name!r} and {rivals[0]!r} are one file; give each its columns, as in --columns {name}=GLOB."
            )
    return entries


def _choose_models(config: Config, task: Config, has_genes: bool) -> None:
    """Where the defaults do not suit the table or the network.

    What to explain and test stands under task_defaults, so that the task's models can be cut without an error.
    """
    priors = ["x2graph_own"] if "networks" in config else []
    if not has_genes:
        task["models"] = ["ensemble", *priors, "logistic", "xgboost"]
        config["task_defaults"] = {"explain": ["ensemble", *priors], "nulls": priors}
    elif priors:
        task["models"] = ["ensemble", *priors, "gincco_dpclus", "logistic", "xgboost"]
        config["task_defaults"] = {"explain": ["ensemble", *priors, "gincco_dpclus", "xgboost"]}


def _given(**options: Any) -> Config:
    return {key: value for key, value in options.items() if value}


def _absolute(path: File) -> str:
    file, sheet = split_sheet(path)
    if not file.exists():
        raise InputError(f"The file {path} does not exist; check the path.")
    if sheet:
        sheet_names(path)  # refuses one that the file lacks
    return str(Path(path).absolute())


def _as_name(text: str, fallback: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_").lower()[:60] or fallback
