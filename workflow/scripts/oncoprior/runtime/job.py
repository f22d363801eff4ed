"""What surrounds a rule's script: its process, its threads, its GPU, its log, and its one-line errors."""

import gc
import json
import os
import platform
import runpy
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from oncoprior.runtime.failures import PREFIX, RUNNING, known_cause
from oncoprior.runtime.forks import run_in_fork
from oncoprior.runtime.gpus import gpu_slot
from oncoprior.runtime.home import do_without_home
from oncoprior.runtime.links import as_named
from oncoprior.runtime.locks import writing
from oncoprior.runtime.memory import peak_mb, reserve_blas_buffers, respect_cap


def start_job(snakemake: Any) -> dict[str, Any]:
    """A script's first call, before any heavy import. Returns the job's arguments.

    The rest of the script runs under the job's log, and where it can in a fork that has its libraries loaded. So the
    script is run a second time, with the arguments in the place of `snakemake`, and the first run ends here.
    """
    if isinstance(snakemake, dict):
        return snakemake
    threads, jobs_per_gpu = snakemake.threads, snakemake.resources.get("jobs_per_gpu", 0)
    for library in ("OMP", "MKL", "OPENBLAS", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = str(threads)
    os.environ.setdefault("TQDM_DELAY", "5")  # Only slow steps draw a bar.
    if not jobs_per_gpu:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    # Sweeping the many objects that torch and pandas create on import would take a third of a short job.
    gc.set_threshold(50_000)
    arguments = arguments_of(snakemake.input, snakemake.output, snakemake.params, as_named)
    script = partial(run_script, str(sys.modules["__main__"].__file__), arguments)
    code, log = snakemake.params.get("code", ""), Path(snakemake.log[0])
    work = partial(_run_stage, snakemake.rule, script, code, log, threads, jobs_per_gpu)
    # Neither CUDA nor a pool of threads survives a fork.
    if threads > 1 or jobs_per_gpu:
        work()
    else:
        run_in_fork(work)
    gc.freeze()
    sys.exit()


def arguments_of(inputs: Any, outputs: Any, params: Any, named: Callable[[str], str] = str) -> dict[str, Any]:
    """A rule's inputs, outputs and params by name, but for the fingerprint `code`.

    Snakemake's inputs are flat lists. Where it matters whose a file is, a param of the same name says so instead.
    """
    files = {
        name: [named(str(path)) for path in paths] if isinstance(paths, list) else named(str(paths))
        for name, paths in [*inputs.items(), *outputs.items()]
    }
    return files | {name: value for name, value in params.items() if name != "code"}


def run_script(script: str, arguments: dict[str, Any]) -> None:
    """Runs the copy that came with this package, since a remote workflow names its scripts by address."""
    from oncoprior.runtime.fingerprints import SCRIPTS

    runpy.run_path(str(SCRIPTS / Path(script).name), {"snakemake": arguments})


@writing()
def _run_stage(rule: str, script: Callable[[], None], code: str, log: Path, threads: int, jobs_per_gpu: int) -> None:
    """The log ends as a JSON record."""
    started = time.perf_counter()
    try:
        log.write_text(RUNNING)
        do_without_home()
        respect_cap()
        reserve_blas_buffers()
        with gpu_slot(jobs_per_gpu) if jobs_per_gpu else nullcontext("cpu") as device:
            script()
        record = {
            "rule": rule,
            "code": code,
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
