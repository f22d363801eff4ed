"""After a kill or a full disk, the same command finishes with the same predictions."""

import os
import re
import signal
import subprocess
import time

import pytest

from tests.workflow.running import ONCOPRIOR, attempt, copy_checkout, run, small_study, write_config

pytestmark = pytest.mark.slow

STUDY = small_study(["gincco_dpclus"])
STUDY["tasks"]["metabric_pam50"]["splits"] = {"scheme": "repeats", "folds": 2}
COMMAND = [*ONCOPRIOR, "run", "--cores", "1"]


def predictions(folder):
    return (folder / "results/small/tasks/metabric_pam50/predictions.parquet").read_bytes()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = write_config(tmp_path_factory.mktemp("undisturbed"), STUDY).parent
    run(folder, *COMMAND)
    return predictions(folder)


def kill_when(folder, pattern, *arguments):
    """Kill Snakemake and its job as soon as a file appears."""
    with subprocess.Popen([*COMMAND, *arguments], cwd=folder, start_new_session=True) as process:
        while not any(folder.glob(pattern)):
            assert process.poll() is None, f"the run ended without writing {pattern}"
            time.sleep(0.01)
        os.killpg(process.pid, signal.SIGKILL)


def test_kills_at_several_stages(tmp_path, undisturbed):
    write_config(tmp_path, STUDY)
    for moment in ("simulated/*.gz", "logs/table/*/*.log", "tasks/*/models/gincco*/*/*.parquet", "figures/*"):
        kill_when(tmp_path, f"results/small/{moment}")
    run(tmp_path, *COMMAND)
    assert predictions(tmp_path) == undisturbed


def test_training_resumes_from_its_checkpoint(tmp_path, undisturbed):
    # A copy that saves after every epoch stands in for a fit that takes hours.
    checkout = copy_checkout(tmp_path / "checkout")
    loop = checkout / "workflow/scripts/oncoprior/models/training.py"
    code = loop.read_text().replace("progress.load(checkpoint)", "progress.load(checkpoint); print('resumed')")
    loop.write_text(code + "CHECKPOINT_SECONDS = 0\n")
    folder, flags = write_config(tmp_path / "study", STUDY).parent, ["--snakefile", checkout / "Snakefile"]
    kill_when(folder, "results/small/tasks/*/models/gincco*/*/unfinished/*/checkpoint*", *flags)
    assert "resumed" in run(folder, *COMMAND, *flags)
    assert predictions(folder) == undisturbed


def test_a_disk_that_fills_at_several_stages(tmp_path, undisturbed):
    assert os.geteuid() == 0, "mounting a small disk needs root"
    run(None, "mount", "-t", "tmpfs", "-o", "size=1m", "none", tmp_path)
    try:
        write_config(tmp_path, STUDY)
        for failures, kilobytes in enumerate(range(3400, 30_000, 300)):  # noqa: B007
            run(None, "mount", "-o", f"remount,size={kilobytes}k", tmp_path)
            status, printed = attempt(tmp_path, *COMMAND)
            print(kilobytes, printed.splitlines()[-1])
            if status == 0:
                break
            assert re.search("is full|No space left", printed.splitlines()[-1]), printed
        assert failures >= 3
        assert predictions(tmp_path) == undisturbed
    finally:
        run(None, "umount", tmp_path)
