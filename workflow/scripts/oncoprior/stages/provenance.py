"""What a study's results rest on: settings, inputs, seeds and packages, and what each job cost."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from oncoprior.record import Record
from oncoprior.sources.formats.files import folder_files
from oncoprior.sources.workbook import split_sheet
from oncoprior.storage import atomic, write_tsv
from oncoprior.study.study import Study


def record_provenance(
    config: dict[str, Any],
    sources: Sequence[str],
    logs: str,
    config_file: str,
    inputs: str,
    seeds: str,
    packages: str,
    jobs: str,
    rules: str,
    **_awaited: Any,
) -> None:
    study, records = Study(config), _job_records(Path(logs))
    with atomic(config_file) as scratch:
        scratch.write_text(yaml.safe_dump(config, sort_keys=False, allow_unicode=True), encoding="utf-8")
    write_tsv(_inputs(study, sources), inputs)
    write_tsv(_seeds(study), seeds)
    used = pd.DataFrame([pair for found in records["packages"] for pair in found.items()], None, ["package", "version"])
    write_tsv(used.groupby(["package", "version"]).size().reset_index(name="jobs"), packages)
    write_tsv(records.drop(columns="packages"), jobs)
    by_rule = records.groupby("rule", as_index=False).agg(
        jobs=("job", "size"),
        seconds=("seconds", "sum"),
        cpu_seconds=("cpu_seconds", "sum"),
        longest_seconds=("seconds", "max"),
        peak_mb=("peak_mb", "max"),
    )
    write_tsv(by_rule.sort_values("seconds", ascending=False), rules)


def _job_records(logs: Path) -> pd.DataFrame:
    texts = {log.relative_to(logs).with_suffix(""): log.read_text("utf-8") for log in sorted(logs.rglob("*.log"))}
    return pd.DataFrame({"job": str(job)} | json.loads(text) for job, text in texts.items() if text.endswith("}\n"))


def _inputs(study: Study, paths: Sequence[str]) -> pd.DataFrame:
    """A source that changes during a run outdates this table too, with all that may have read it."""
    rows, record = [], Record(study.results)
    for reference, path in zip(study.references(), map(Path, paths), strict=True):
        source = study.download(reference)
        release = "local file" if not source else "simulated" if study.config["simulated"] else source.get("release")
        size = sum(file.stat().st_size for file in (folder_files(path) if path.is_dir() else [split_sheet(path)[0]]))
        sha256 = record.source_sha256 if path.is_dir() else record.sha256
        rows.append([reference, release, study.path(reference), size, sha256(study.path(reference))])
    return pd.DataFrame(rows, columns=["source", "release", "path", "bytes", "sha256"])


def _seeds(study: Study) -> pd.DataFrame:
    rows = [
        [task.name, model, study.config["seed"], study.settings(task, model)["seed"]]
        for task in study.run
        for model in task.models
    ]
    return pd.DataFrame(rows, columns=["task", "model", "split_seed", "model_seed"])
