"""Gathers what a failed run did finish."""

import json
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from oncoprior.report.blocks import Gaps
from oncoprior.report.results import where
from oncoprior.stages.enrich import enrich_task
from oncoprior.stages.evaluate import evaluate_task
from oncoprior.stages.report import write_report
from oncoprior.stages.summary import gather_tables
from oncoprior.storage import read_parquet

Arguments = dict[str, Any]


def gather_finished(
    jobs: list[tuple[str, Arguments, str | None]], missing: list[str], causes: list[str], note: str
) -> None:
    """Each job is its rule, its arguments, and the cause if it ran and failed. The last is the report."""
    gaps = Gaps(missing, causes)
    Path(note).parent.mkdir(parents=True, exist_ok=True)
    Path(note).write_text("\n".join(["This study is incomplete.", *missing, *causes, ""]), encoding="utf-8")
    for rule, arguments, cause in jobs:
        with _attempt():
            if rule == "evaluate":
                _evaluate(arguments)
            elif rule == "enrich":
                _enrich(arguments, cause or "")
            elif rule == "summary":
                _summarise(arguments)
            else:
                _report(arguments, gaps)
    if not Path((report := jobs[-1][1])["page"]).exists():
        gaps.missing.append("This page lacks every result, as they could not be drawn; see logs/incomplete.txt.")
        write_report({}, {}, {}, [], report["about"], report["page"], report["charts"], gaps)


@contextmanager
def _attempt() -> Iterator[None]:
    """Whatever fails here is already listed as missing, and must not stop the rest."""
    try:
        yield
    except Exception:
        traceback.print_exc()


def _exists(files: Any) -> bool:
    """Whether all the files of one part do: a score from some folds cannot stand beside one from all."""
    if isinstance(files, str):
        return Path(files).exists()
    return all(map(_exists, files.values() if isinstance(files, dict) else files))


def _finished(parts: dict[str, Any]) -> dict[str, Any]:
    return {name: files for name, files in parts.items() if _exists(files)}


def _evaluate(job: Arguments) -> None:
    if folds := _finished(job["folds"]):
        job["folds"] = folds
        evaluate_task(**job)


def _enrich(job: Arguments, cause: str) -> None:
    """Leave out the models that were not explained, and the libraries and services that are dead."""
    job |= {key: _finished(job[key]) for key in ("explanations", "libraries")}
    if not all(Path(job[key]).exists() for key in job.keys() & {"evidence_library", "evidence_file"}):
        job |= {"evidence_library": None, "evidence_file": None, "disease": {}}
    no_enrichr = {"options": job["options"] | {"enrichr": []}}
    no_uniprot = {"disease": {} if "uniprot" in job["disease"] else job["disease"]}
    first = no_enrichr if "Enrichr" in cause else no_uniprot if cause else {}
    for without in (first, no_enrichr | no_uniprot):
        with _attempt():
            enrich_task(**job | without)
            return


def _summarise(job: Arguments) -> None:
    job["parts"] = {table: list(filter(_exists, parts)) for table, parts in job["parts"].items()}
    job["complexes"] = {file: place for file, place in job["complexes"].items() if _exists(file)}
    if not _exists([job[key] for key in job.keys() & {"known_complexes", "gene_names"}]):
        job["known_complexes"] = None
    job["audited"] = _finished(job["audited"])
    gather_tables(**job)


def _report(job: Arguments, gaps: Gaps) -> None:
    scored = {task: set(read_parquet(calls)["model"]) for task, calls in _finished(job["predictions"]).items()}
    # Null priors are fitted apart, so a model can have a verdict and no score.
    controls = read_parquet(job["tables"]["controls"])
    shown = {task: own.union(where(controls, task=task).get("model", [])) for task, own in scored.items()}
    job["tasks"] = [
        task | {"models": {name: model for name, model in task["models"].items() if name in shown[task["name"]]}}
        for task in job["tasks"]
        if task["name"] in shown
    ]
    write_report(**job, gaps=gaps)


if __name__ == "__main__":
    gather_finished(**json.load(sys.stdin))
