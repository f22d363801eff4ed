"""Lifts the directory lock that a killed Snakemake leaves behind."""

import fcntl
import os
import socket
from contextlib import suppress
from pathlib import Path


def clear_stale_locks(state: Path) -> None:
    """Every run holds a shared file lock until its process ends, so one that can lock exclusively is alone.

    Some network file systems lock within one machine only, so locks that another machine left are kept.
    """
    with suppress(OSError):
        state.mkdir(exist_ok=True)
        # Never closed: the lock lasts as long as this process.
        marker = os.open(state / "oncoprior.running", os.O_RDWR | os.O_CREAT, 0o666)
        host, locks = socket.gethostname().encode().ljust(256), list(state.glob("locks/*"))
        with suppress(BlockingIOError):
            fcntl.flock(marker, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if not locks or os.read(marker, len(host)) == host:
                for lock in locks:
                    lock.unlink(missing_ok=True)
                os.pwrite(marker, host, 0)
        fcntl.flock(marker, fcntl.LOCK_SH)
