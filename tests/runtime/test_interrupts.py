"""Ctrl-C, which a terminal sends to every process of the command."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.workflow.running import ONCOPRIOR, attempt


def default_signals():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("forks", [True, False])
def test_a_run_ends_with_one_line_and_takes_its_jobs_along(long_run, forks):
    job = long_run.start(forks=forks)
    pythons = [parent for parent in job.parents() if parent.cmdline() == job.cmdline()]
    assert bool(pythons) == (forks and sys.platform == "linux"), "a fork descends from a copy of itself"
    os.killpg(long_run.process.pid, signal.SIGINT)
    assert long_run.process.wait(60) != 0
    *before, last = (long_run.folder / "console").read_text().splitlines()
    assert last.startswith("Interrupted. Finished jobs are kept")
    assert all(line.endswith("jobs to run.") for line in before), before
    with suppress(psutil.NoSuchProcess):
        assert job.status() == psutil.STATUS_ZOMBIE


def test_while_snakemake_is_loading(tmp_path):
    with subprocess.Popen(
        [*ONCOPRIOR, "demo"], cwd=tmp_path, text=True, stderr=subprocess.PIPE, preexec_fn=default_signals
    ) as process:
        while "snakemake" not in psutil.Process(process.pid).cmdline():
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        (line,) = process.stderr.read().splitlines()
    assert line.startswith("Interrupted.")
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    "work",
    [
        "interrupt()",
        "ctypes.CFUNCTYPE(None)(interrupt)()",  # as in numba's compiler
        "try: interrupt()\n    except BaseException: raise ImportError('numpy failed to import')",
    ],
)
def test_in_any_other_command(tmp_path, work):
    code = (
        "import ctypes, signal; from oncoprior.cli import main\n"
        "def interrupt(): signal.raise_signal(signal.SIGINT)\n"
        f"def app():\n    {work}\n    print('went on')\n"
        "main.app = app; main.main()"
    )
    status, printed = attempt(tmp_path, sys.executable, "-c", code, preexec_fn=default_signals)
    assert status != 0
    assert printed == "Interrupted.\n"
