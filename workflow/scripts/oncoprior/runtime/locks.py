"""Lifts the directory lock that a killed Snakemake leaves behind, once its jobs have gone too.

Runs and jobs hold file locks, which the system frees however a process ends. Some network file systems lock within one
machine only, so Snakemake's locks that another machine left are kept.
"""

import fcntl
import os
import socket
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from oncoprior.errors import InputError

PATIENCE_SECONDS = 5.0

_STATE = Path(".snakemake")
# Holds the machine's name, and a token that changes whenever a run finds itself alone.
_MARKER = _STATE / "oncoprior.running"
_JOBS = _STATE / "oncoprior.jobs"
_TOKEN = "ONCOPRIOR_RUN"


def claim_folder() -> None:
    """Every run holds a shared lock on the marker, so one that can lock it exclusively is alone."""
    with suppress(OSError):
        _JOBS.mkdir(parents=True, exist_ok=True)
        # Never closed: the lock lasts as long as this process.
        marker = os.open(_MARKER, os.O_RDWR | os.O_CREAT, 0o666)
        with suppress(BlockingIOError):
            fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
            locks = list(_STATE.glob("locks/*"))
            if not locks or _MARKER.read_text().split()[:1] == [socket.gethostname()]:
                # First the token, which turns away a job of the killed run that is only now starting.
                os.pwrite(marker, f"{socket.gethostname()} {uuid.uuid4().hex}".ljust(320).encode(), 0)
                _wait_for_jobs()
                for lock in locks:
                    lock.unlink(missing_ok=True)
        fcntl.flock(marker, fcntl.LOCK_SH)
        os.environ[_TOKEN] = _MARKER.read_text().strip()


@contextmanager
def writing() -> Iterator[None]:
    """Keep later runs out of the folder for as long as this job lives."""
    host = socket.gethostname()
    own = _JOBS / f"{os.getpid()} on {host}"
    with ExitStack() as held:
        with suppress(OSError):
            fcntl.flock(held.enter_context(own.open("w")), fcntl.LOCK_EX)
            held.callback(own.unlink, missing_ok=True)
            token = os.environ.get(_TOKEN, "")
            # Another machine may see an old copy of the marker.
            if token.startswith(f"{host} ") and token != _MARKER.read_text().strip():
                raise SystemExit(1)
        yield


def _wait_for_jobs() -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while alive := [job.name for job in sorted(_JOBS.iterdir()) if _is_alive(job)]:
        if time.monotonic() > deadline:
            raise InputError(
                f"Jobs of a killed run are still writing in {Path.cwd()} (process {', '.join(alive)}); "
                "let them finish or end them, then run the same command again."
            )
        time.sleep(0.1)


def _is_alive(job: Path) -> bool:
    try:
        with job.open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            job.unlink()
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
