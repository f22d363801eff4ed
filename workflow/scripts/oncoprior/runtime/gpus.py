"""Shares a machine's GPUs among jobs, also among those of different studies."""

import ctypes
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


def has_cuda_driver() -> bool:
    """Whether CUDA could be used, without the second that it takes to ask torch."""
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


@contextmanager
def gpu_slot(jobs_per_gpu: int) -> Iterator[str]:
    """Wait for a free place on a GPU, make that GPU torch's current one, and yield its name; without any, "cpu"."""
    import torch

    if not torch.cuda.is_available():
        yield "cpu"
        return
    # Indices differ between jobs that see different GPUs; UUIDs do not.
    gpus = [torch.cuda.get_device_properties(index) for index in range(torch.cuda.device_count())]
    folder = Path(tempfile.gettempdir(), f"oncoprior-gpus-{os.getuid()}")
    with take_slot([str(gpu.uuid) for gpu in gpus], jobs_per_gpu, folder) as index:
        torch.cuda.set_device(index)
        yield gpus[index].name


@contextmanager
def take_slot(devices: Sequence[str], slots: int, folder: Path) -> Iterator[int]:
    """Yield the index of a device with a free slot, idle devices first. The system frees a killed job's slot."""
    from filelock import FileLock, Timeout

    folder.mkdir(mode=0o700, exist_ok=True)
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
