"""What happens before and after Snakemake's main process runs a study.

Snakemake's `onstart` comes after it has chosen the jobs, and no handler runs in a dry run, in a run with nothing to do
or in a module. So this wraps `Workflow.execute` and the DAG's check of dates, and `plan` asks the rules for their jobs.
None of these is documented, so pyproject.toml bounds Snakemake's version.
"""

import fcntl
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from snakemake.dag import DAG
from snakemake.exceptions import LockException, WorkflowError
from snakemake.settings.types import DeploymentMethod

from oncoprior.record import settings_digest, signature
from oncoprior.runtime.failures import PREFIX, known_cause
from oncoprior.runtime.freshness import OUTDATED, Freshness
from oncoprior.runtime.incomplete import write_incomplete
from oncoprior.runtime.interrupts import INTERRUPTED
from oncoprior.runtime.plan import Job, Plan
from oncoprior.runtime.scheduler import PYTHON

_supervised: set[tuple[int, str]] = set()


def supervise(workflow: Any, results: str, goals: Sequence[Sequence[str]], links: Mapping[str, str]) -> None:
    """`goals` are the files of each target that ends in a report. Any other result counts as dropped from the study."""
    # A module's Snakefile is read once for each `use rule`.
    if (id(workflow), results) in _supervised:
        return
    _supervised.add((id(workflow), results))
    _accept_any_dates(results)
    if workflow.is_main_process:
        run = _Run(workflow, results, [list(map(str, goal)) for goal in goals], links)
        workflow.execute = partial(run.execute, workflow.execute)


def _accept_any_dates(results: str) -> None:
    """Snakemake fails a job whose input is dated ahead of the clock, as one unzipped from another time zone can be."""
    check = DAG.check_output_mtime

    async def check_others(dag: DAG, job: Any, outputs: Any) -> None:
        if not all(file.startswith(f"{results}/") for file in job.output):
            await check(dag, job, outputs)

    DAG.check_output_mtime = check_others


@dataclass
class _Run:
    workflow: Any
    results: str
    goals: list[list[str]]
    links: Mapping[str, str]

    def execute(self, execute: Callable[..., Any], executor_plugin: Any, **options: Any) -> Any:
        run = partial(execute, executor_plugin=executor_plugin, **options)
        mode, wanted = executor_plugin.common_settings, self._wanted()
        if mode.dryrun_exec and not Path(self.results).exists():
            return run()
        # A workflow that uses this one as a module has rules of its own, whose files are not the study's.
        rules = [rule for rule in self.workflow.rules if all(map(self._is_result, [*rule.output, *rule.log]))]
        plan = Plan(rules, [*(file for goal in self.goals for file in goal), *wanted])
        fresh = Freshness(self.results, plan, self.links)
        if mode.dryrun_exec:
            self._preview(fresh, plan.behind(wanted))
            return run()
        with self._alone():
            fresh.record.configs = self._configs()
            self._settle(fresh, set(plan.jobs) if mode.touch_exec else set())
            fresh.mend_dates()
            fresh.record.save_hashes()
            return self._run(run, fresh, wanted)

    def _run(self, run: Callable[[], Any], fresh: Freshness, wanted: list[str]) -> Any:
        started, before = time.time(), {job: signature(job.outputs[0]) for job in fresh.plan.jobs}
        try:
            outcome = run()
        except WorkflowError:
            if not INTERRUPTED.is_set():
                self._review(fresh, before)
                if self.workflow.scheduler and self.workflow.scheduler.failed:
                    goals = [goal for goal in self.goals if goal[0] in wanted]
                    write_incomplete(fresh, goals, started, self._python())
            raise
        if (edited := self._review(fresh, before)) and not all(map(os.path.exists, wanted)):
            changed = self.links.get(edited[0], edited[0])
            sys.exit(f"{PREFIX}{changed} changed while the study ran; run the same command again.")
        return outcome

    def _review(self, fresh: Freshness, before: Mapping[Job, object]) -> list[str]:
        """Record what the run fetched and wrote. Returns the user's files that changed meanwhile."""
        plan, record = fresh.plan, fresh.record
        own = [file for file in fresh.sources if file not in plan.maker or plan.maker[file].rule == "link"]
        edited = [file for file in own if record.source_sha256(self.links.get(file, file)) != fresh.sources[file]]
        written = {job for job in plan.jobs if signature(job.outputs[0]) != before[job]}
        if written or edited:
            # Nobody knows whether these jobs read an edited file before its change, or after.
            unsure = {job for job in written if edited and not plan.behind(job.outputs).isdisjoint(edited)}
            record.keys |= {file: fresh.unknown for job in unsure for file in job.outputs}
            self._settle(fresh, written - unsure)
        return edited

    def _settle(self, fresh: Freshness, trusted: set[Job]) -> None:
        try:
            fresh.judge(trusted)
            fresh.record.sources = {file: fresh.sources_behind(file) for goal in self.goals for file in goal}
            left, returned = len(fresh.leaving), len(fresh.returning)
            fresh.move()
        except OSError as error:
            sys.exit(f"{PREFIX}{known_cause(error, 'The run')}")
        if left:
            _say(f"Moved {left} files that are not current to {self.results}/{OUTDATED}.")
        if returned:
            _say(f"Took {returned} files that are current again from {self.results}/{OUTDATED}.")

    def _preview(self, fresh: Freshness, needed: set[str]) -> None:
        """Show the jobs of a real run, without moving a file."""
        fresh.judge()
        fresh.mend_dates()
        fresh.record.save_hashes()
        settings, outdated = self.workflow.dag_settings, fresh.leaving.keys() & needed
        self.workflow.dag_settings = replace(settings, forcerun={*settings.forcerun, *outdated})
        if back := fresh.returning.keys() & needed:
            _say(f"A run would take {len(back)} files from {self.results}/{OUTDATED}, and skip their jobs below.")

    def _wanted(self) -> list[str]:
        """The study's files among the command's targets and their inputs."""
        files = []
        for target in self.workflow.dag_settings.targets or filter(None, [self.workflow.default_target]):
            if not self.workflow.is_rule(target):
                files.append(os.path.relpath(target))
            elif not (rule := self.workflow.get_rule(target)).has_wildcards():
                files += [str(file) for file in [*rule.output, *rule.input] if not callable(file)]
        return list(filter(self._is_result, files))

    def _is_result(self, file: str) -> bool:
        return str(file).startswith(f"{self.results}/")

    def _configs(self) -> dict[str, str | None]:
        """By their paths from the study's folder if they lie in it, so that a copy of it checks its own."""
        paths = [Path(file).absolute() for file in ["config.yaml", *self.workflow.configfiles]]
        inside = [path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path for path in paths]
        return {str(path): settings_digest(path) for path in inside}

    def _python(self) -> str:
        """With conda, Snakemake's own interpreter may lack the libraries."""
        jobs = [job for job in self.workflow.dag.jobs if any(file.endswith("report.html") for file in job.output)]
        uses_conda = DeploymentMethod.CONDA in self.workflow.deployment_settings.deployment_method
        return f"{jobs[0].conda_env.address}/bin/python" if jobs and uses_conda else PYTHON

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """No file may move under another run. Snakemake takes its lock only later, and leaves it if it is killed."""
        for lock in Path(".snakemake/locks").glob("*.output.lock"):
            with suppress(FileNotFoundError):
                if any(map(self._is_result, lock.read_text().splitlines())):
                    raise LockException
        Path(self.results).mkdir(parents=True, exist_ok=True)
        with Path(self.results, ".lock").open("a") as lock_file:
            try:
                fcntl.flock(lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise LockException from None
            except OSError:  # Some network file systems have no locks.
                pass
            yield


def _say(line: str) -> None:
    print(line, file=sys.stderr)
