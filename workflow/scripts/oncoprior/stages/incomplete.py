"""Gathers what a failed run did finish. `runtime/incomplete.py` starts this, and sends the jobs on standard input."""

import json
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from oncoprior.report.blocks import Gaps
from oncoprior.stages.enrich import enrich_task
from oncoprior.stages.evaluate import evaluate_task
from oncoprior.stages.report import write_report
from oncoprior.stages.summary import gather
from oncoprior.storage import read_parquet

Arguments = dict[str, Any]


def gather_finished(
    jobs: list[tuple[str, Arguments, str | None]], missing: list[str], causes: list[str], note: str
) -> None:
    """Each job is its kind, its arguments, and the cause if it ran and failed. The last is the report."""
    gaps = Gaps(missing, causes)
    Path(note).parent.mkdir(parents=True, exist_ok=True)
    Path(note).write_text("\n".join(["This study is incomplete.", *missing, *causes, ""]), encoding="utf-8")
    for kind, arguments, cause in jobs:
        arguments.pop("stage", None)
        with _attempt():
            if kind == "evaluate":
                _evaluate(arguments)
            elif kind == "enrich":
                _enrich(arguments, cause or "")
            elif kind == "summary":
                _summarise(arguments)
            else:
                _report(arguments, gaps)
    if not Path((report := jobs[-1][1])["page"]).exists():
        gaps.missing.append("This page lacks every result, as they could not be drawn; see logs/incomplete.txt.")
        write_report([], [], [], [], report["about"], report["page"], report["charts"], gaps)


@contextmanager
def _attempt() -> Iterator[None]:
    """Whatever fails here is already listed as missing, and must not stop the rest."""
    try:
        yield
    except Exception:
        traceback.print_exc()


def _whole(files: list[str]) -> list[str]:
    """Those that exist on every fold: a score from some folds cannot stand beside one from all."""
    series = {file: re.sub(r"/fold_\d+/", "/", file) for file in files}
    broken = {name for file, name in series.items() if not Path(file).exists()}
    return [file for file in files if series[file] not in broken]


def _existing(job: Arguments, but: set[str]) -> Arguments:
    return {key: _whole(files) for key, files in job.items() if isinstance(files, list) and key not in but}


def _evaluate(job: Arguments) -> None:
    if folds := _whole(job["folds"]):
        models = [model for model in job["models"] if any(Path(file).parents[1].name == model for file in folds)]
        job.update(folds=folds, models=models)
        evaluate_task(**job)


def _enrich(job: Arguments, cause: str) -> None:
    """Leave out the models that were not explained, and the libraries and services that are dead."""
    job |= _existing(job, but={"with_complexes"})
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
    inputs = _existing(job, but={"tables", "listings"})
    if not Path(job.get("gene_names", "")).exists():
        inputs["known_complexes"] = []
    gather(**job | inputs)


def _report(job: Arguments, gaps: Gaps) -> None:
    kept: Arguments = {"tasks": [], "predictions": [], "sheets": []}
    for task, calls, sheet in zip(job["tasks"], job["predictions"], job["sheets"], strict=True):
        if Path(calls).exists():
            scored = set(read_parquet(calls)["model"])
            kept["tasks"].append(
                task | {"models": {key: task["models"][key] for key in task["models"] if key in scored}}
            )
            kept["predictions"].append(calls)
            kept["sheets"].append(sheet)
    write_report(**job | kept, gaps=gaps)


if __name__ == "__main__":
    gather_finished(**json.load(sys.stdin))
