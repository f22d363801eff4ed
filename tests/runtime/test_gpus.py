"""`gpu: true` against a torch that is told what hardware it has."""

import os
import sys
from types import SimpleNamespace

import pytest
import torch

from oncoprior.errors import InputError
from oncoprior.runtime import gpus
from tests.workflow.running import ONCOPRIOR, ROOT, attempt, run, small_study, write_config


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """A working card, until a test takes something away."""
    state = SimpleNamespace(built=True, driver=True, visible=True, kernels=True, current=None)

    def load(name):
        if not state.driver:
            raise OSError(name)

    def ones(size, device):
        if not state.kernels:
            raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nCompile with")
        return torch.zeros(size)

    monkeypatch.setattr(gpus, "ctypes", SimpleNamespace(CDLL=load))
    monkeypatch.setattr(gpus, "private_folder", lambda: tmp_path)
    monkeypatch.setattr(torch, "ones", ones)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: state.built)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: state.built and state.driver and state.visible)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(name="Tesla V100", uuid="a"))
    monkeypatch.setattr(torch.cuda, "set_device", lambda index: setattr(state, "current", index))
    return state


def test_a_working_card_is_used(machine):
    with gpus.gpu_slot(1) as name:
        assert (name, machine.current) == ("Tesla V100", 0)


@pytest.mark.parametrize(
    ("lacking", "cause"),
    [
        ("built", "a build without CUDA"),
        ("driver", "no NVIDIA driver"),
        ("visible", "finds no GPU"),
        ("kernels", "no kernels for the Tesla V100"),
    ],
)
def test_a_job_never_falls_back_to_the_cpu(machine, lacking, cause):
    setattr(machine, lacking, False)
    with pytest.raises(InputError, match=f"^[^\n]*{cause}[^\n]*gpu: false.$"), gpus.gpu_slot(1):
        pass


def test_a_local_run_stops_before_its_first_job_unless_none_needs_a_gpu(tmp_path):
    write_config(tmp_path, small_study(["mlp"], gpu=True))
    status, printed = attempt(tmp_path, *ONCOPRIOR, "run")
    assert status != 0
    assert printed.splitlines()[-1].startswith("Error: The config says gpu: true, but")
    assert not list(tmp_path.glob("results/*/logs/*"))
    run(tmp_path, *ONCOPRIOR, "run", "downloads")


def test_tests_see_no_gpu_on_a_machine_that_has_one(tmp_path):
    (tmp_path / "conftest.py").write_bytes((ROOT / "tests/conftest.py").read_bytes())
    (tmp_path / "test_it.py").write_text(
        "import os, pytest\n@pytest.mark.gpu\ndef test_it(): print('sees', [os.environ['CUDA_VISIBLE_DEVICES']])"
    )
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": "0", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert "sees ['']" in run(tmp_path, sys.executable, "-m", "pytest", "-s", env=environment)
    assert "sees ['0']" in run(tmp_path, sys.executable, "-m", "pytest", "-s", "-m", "gpu", env=environment)
