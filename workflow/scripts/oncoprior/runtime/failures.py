"""One line for each cause of failure. A run repeats its jobs' lines after Snakemake's own long account."""

import errno
import os
import re
import sys
from pathlib import Path

from oncoprior.errors import InputError
from oncoprior.runtime.interrupts import INTERRUPTED
from oncoprior.runtime.memory import cap_mb, ran_out

PREFIX = "Error: "
RUNNING = "Running.\n"


def known_cause(error: Exception, subject: str) -> str | None:
    """The line for a failure of `subject` that the user can mend. None for a bug."""
    if "CUDA" in str(error) and ran_out(error):
        return f"{subject} ran out of GPU memory; lower jobs_per_gpu, or set gpu: false."
    if ran_out(error):
        if cap := cap_mb():
            return f"{subject} ran out of memory under a cap of {cap:,} MB (ulimit -v or -d); raise the cap."
        return f"{subject} ran out of memory; give it more, or run fewer jobs at once."
    if isinstance(error, InputError):
        return str(error)
    # safetensors and SQLite report a full disk in exceptions of their own.
    if re.search(f"{os.strerror(errno.ENOSPC)}|{os.strerror(errno.EDQUOT)}|disk is full", str(error)):
        place = getattr(error, "filename", None) or Path.cwd()
        return f"The disk under {place} is full; free some space and run the same command again."
    return str(error) if isinstance(error, OSError) else None


def print_failures(logs: Path, since: float) -> None:
    if INTERRUPTED.is_set():
        return
    causes = {_cause(log) for log in logs.rglob("*.log") if log.stat().st_mtime >= since}
    for cause in sorted(filter(None, causes)):
        print(cause, file=sys.stderr)


def _cause(log: Path) -> str | None:
    text = log.read_text(encoding="utf-8")
    if text == RUNNING:
        return (
            f"{PREFIX}The job of {log} was killed, most often for lack of memory or time; give it more and run again."
        )
    return next((line for line in reversed(text.splitlines()) if line.startswith(PREFIX)), None)
