"""Ctrl-C ends a command with one line, wherever it arrives."""

import atexit
import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

INTERRUPTED = threading.Event()
STATUS = 128 + signal.SIGINT


def end_on_interrupt(line: str) -> None:
    def say() -> None:
        print(f"\n{line}" if sys.stderr.isatty() else line, file=sys.stderr, flush=True)

    def end_at_once(*_: object) -> NoReturn:
        say()
        os._exit(STATUS)

    def unwind(*_: object) -> NoReturn:
        INTERRUPTED.set()
        # The failures that follow are the interrupt's doing, and an extension module may turn it into another error.
        logging.disable()
        sys.excepthook = lambda *_: None
        # A callback from C swallows exceptions. A second Ctrl-C waits for nothing.
        sys.unraisablehook = end_at_once
        signal.signal(signal.SIGINT, end_at_once)
        atexit.register(say)
        sys.exit(STATUS)

    # A shell starts background commands with the signal ignored.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, unwind)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})


def hold_interrupts() -> None:
    """Keep a Ctrl-C waiting, even across an exec, until `end_on_interrupt` is called."""
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def end_jobs_on_interrupt() -> None:
    """Snakemake would wait for its local jobs, and may still be starting one."""
    import psutil

    def watch() -> None:
        INTERRUPTED.wait()
        while True:
            for job in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    job.kill()
            time.sleep(0.1)

    threading.Thread(target=watch, daemon=True).start()
