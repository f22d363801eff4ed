"""What a run sets up in Snakemake's own process.

This leans on Snakemake's undocumented parts: its rate limiter, its planned jobs and its use of `sys.executable`.
pyproject.toml bounds its version for that reason.
"""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

from snakemake.settings.types import DeploymentMethod
from snakemake.shell import shell

from oncoprior.config import ROOT
from oncoprior.errors import InputError
from oncoprior.runtime.failures import PREFIX
from oncoprior.runtime.fingerprints import SCRIPTS
from oncoprior.runtime.forks import allow_forks
from oncoprior.runtime.gpus import require_cuda, require_driver
from oncoprior.runtime.interrupts import end_jobs_on_interrupt, end_on_interrupt
from oncoprior.runtime.locks import claim_folder
from oncoprior.runtime.memory import cap_mb, respect_cap
from oncoprior.runtime.resources import JobResources

PYTHON = sys.executable


def is_standalone(workflow: Any) -> bool:
    """False as a module, when the working directory and its config.yaml belong to another workflow."""
    return Path(workflow.basedir).resolve() in (ROOT, ROOT / "workflow")


def before_planning(workflow: Any) -> None:
    # Snakemake puts the interpreter's path into shell commands without quotes. A plain path stays as it is.
    sys.executable = shlex.quote(PYTHON)
    # The package beside the scripts, whose code the rules fingerprint, goes before any installed one.
    paths = [str(SCRIPTS), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, dict.fromkeys(paths)))
    if is_standalone(workflow) and workflow.is_main_process:
        end_on_interrupt("Interrupted. Finished jobs are kept; the same command continues the run.")
        respect_cap()
        claim_folder()


def before_jobs(workflow: Any, resources: JobResources) -> None:
    """Only for a run on this machine: a cluster's login node needs no GPU, and its jobs are the executor's."""
    if not (workflow.local_exec and is_standalone(workflow)):
        return
    # A job that is still starting would answer Ctrl-C with a traceback, so jobs ignore it and are ended from here.
    shell.prefix("set -euo pipefail; trap '' INT; ")
    end_jobs_on_interrupt()
    try:
        _check_gpu(workflow, resources)
        if DeploymentMethod.CONDA not in workflow.deployment_settings.deployment_method:
            resources.study.check_estimators()
    except InputError as error:
        sys.exit(f"{PREFIX}{error}")
    # A fork also holds the libraries of earlier jobs, which count against a cap.
    if resources.study.config["forks"] and not cap_mb():
        allow_forks()
    # The limit on submissions leaves a timer running for every finished job, which slows a long run more and more.
    workflow.scheduler.job_rate_limiter = None


def _check_gpu(workflow: Any, resources: JobResources) -> None:
    planned = workflow.dag.needrun_jobs()
    if any("jobs_per_gpu" in job.rule.resources and resources.gpus(job.wildcards) for job in planned):
        if DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method:
            require_driver()  # The jobs' torch is not this interpreter's.
        else:
            require_cuda(PYTHON)
