"""Runs one stage as a job: its threads, its log, and its one-line errors."""

import os
import sys
import traceback
from importlib import import_module
from pathlib import Path
from typing import Any

from oncoprior.errors import InputError
from oncoprior.study.failures import PREFIX


def run_job(arguments: dict[str, Any], log: str, threads: int) -> None:
    """Call the function that `arguments["stage"]` names with the other arguments."""
    for library in ("OMP", "MKL", "OPENBLAS", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = str(threads)
    module, function = arguments.pop("stage").partition("@")[0].rsplit(".", 1)
    try:
        getattr(import_module(f"oncoprior.stages.{module}"), function)(**arguments)
    except (InputError, OSError) as error:
        Path(log).write_text(f"{PREFIX}{error}\n")
        sys.exit(f"{PREFIX}{error}")
    except Exception:
        Path(log).write_text(traceback.format_exc())
        raise
    Path(log).write_text(f"{module}.{function} finished.\n")
