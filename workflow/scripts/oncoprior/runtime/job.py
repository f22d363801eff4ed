"""Runs one stage as a job: its threads, its GPU, its log, and its one-line errors."""

import json
import os
import platform
import sys
import time
import traceback
from contextlib import nullcontext, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn

from oncoprior.runtime.failures import PREFIX, RUNNING, known_cause
from oncoprior.runtime.forks import run_in_fork
from oncoprior.runtime.gpus import gpu_slot
from oncoprior.runtime.home import do_without_home
from oncoprior.runtime.locks import writing
from oncoprior.runtime.memory import peak_mb, reserve_blas_buffers, respect_cap


def run_job(rule: str, arguments: dict[str, Any], log: Path, threads: int, jobs_per_gpu: int = 0) -> None:
    """Call the function that `arguments["stage"]` names with the other arguments. The log ends as a JSON record."""
    for library in ("OMP", "MKL", "OPENBLAS", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = str(threads)
    os.environ.setdefault("TQDM_DELAY", "5")  # Only slow steps draw a bar.
    if not jobs_per_gpu:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    work = partial(_run_stage, rule, arguments, log, threads, jobs_per_gpu)
    # Neither CUDA nor a pool of threads survives a fork.
    if threads > 1 or jobs_per_gpu:
        work()
    else:
        run_in_fork(work)


@writing()
def _run_stage(rule: str, arguments: dict[str, Any], log: Path, threads: int, jobs_per_gpu: int) -> None:
    stage = arguments.pop("stage")
    module, function = stage.partition("@")[0].rsplit(".", 1)
    started = time.perf_counter()
    try:
        log.write_text(RUNNING)
        do_without_home()
        respect_cap()
        reserve_blas_buffers()
        with gpu_slot(jobs_per_gpu) if jobs_per_gpu else nullcontext("cpu") as device:
            getattr(import_module(f"oncoprior.stages.{module}"), function)(**arguments)
        record = {
            "rule": rule,
            "stage": stage,
            "seconds": round(time.perf_counter() - started, 2),
            "cpu_seconds": round(time.process_time(), 2),
            "peak_mb": peak_mb(),
            "threads": threads,
            "device": device,
            "packages": _loaded_versions(),
        }
        log.write_text(json.dumps(record) + "\n")
    except Exception as error:
        if cause := known_cause(error, f"The job {rule}"):
            _fail(log, cause)
        cause = f"{type(error).__name__}: {' '.join(str(error).split())}"
        _fail(log, f"{rule} stopped on {cause}; the traceback is in {log}.", traceback.format_exc())


def _fail(log: Path, message: str, details: str = "") -> NoReturn:
    with suppress(OSError):
        log.write_text(f"{details}{PREFIX}{message}\n", encoding="utf-8")
    sys.exit(f"{PREFIX}{message}")


def _loaded_versions() -> dict[str, str]:
    """Those of the libraries in this job's process, whichever environment it ran in."""
    names = {name for name in list(sys.modules) if "." not in name and name[0] != "_"} - sys.stdlib_module_names
    versions = {name: getattr(sys.modules[name], "__dict__", {}).get("__version__") for name in sorted(names)}
    return {"python": platform.python_version()} | {name: str(found) for name, found in versions.items() if found}
