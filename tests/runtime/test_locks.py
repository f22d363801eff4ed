"""A killed run's lock stays for as long as its jobs do."""

import os
import subprocess
import sys

import pytest

from tests.workflow.running import ONCOPRIOR, attempt, run

CLAIM = "from oncoprior.runtime.locks import *; claim_folder(); print(os.environ['ONCOPRIOR_RUN'], flush=True)"


@pytest.mark.skipif(sys.platform != "linux", reason="forks are for Linux")
def test_a_second_run_starts_only_when_the_killed_runs_fork_has_gone(long_run):
    job = long_run.start()
    long_run.process.kill()
    long_run.process.wait()
    status, printed = attempt(long_run.folder, *ONCOPRIOR, "run", "downloads")
    (line,) = printed.splitlines()
    assert status != 0
    assert "still writing" in line
    assert f"process {job.pid} " in line
    assert list(long_run.folder.glob(".snakemake/locks/*"))
    job.terminate()
    assert "Finished" in run(long_run.folder, *ONCOPRIOR, "run", "downloads")


def test_a_dead_runs_lock_is_lifted_and_a_live_ones_is_kept(tmp_path):
    lock = tmp_path / ".snakemake/locks/0.output.lock"
    command = [sys.executable, "-c", CLAIM + "; input()"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as live:
        live.stdout.readline()
        lock.parent.mkdir()
        lock.touch()
        run(tmp_path, sys.executable, "-c", CLAIM)
        assert lock.exists()
        live.kill()
    run(tmp_path, sys.executable, "-c", CLAIM)
    assert not lock.exists()


def test_a_killed_runs_job_that_starts_after_the_next_run_writes_nothing(tmp_path):
    job = [sys.executable, "-c", "from oncoprior.runtime.locks import *\nwith writing(): print('wrote')"]
    tokens = [run(tmp_path, sys.executable, "-c", CLAIM).strip() for _ in range(2)]
    endings = [attempt(tmp_path, *job, env=os.environ | {"ONCOPRIOR_RUN": token}) for token in tokens]
    assert endings == [(1, ""), (0, "wrote\n")]
