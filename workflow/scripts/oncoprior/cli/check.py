"""An audit of a study's inputs, by the study's own preparation jobs. It trains, keeps and downloads nothing."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from oncoprior.audit import Step, audit_table, stored_steps
from oncoprior.config import resolve
from oncoprior.errors import InputError
from oncoprior.runtime.plan import Job
from oncoprior.runtime.rehearsal import Rehearsal, rehearse
from oncoprior.study.study import Study, Task

if TYPE_CHECKING:
    import pandas as pd

# By rule, the heading of its steps.
_SUBJECTS = {
    "sample_sheet": "sheet of {cohort}",
    "table": "table {table} of {cohort}",
    "splits": "task {task}",
    "intersect": "network {network} on table {table} of {cohort}",
}


def check_study(folder: str | PathLike[str]) -> "pd.DataFrame":
    """What each step keeps and why, for the study in `folder`. Anything that would stop a run raises InputError."""
    return audit_table(audit_sections(Path(folder)))


def read_study(folder: Path) -> Study:
    return Study(resolve({}, folder), folder)


def audit_sections(folder: Path) -> Iterator[tuple[str, list[Step]]]:
    """Each sheet, table, task and network in turn, so that a caller can show one while the next is read."""
    if not (folder / "config.yaml").is_file():
        raise InputError(f"{folder / 'config.yaml'} does not exist; write one with oncoprior init.")
    with rehearse(folder) as rehearsal:
        # These take as long to load as the rules do.
        from oncoprior.stages import cohorts, tasks  # noqa: F401
        from oncoprior.storage import read_details

        study = read_study(folder)
        study.check_estimators()
        references = study.references()
        if absent := [reference for reference in references if not (folder / study.path(reference)).exists()]:
            reason = f"a run fetches {', '.join(absent)}; what needs them is not checked"
            yield "downloads", [Step("at hand", "files", len(references), len(references) - len(absent), reason)]
        for job in rehearsal.jobs:
            if _run_if_possible(rehearsal, job) and job.rule in _SUBJECTS:
                files = rehearsal.arguments(job)
                steps = stored_steps(read_details(files["target"]))
                if job.rule == "splits":
                    steps += _check_task(study, study.tasks[job.wildcards["task"]], files["sheet"], files["target"])
                yield _SUBJECTS[job.rule].format(**job.wildcards), steps


def _run_if_possible(rehearsal: Rehearsal, job: Job) -> bool:
    """Until the gene names are downloaded, tables and tasks are checked with their genes as they are written."""
    absent = rehearsal.absent(job)
    changes: dict[str, Any] = dict.fromkeys(absent)
    if absent - ({"gene_names"} if job.rule in ("table", "splits") else set()):
        return False
    if absent and job.rule == "splits":
        changes |= {"exclusion_file": None, "options": job.arguments["options"] | {"exclude_genes": []}}
    rehearsal.run(job, **changes)
    return True


def _check_task(study: Study, task: Task, sheet: str, splits: str) -> Iterator[Step]:
    """What would stop a job after the preparation: the survival columns, and the models' settings."""
    from oncoprior.cohort.labels import time_to_event
    from oncoprior.storage import read_by_sample

    if survival := study.cohort(task.cohort).get("survival"):
        known = time_to_event(read_by_sample(sheet), **survival).loc[read_by_sample(splits).index]
        yield Step("survival", "samples", len(known), len(known.dropna()), "have a time and an event")
    for model in task.models:
        # Only where there is something to check, since a model's module may take seconds to import.
        entry = study.model(model)
        if entry.keys() & {"settings", "by_kind"} or entry["type"] in study.config["settings"]:
            from oncoprior.models.registry import make_model

            make_model(entry["type"], **study.settings(task, model))
