"""Makes sure that CUDA works, and shares a machine's GPUs among jobs, also among those of different studies."""

import ctypes
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from oncoprior.errors import InputError
from oncoprior.runtime.home import package_environment, private_folder


def require_driver() -> None:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        raise _no_cuda("this machine has no NVIDIA driver", "run on one that has") from None


def require_cuda(python: str) -> None:
    """Ask the torch of the interpreter `python`, in a process that gives its memory and GPU contexts back."""
    command, environment = [python, "-P", "-m", __name__], package_environment()
    # Any other failure, such as a card that is busy, is for the job to meet.
    if line := subprocess.run(command, env=environment, capture_output=True, text=True).stdout.strip():
        raise InputError(line)


@contextmanager
def gpu_slot(jobs_per_gpu: int) -> Iterator[str]:
    """Wait for a free place on a GPU, make that GPU torch's current one, and yield its name."""
    gpus = _visible_gpus()
    # Indices differ between jobs that see different GPUs; UUIDs do not.
    with take_slot([str(gpu.uuid) for gpu in gpus], jobs_per_gpu, private_folder()) as index:
        _switch_to(index, gpus[index].name)
        yield gpus[index].name


@contextmanager
def take_slot(devices: Sequence[str], slots: int, folder: Path) -> Iterator[int]:
    """Yield the index of a device with a free slot, idle devices first. The system frees a killed job's slot."""
    from filelock import FileLock, Timeout

    while True:
        for slot in range(slots):
            for index, device in enumerate(devices):
                try:
                    held = FileLock(folder / f"{device}.{slot}").acquire(blocking=False)
                except Timeout:
                    continue
                with held:
                    yield index
                return
        time.sleep(0.5)


def _visible_gpus() -> list[Any]:
    import torch

    if not torch.backends.cuda.is_built():
        raise _no_cuda(f"torch {torch.__version__} is a build without CUDA", "install a CUDA build")
    if not torch.cuda.is_available():
        require_driver()
        raise _no_cuda(
            f"torch finds no GPU that works with CUDA {torch.version.cuda}",
            "check CUDA_VISIBLE_DEVICES and the driver's version in nvidia-smi",
        )
    return [torch.cuda.get_device_properties(index) for index in range(torch.cuda.device_count())]


def _switch_to(index: int, name: str) -> None:
    import torch

    torch.cuda.set_device(index)
    try:
        # torch calls a card available even if it has no code for it.
        torch.ones(1, device="cuda").item()
    except RuntimeError as error:
        if "no kernel image" not in str(error):
            raise
        raise _no_cuda(
            f"torch {torch.__version__} has no kernels for the {name}",
            "install a build that has, hide that card with CUDA_VISIBLE_DEVICES",
        ) from error


def _no_cuda(cause: str, fix: str) -> InputError:
    return InputError(f"The config says gpu: true, but {cause}; {fix}, or set gpu: false.")


if __name__ == "__main__":
    try:
        for index, gpu in enumerate(_visible_gpus()):
            _switch_to(index, gpu.name)
    except InputError as error:
        print(error)
