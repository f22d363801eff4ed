"""Runs the jobs of the target `prepare` in this process and in a scratch folder, which leaves the study as it is."""

import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from oncoprior.config import ROOT
from oncoprior.runtime.home import package_environment
from oncoprior.runtime.job import run_script
from oncoprior.runtime.links import sheet_suffix
from oncoprior.runtime.plan import Job, Plan
from oncoprior.sources.workbook import split_sheet


@dataclass
class Rehearsal:
    folder: Path
    scratch: Path
    planner: subprocess.Popen[bytes]

    @cached_property
    def _planned(self) -> tuple[list[Job], dict[str, str]]:
        answer, errors = self.planner.communicate()
        if self.planner.returncode:
            raise RuntimeError(f"Snakemake could not read the rules:\n{errors.decode()}")
        return pickle.loads(answer)

    @property
    def jobs(self) -> list[Job]:
        """Each after those that it needs. Jobs without inputs fetch or simulate the sources, and are left out."""
        return [job for job in self._planned[0] if job.inputs]

    @cached_property
    def _places(self) -> dict[str, str]:
        links = self._planned[1]
        sources = {file: str(self.folder / links.get(file, file)) for job in self.jobs for file in job.inputs}
        sources |= {link: sources[link] + sheet_suffix(link) for link in links.keys() & sources.keys()}
        return sources | {file: str(self.scratch / file) for job in self.jobs for file in job.outputs}

    def arguments(self, job: Job) -> dict[str, Any]:
        """The job's arguments, with each file where it lies now."""
        return {name: self._place(value) for name, value in job.arguments.items()}

    def absent(self, job: Job) -> set[str]:
        """The names of those inputs that are not at hand."""
        files = {file for file in job.inputs if not split_sheet(self._places[file])[0].exists()}
        listed = {name: value if isinstance(value, list) else [value] for name, value in job.arguments.items()}
        return {name for name, values in listed.items() if any(file in values for file in files)}

    def run(self, job: Job, **changes: Any) -> None:
        run_script(job.script, self.arguments(job) | changes)

    def _place(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._place, value))
        return self._places.get(value, value) if isinstance(value, str) else value


@contextmanager
def rehearse(folder: Path) -> Iterator[Rehearsal]:
    """Snakemake reads the rules in a process of its own, while the caller loads its libraries."""
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with (
        tempfile.TemporaryDirectory(prefix="oncoprior-") as scratch,
        subprocess.Popen(command, cwd=folder, env=package_environment(), stdout=pipe, stderr=pipe) as planner,
    ):
        try:
            yield Rehearsal(folder, Path(scratch), planner)
        finally:
            planner.kill()


def _plan() -> tuple[list[Job], dict[str, str]]:
    from snakemake.api import SnakemakeApi
    from snakemake.settings.types import OutputSettings, ResourceSettings, WorkflowSettings
    from snakemake_interface_executor_plugins.settings import ExecMode

    # Only a main process claims the folder, and only a real run opens a log in it.
    with SnakemakeApi(OutputSettings(dryrun=True)) as api:
        settings = WorkflowSettings(exec_mode=ExecMode.SUBPROCESS)
        workflow = api.workflow(ResourceSettings(cores=1), None, None, settings, snakefile=ROOT / "Snakefile")._workflow
        plan = Plan(workflow.rules, map(str, workflow.get_rule("prepare").input))
        return plan.jobs, workflow.globals["linked_files"]()


if __name__ == "__main__":
    pickle.dump(_plan(), sys.stdout.buffer)
