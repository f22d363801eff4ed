"""What every `oncoprior` command needs of its process, and its one-line errors."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from oncoprior.runtime.failures import PREFIX, known_cause
from oncoprior.runtime.home import do_without_home
from oncoprior.runtime.interrupts import end_on_interrupt
from oncoprior.runtime.memory import reserve_blas_buffers, respect_cap


@contextmanager
def as_command(words: list[str]) -> Iterator[None]:
    end_on_interrupt("Interrupted.")
    try:
        do_without_home()
        respect_cap()
        # A study's config decides for its jobs. Any other command computes in this process, on the CPU.
        if not {"run", "demo"} & set(words[:1]):
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
            reserve_blas_buffers()
        yield
    except Exception as error:
        if cause := known_cause(error, " ".join(["oncoprior", *words[:1]])):
            sys.exit(f"{PREFIX}{cause}")
        raise
