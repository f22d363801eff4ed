import os
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from tests.workflow.running import ONCOPRIOR, copy_checkout, small_study, write_config

# Stands in for a long job: it says which process it is, and writes until it is told to stop.
_LONG_JOB = """

def {name}(**_):
    import os, pathlib, time
    pathlib.Path("pid.part").write_text(str(os.getpid()))
    os.rename("pid.part", "pid")
    while not os.path.exists("stop"):
        time.sleep(0.02)
"""


class LongRun:
    """A run, in a process group of its own as in a terminal, whose first job goes on and on."""

    def __init__(self, folder):
        self.folder, self.process = folder / "study", None
        checkout = copy_checkout(folder / "checkout")
        stage = checkout / "workflow/scripts/oncoprior/stages/simulate.py"
        name = stage.read_text().partition("def ")[2].partition("(")[0]
        stage.write_text(stage.read_text() + _LONG_JOB.format(name=name))
        self.command = [*ONCOPRIOR, "run", "downloads", "--cores", "1", "--snakefile", checkout / "Snakefile"]

    def start(self, **settings):
        """The process that does the job's work."""
        write_config(self.folder, small_study(**settings))
        with (self.folder / "console").open("w") as console:
            self.process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                stdout=console,
                stderr=console,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        while not (self.folder / "pid").exists():
            assert self.process.poll() is None, (self.folder / "console").read_text()
            time.sleep(0.02)
        return psutil.Process(int((self.folder / "pid").read_text()))


@pytest.fixture
def long_run(tmp_path):
    run = LongRun(tmp_path)
    yield run
    with suppress(ProcessLookupError):
        os.killpg(run.process.pid, signal.SIGKILL)
    run.process.wait()
