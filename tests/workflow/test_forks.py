"""Jobs that run as forks, under a stand-in for Snakemake."""

import fcntl
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks are for Linux")

WORKFLOW = (
    "import os; from oncoprior.runtime.forks import *; allow_forks(); "
    "print(os.environ['ONCOPRIOR_FORKS'], flush=True); input()"
)
JOB = "import functools as f, sys; from oncoprior.runtime.forks import *; run_in_fork(f.partial(exec, sys.argv[1], {}))"


@contextmanager
def started(code, *arguments, **environment):
    command, pipes = [sys.executable, "-c", code, *arguments], dict.fromkeys(["stdin", "stdout", "stderr"], -1)
    with subprocess.Popen(command, env=os.environ | environment, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def workflow(tmp_path_factory):
    with started(WORKFLOW, TMPDIR=str(tmp_path_factory.mktemp("t"))) as process:
        process.jobs = {"ONCOPRIOR_FORKS": process.stdout.readline().strip()}
        yield process


def test_later_jobs_find_earlier_imports_and_only_their_own_state(workflow):
    work = (
        "import os, sys; print('oncoprior.errors' in sys.modules, hasattr(sys, 'mark'), os.environ.get('OWN')); "
        "sys.mark = 1; import oncoprior.errors"
    )
    with started(JOB, work, **workflow.jobs, OWN="first") as first:
        assert first.wait() == 0
        with started(JOB, work, **workflow.jobs) as second:
            assert second.wait() == 0
        workflow.kill()
        # Forks write where the first job did, and that stream ends only when their parent has gone too.
        assert first.stdout.read().splitlines() == ["False False first", "True False None"]


@pytest.mark.parametrize(
    ("work", "said"), [("import sys; sys.exit('Error: no')", "Error: no\n"), ("import os; os.kill(os.getpid(), 9)", "")]
)
def test_a_failed_or_killed_fork_fails_its_job(workflow, work, said):
    with started(JOB, work, **workflow.jobs) as job:
        assert job.wait() == 1
        workflow.kill()
        assert job.stderr.read() == said


def test_killing_a_job_kills_its_fork(workflow, tmp_path):
    lock = tmp_path / "lock"
    work = (
        f"import fcntl, time; file = open({str(lock)!r}, 'w'); fcntl.flock(file, fcntl.LOCK_EX); "
        "print(flush=True); time.sleep(60); file.write('outlived'); file.flush()"
    )
    with started(JOB, work, **workflow.jobs) as job:
        job.stdout.readline()
        job.send_signal(signal.SIGKILL)
        with lock.open() as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            assert file.read() == ""


def test_a_job_that_cannot_reach_its_workflow_runs_by_itself(tmp_path):
    with started(JOB, "import os; print(os.getpid())", ONCOPRIOR_FORKS=str(tmp_path)) as job:
        assert int(job.stdout.read()) == job.pid
