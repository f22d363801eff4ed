"""A cap on a process's address space, as `ulimit -v` and some schedulers set, and what running out of memory says."""

import errno
import os
import re
import resource
import sys
from pathlib import Path

from oncoprior.errors import InputError

# Below this, Snakemake cannot start its threads, nor a job load its libraries.
LEAST_CAP_MB = 1000

# Libraries report a failed allocation in exceptions of their own.
_SIGNS = re.compile(
    rf"{os.strerror(errno.ENOMEM)}|can't allocate memory|out of memory|bad_alloc|failed to map segment"
    r"|cannot map zero-fill pages|can't start new thread|failed to launch worker thread",
    re.IGNORECASE,
)


def cap_mb() -> int | None:
    limits = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min((limit // 10**6 for limit in limits if limit != resource.RLIM_INFINITY), default=None)


def respect_cap() -> None:
    """Refuse a cap that nothing runs under. Under any other, keep libraries from reserving what they do not use."""
    if (cap := cap_mb()) is None:
        return
    if cap < LEAST_CAP_MB:
        raise InputError(
            f"Memory is capped at {cap:,} MB (ulimit -v or -d), too little to load the libraries; "
            "raise the cap to 4 GB or more."
        )
    # Arrow's own allocator reserves 1 GB at once, glibc 64 MB for each thread, and OpenBLAS 32 MB for each core.
    for name, value in {"ARROW_DEFAULT_MEMORY_POOL": "system", "MALLOC_ARENA_MAX": "1", "OMP_NUM_THREADS": "1"}.items():
        os.environ.setdefault(name, value)


def reserve_blas_buffers() -> None:
    """Let OpenBLAS take its buffers while there is room. When it cannot, NumPy's copy exits and SciPy's spins."""
    if cap_mb():
        import numpy as np
        from scipy.linalg.blas import dgemm

        square = np.ones((512, 512))
        dgemm(1, square, square @ square)


def ran_out(error: BaseException | None) -> bool:
    """Whether a lack of memory lies behind `error`, whatever it was turned into on its way up."""
    if error is None:
        return False
    # An InputError quotes the user's text, which may say anything.
    reported = not isinstance(error, InputError) and _SIGNS.search(str(error))
    return isinstance(error, MemoryError) or bool(reported) or ran_out(error.__cause__ or error.__context__)


def peak_mb() -> int:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20
    # On Linux, getrusage starts from the size of the parent process.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) >> 10
