"""After jobs have failed: the tables and a report from what exists, which the next run replaces.

Snakemake runs no job that lacks an input. So the jobs that only gather results are called here, outside of it, with
the inputs that exist.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from oncoprior.runtime.failures import PREFIX
from oncoprior.runtime.freshness import Freshness
from oncoprior.runtime.home import package_environment
from oncoprior.runtime.plan import Job

_GATHERING = ("evaluate", "enrich", "summary", "report")
_LOSSES = {
    "train": "scores",
    "fuse": "scores",
    "score_controls": "test of the prior",
    "explain": "explanations",
    "enrich": "enrichment and disease evidence, in whole or in part",
    "final_model": "model for new patients",
    "score_external": "external validation",
    "provenance": "provenance",
}


def write_incomplete(fresh: Freshness, goals: list[list[str]], started: float, python: str) -> None:
    """Each goal's first file is its report."""
    logs = fresh.results / "logs"
    # Before any stand-in is written, since goals share jobs.
    for goal, unfinished in [(goal, _unfinished(fresh, goal)) for goal in goals]:
        if not unfinished:
            continue
        report, note = fresh.plan.maker[goal[0]], str(Path(goal[0]).with_name("INCOMPLETE.txt"))
        gathering = [job for job in unfinished if job.rule in _GATHERING and job is not report] + [report]
        causes = {job: cause for job in unfinished if (cause := _cause(Path(job.logs[0]), started))}
        request = {
            "jobs": [(job.rule, job.arguments, causes.get(job)) for job in gathering],
            "missing": _losses(unfinished),
            "causes": _by_cause(
                {" ".join([job.rule, *job.wildcards.values()]).strip(): cause for job, cause in causes.items()}
            ),
            "note": note,
        }
        try:
            fresh.reserve([note, *(file for job in gathering for file in job.outputs)])
            command = [python, "-P", "-m", "oncoprior.stages.incomplete"]
            with (logs / "incomplete.txt").open("w") as log:
                subprocess.run(
                    command, input=json.dumps(request, default=str).encode(), stderr=log, env=package_environment()
                )
        except OSError:  # The disk is full, for example, which the failed jobs have said.
            continue
        if Path(goal[0]).exists():
            print(
                f"The study is incomplete. {Path(goal[0]).absolute()} shows what did finish. Mend the cause and run "
                "the same command again; finished jobs are kept.",
                file=sys.stderr,
            )


def _unfinished(fresh: Freshness, goal: list[str]) -> list[Job]:
    needed, jobs = set(goal), []
    for job in reversed(fresh.plan.jobs):
        if any(file in needed and not Path(file).exists() for file in job.outputs):
            jobs.append(job)
            needed.update(job.inputs)
    return jobs[::-1]


def _cause(log: Path, started: float) -> str | None:
    """None for a job that did not start."""
    if not log.exists() or log.stat().st_mtime < started - 1:
        return None
    text = log.read_text(encoding="utf-8", errors="replace")
    said = re.findall(f"(?m)^{PREFIX}(.*)", text)
    return said[-1] if said else "The job was stopped before it could say why."


def _by_cause(causes: dict[str, str]) -> list[str]:
    jobs = defaultdict(list)
    for job, cause in causes.items():
        jobs[cause].append(job)
    return [f"{held[0]}{f' and {len(held) - 1} more' if held[1:] else ''}: {cause}" for cause, held in jobs.items()]


def _losses(jobs: list[Job]) -> list[str]:
    models: dict[tuple[str, str], dict[Any, None]] = defaultdict(dict)
    for job in jobs:
        # The fit on all patients has no score; it is missed as the task's model.
        if job.rule in _LOSSES and job.wildcards.get("fold") != "final":
            owner = job.wildcards.get("task") or job.wildcards.get("name") or "The study"
            models[owner, _LOSSES[job.rule]][job.wildcards.get("model")] = None
    parts = defaultdict(list)
    for (owner, loss), held in models.items():
        parts[owner].append(f"the {loss}" + ("" if None in held else f" of {', '.join(held)}"))
    return [f"{owner} lacks {'; '.join(losses)}." for owner, losses in parts.items()]
